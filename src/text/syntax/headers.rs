//! Functions from the look of their first line, as hunk headers find them, for text with no syntax tree.

use super::{Function, Language, TokenKind, lex};
use crate::text::lines::{Text, is_blank};

/// How far a function's first and last lines are looked for.
const REACH: u32 = 1500;

pub fn function_at(language: &Language, text: &Text, line: u32) -> Option<Function> {
    let indent = |line: u32| crate::text::lines::indent(text.line(line));
    let starts_with_word = |line: u32| text.line(line).trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic);
    let line = line.min(text.len().checked_sub(1)?);
    let mut depth = usize::MAX;
    for start in (line.saturating_sub(REACH)..=line).rev() {
        if indent(start) >= depth || !starts_with_word(start) || is_label(text.line(start)) {
            continue;
        }
        depth = indent(start);
        if let Some(name) = declared_name(language, text, start, depth) {
            let closes = |&at: &u32| {
                let content = text.line(at).trim_ascii();
                indent(at) <= depth
                    && !is_blank(content)
                    && !is_label(content)
                    && !matches!(content[0], b'{' | b'#' | b')')
            };
            let limit = text.len().min(start + REACH);
            let end = (start + 1..limit).find(closes).map_or(limit, |at| at + u32::from(!language.indented));
            return (line < end).then_some(Function { name, lines: start..end });
        }
    }
    None
}

fn is_label(line: &[u8]) -> bool {
    let name = line.trim_ascii().strip_suffix(b":");
    name.is_some_and(|name| name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_'))
}

fn declared_name(language: &Language, text: &Text, line: u32, indent: usize) -> Option<String> {
    let tokens = lex(language, text, line..line + 1);
    let introducer =
        tokens.iter().position(|token| matches!(token.text, b"def" | b"fn" | b"func" | b"function" | b"sub" | b"fun"));
    let named = introducer.and_then(|at| tokens.get(at + 1)).filter(|token| token.kind == TokenKind::Word);
    let name = named.or_else(|| {
        let open = (1..tokens.len()).find(|&at| tokens[at].text == b"(" && tokens[at - 1].is_name())?;
        let is_statement = tokens.last()?.text == b";"
            || tokens[..open].iter().any(|token| {
                matches!(token.text, b"=" | b"." | b"if" | b"while" | b"for" | b"return" | b"switch" | b"elif")
            });
        (!is_statement && (indent == 0 || open > 1)).then(|| &tokens[open - 1])
    })?;
    Some(String::from_utf8_lossy(name.text).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Path;

    fn found(path: &str, source: &str, line: u32) -> Option<(String, std::ops::Range<u32>)> {
        function_at(Language::of(&Path::new(path)), &Text::new(source.into()), line).map(|f| (f.name, f.lines))
    }

    #[test]
    fn functions_without_a_grammar() {
        let perl = "sub one {\n  a();\n}\nsub two {\n  if (x) {\n    b();\n  }\n}\n";
        assert_eq!(found("a.pl", perl, 5), Some(("two".into(), 3..8)));
        let c = "static int one(void)\n{\n\ta();\nout:\n\tb();\n}\n\nint x;\n";
        assert_eq!(found("a.m", c, 4), Some(("one".into(), 0..6)));
        assert_eq!(found("a.m", c, 7), None);
    }
}
