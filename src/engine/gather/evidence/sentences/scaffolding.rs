//! Recognises the lines that tell a reader nothing when they are quoted: braces, `try {`, imports and the like.

use super::names::is_identifier;
use super::writer::SentenceWriter;
use crate::data::Path;
use crate::engine::gather::evidence::fact::Fact;
use crate::text::message::pattern;
use crate::text::syntax::{Token, TokenKind};

impl SentenceWriter<'_> {
    /// Tells whether a fact is about a line that is not worth quoting. A line that the fix changes may be as plain as
    /// `return true`, but any other must at least name something.
    pub fn is_about_scaffolding(&self, fact: &Fact) -> bool {
        let (traced, shows_something): (_, fn(&Token<'_>) -> bool) = match fact {
            Fact::ChangedLine(traced) | Fact::SteppedPast(traced) => (traced, is_more_than_structure),
            Fact::Forerunner(traced) | Fact::SurroundingLine(traced) | Fact::Control(traced) => {
                (traced, has_own_meaning)
            }
            Fact::Definition { traced, .. } | Fact::Use { traced, .. } => (traced, has_own_meaning),
            _ => return false,
        };
        !self.tokens_at_fix(traced).iter().any(shows_something)
            || is_import(self.fix_lines.file(traced.fix_hunk).path(), self.text_at_fix(traced))
    }
}

fn has_own_meaning(token: &Token<'_>) -> bool {
    is_identifier(token) || (token.kind == TokenKind::Quoted && token.is_name())
}

fn is_more_than_structure(token: &Token<'_>) -> bool {
    token.kind != TokenKind::Symbol
        && !matches!(
            token.text,
            b"try" | b"finally" | b"else" | b"do" | b"begin" | b"then" | b"end" | b"fi" | b"done" | b"esac" | b"endif"
        )
}

/// Tells whether a line only brings in another module.
pub fn is_import(path: &Path, line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    let statement = pattern!(
        r#"(?x)\A\s*(?:
            (?:@testable\s+|@)?import\s+[^\s=]
          | from\s+\S+\s+import\s
          | \#\s*(?:include|import)\s*[<"]
          | (?:pub(?:\([a-z]+\))?\s+)?(?:use|using|alias|package|require|require_relative)\s+
            (?:static\s+|namespace\s+)?[0-9A-Za-z_:.\\/'"*]+(?:\{.*|\s+as\s+\S+)?;?\s*\z
          | (?:const|let|var|local)\s[^=]+=\s*(?:require|@import)\s*\(?['"]
        )"#
    );
    // Go lists its imports in a block, as bare strings.
    let go_entry = pattern!(r#"\A\s*(?:[0-9A-Za-z_.]+\s+)?"[0-9A-Za-z_./-]+"\s*\z"#);
    let is_go_entry = path.bytes().ends_with(b".go") && go_entry.is_match(&line) && !line.contains("return ");
    is_go_entry || statement.is_match(&line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_told_from_code_that_starts_alike() {
        let is_import = |line: &str| is_import(&Path::new("a.go"), line.as_bytes());
        for line in [
            "import java.util.List;",
            "from a.b import c",
            "#include <a.h>",
            "pub use a::{b, c};",
            "  alias ExDoc.Utils\n",
            "require 'json'",
            "var a = require('./a');",
            "\tlog \"example.com/log\"\n",
        ] {
            assert!(is_import(line), "{line}");
        }
        for line in ["require(size > 0)", "using var file = Open();", "import = 3", "use the other one", "return \"a\""]
        {
            assert!(!is_import(line), "{line}");
        }
    }
}
