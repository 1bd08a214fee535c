//! Tells from the tokens of one line whether it gives a name its meaning, by defining it or by importing it.
//!
//! This is stricter than `declares`, which may take a use for a declaration.

use super::language::Language;
use super::token::{Token, TokenKind};

/// Where a line must stand in order to define a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DefinitionPlace {
    Anywhere,
    /// Inside a function the same words would be a call, an argument or an assignment.
    OutsideFunctions,
}

/// Returns where the line would define `name`, or `None` when it only uses the name or lacks it.
pub fn definition_of(language: &Language, line: &[Token<'_>], name: &[u8]) -> Option<DefinitionPlace> {
    let position = line.iter().position(|token| token.kind == TokenKind::Word && token.text == name)?;
    let before = &line[..position];
    let next = line.get(position + 1).map_or(&b""[..], |token| token.text);
    let Some(previous) = before.last() else {
        let is_assigned = line.iter().any(|token| token.text == b":=") || (language.indented && next == b"=");
        return if is_assigned && matches!(next, b":=" | b"=" | b",") {
            Some(DefinitionPlace::Anywhere)
        } else {
            let is_go_field = language.name == "Go" && next != b".";
            (is_go_field || matches!(next, b"" | b"(" | b"=" | b"," | b":"))
                .then_some(DefinitionPlace::OutsideFunctions)
        };
    };
    let is_defined = match previous.text {
        b"define" | b"def" | b"func" | b"fn" | b"fun" | b"function" | b"class" | b"interface" | b"trait" | b"type"
        | b"let" | b"var" | b"val" => true,
        b"struct" | b"enum" | b"union" => matches!(next, b"" | b"{" | b":"),
        // A method of Go follows its receiver.
        b")" => line[0].text == b"func" && next == b"(",
        _ if next == b":=" => true,
        _ => is_a_type(before) && matches!(next, b"" | b"(" | b"=" | b";" | b"," | b"[" | b":"),
    };
    is_defined.then_some(DefinitionPlace::Anywhere)
}

/// Tells whether the tokens could be the type and the modifiers before a name that is being declared.
#[rustfmt::skip]
fn is_a_type(tokens: &[Token<'_>]) -> bool {
    let fits = |token: &Token<'_>| match token.kind {
        TokenKind::Word => !matches!(
            token.text,
            b"return" | b"else" | b"if" | b"elif" | b"in" | b"not" | b"and" | b"or" | b"new" | b"case" | b"while" | b"await"
            | b"throw" | b"throws" | b"raise" | b"goto" | b"import" | b"extends" | b"implements" | b"defer" | b"go"
            | b"assert" | b"yield" | b"ifdef" | b"ifndef" | b"with" | b"except"
        ),
        _ => matches!(token.text, b"*" | b"**" | b"&" | b"<" | b">" | b">>" | b"[" | b"]" | b"?" | b"," | b"::"),
    };
    let ends_a_type = |last: &Token<'_>| !matches!(last.text, b"," | b"::" | b"<" | b"[");
    tokens[0].kind == TokenKind::Word && tokens.iter().all(fits) && tokens.last().is_some_and(ends_a_type)
}

/// Tells whether the line imports something under this name.
pub fn imports(language: &Language, line: &[Token<'_>], name: &[u8]) -> bool {
    let Some(first) = line.first() else { return false };
    let imported = match first.text {
        b"import" | b"use" => &line[1..],
        b"from" => line.iter().position(|token| token.text == b"import").map_or(&[][..], |at| &line[at + 1..]),
        // In a block of Go's imports, each line is a path in quotes, perhaps after the name to give it.
        _ if language.name == "Go" && line.last().is_some_and(|last| last.text == b"\"") => {
            let starts_with_path = line.iter().take(2).any(|token| token.text == b"\"");
            if starts_with_path && first.text != b"return" { line } else { &[] }
        }
        _ => &[],
    };
    let is_last_part =
        |at: usize| imported.get(at + 1).is_none_or(|next| !matches!(next.text, b"." | b"/" | b"::" | b"as"));
    (0..imported.len()).any(|at| imported[at].text == name && is_last_part(at))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Path;
    use crate::text::lines::Text;
    use crate::text::syntax::lex;

    fn holds(file: &str, line: &str, test: impl Fn(&Language, &[Token<'_>]) -> bool) -> bool {
        let language = Language::of(&Path::new(file));
        test(language, &lex(language, &Text::new(line.into()), 0..1))
    }

    #[test]
    fn a_definition_is_told_from_a_use() {
        let defines = |file, line| holds(file, line, |language, line| definition_of(language, line, b"it").is_some());
        for line in ["static int *it(void)", "#define it 3", "struct it {", "it(struct a *b)", "    bool it;", "it,"] {
            assert!(defines("a.c", line), "{line}");
        }
        for line in ["x = it(3);", "return it;", "struct it x;", "f(a, it);", "a->it = 3;", "a, it,", "#ifdef it"] {
            assert!(!defines("a.c", line), "{line}");
        }
        for line in ["func (c *C) it() error {", "a, it := f()", "it, err := f()", "type it struct {", "it []byte"] {
            assert!(defines("a.go", line), "{line}");
        }
        assert!(defines("A.java", "private static Map<A, B> it = f();") && defines("a.py", "def it(self):"));
    }

    #[test]
    fn an_import_binds_only_its_last_part() {
        let binds = |file, line| holds(file, line, |language, line| imports(language, line, b"errors"));
        assert!(binds("a.go", "\t\"errors\"") && binds("a.go", "\t\"example.com/errors\""));
        assert!(binds("a.py", "from a import b, errors") && binds("A.java", "import a.b.errors;"));
        assert!(!binds("a.py", "from errors import b") && !binds("A.java", "import a.errors.B;"));
        assert!(!binds("a.go", "\tx = \"errors\"") && !binds("a.go", "\t\"errors/join\""));
    }
}
