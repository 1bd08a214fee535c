//! Lines that protect other code: checks, locks, releases and initialisations.

use super::{Token, TokenKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    NullCheck,
    BoundsCheck,
    ErrorCheck,
    /// Any other condition.
    Check,
    Validation,
    Lock,
    Release,
    Initialisation,
}

impl Guard {
    pub fn name(self) -> &'static str {
        match self {
            Self::NullCheck => "null check",
            Self::BoundsCheck => "bounds check",
            Self::ErrorCheck => "error check",
            Self::Check => "check",
            Self::Validation => "validation",
            Self::Lock => "lock",
            Self::Release => "release",
            Self::Initialisation => "initialisation",
        }
    }

    /// Whether one can do the other's job: a validating call can stand in for any check.
    pub fn stands_for(self, other: Self) -> bool {
        let is_check = |guard: Self| {
            matches!(guard, Self::NullCheck | Self::BoundsCheck | Self::ErrorCheck | Self::Check | Self::Validation)
        };
        self == other || (is_check(self) && is_check(other))
    }

    pub fn of(line: &[Token<'_>]) -> Option<Self> {
        let code = || line.iter().filter(|token| token.kind != TokenKind::Quoted).map(|token| token.text);
        if is_condition(line) {
            return Some(
                if code().any(|text| {
                    matches!(
                        text,
                        b"err" | b"error" | b"errno" | b"ret" | b"rc" | b"result" | b"status" | b"IS_ERR" | b"Err"
                    )
                }) {
                    Self::ErrorCheck
                } else if code().any(is_nothing) || is_bare_test(line) {
                    Self::NullCheck
                } else if code().any(|text| matches!(text, b"<" | b">" | b"<=" | b">=")) {
                    Self::BoundsCheck
                } else {
                    Self::Check
                },
            );
        }
        if line.windows(3).any(|run| run[0].kind == TokenKind::Word && [run[1].text, run[2].text] == [b"?", b"."]) {
            Some(Self::NullCheck)
        } else if code().any(|text| matches!(text, b"catch" | b"except" | b"rescue")) {
            Some(Self::ErrorCheck)
        } else if calls(line, &["lock", "unlock", "mutex", "synchronized"]) {
            Some(Self::Lock)
        } else if calls(
            line,
            &["free", "close", "release", "destroy", "unref", "put", "cleanup", "dispose", "drop", "kfree"],
        ) {
            Some(Self::Release)
        } else if calls(
            line,
            &["validate", "valid", "check", "verify", "assert", "ensure", "require", "sanitize", "escape"],
        ) {
            Some(Self::Validation)
        } else if calls(line, &["min", "max", "clamp"]) {
            Some(Self::BoundsCheck)
        } else {
            let sets_empty = line.windows(2).any(|pair| {
                pair[0].text == b"="
                    && (is_nothing(pair[1].text) || matches!(pair[1].text, b"0" | b"{" | b"false" | b"FALSE"))
            });
            (sets_empty || calls(line, &["memset", "init", "reset", "clear", "zero", "calloc"]))
                .then_some(Self::Initialisation)
        }
    }
}

pub fn is_condition(line: &[Token<'_>]) -> bool {
    let continues =
        |token: Option<&Token<'_>>| token.is_some_and(|token| matches!(token.text, b"&&" | b"||" | b"and" | b"or"));
    let keyword = |token: &Token<'_>| {
        token.kind == TokenKind::Word && matches!(token.text, b"if" | b"elif" | b"elsif" | b"unless" | b"while")
    };
    line.first().is_some_and(|first| first.text != b"#")
        && (line.iter().any(keyword) || continues(line.first()) || continues(line.last()))
}

/// What a guard is about: its condition, without any statement that follows on the same line.
pub fn subject_of<'t, 'a>(line: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let Some(keyword) = line.iter().position(|token| token.text == b"if") else { return line };
    let mut depth = 0;
    let ends_condition = |pair: &[Token<'_>]| {
        depth += i32::from(pair[0].text == b"(") - i32::from(pair[0].text == b")");
        let starts_statement = pair[0].text == b")"
            && pair[1].kind == TokenKind::Word
            && !matches!(pair[1].text, b"and" | b"or" | b"is" | b"in" | b"not");
        depth == 0 && (starts_statement || matches!(pair[0].text, b":" | b"{"))
    };
    line[keyword..].windows(2).position(ends_condition).map_or(line, |end| &line[..=keyword + end])
}

pub fn is_exit(line: &[Token<'_>]) -> bool {
    line.iter().any(|token| {
        token.kind == TokenKind::Word
            && matches!(token.text, b"return" | b"break" | b"continue" | b"goto" | b"throw" | b"raise")
    })
}

/// Whether the line takes something that must be given back.
pub fn acquires(line: &[Token<'_>]) -> bool {
    line.iter().any(|token| token.text == b"new")
        || calls(
            line,
            &[
                "alloc", "malloc", "calloc", "zalloc", "strdup", "dup", "open", "fopen", "create", "new", "lock",
                "acquire", "clone",
            ],
        )
}

fn is_nothing(text: &[u8]) -> bool {
    matches!(text, b"NULL" | b"null" | b"nullptr" | b"nil" | b"None" | b"undefined" | b"is_none" | b"is_some")
}

/// `if (!p)` or `if p.q:`, with no call and no comparison.
fn is_bare_test(line: &[Token<'_>]) -> bool {
    let test = line.iter().take_while(|token| !matches!(token.text, b")" | b":" | b"{"));
    test.clone().filter(|token| token.text == b"(").count() <= 1
        && test.clone().all(|token| {
            token.kind == TokenKind::Word || matches!(token.text, b"(" | b"!" | b"." | b"->" | b"$" | b"}")
        })
}

/// Whether some called name has one of the verbs among its parts.
fn calls(line: &[Token<'_>], verbs: &[&str]) -> bool {
    let called = line.windows(2).filter(|pair| pair[0].kind == TokenKind::Word && matches!(pair[1].text, b"(" | b"!"));
    let mut parts = called
        .flat_map(|pair| pair[0].text.split(|&byte| byte == b'_'))
        .flat_map(|part| part.chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase())));
    parts.any(|part| verbs.iter().any(|verb| part.eq_ignore_ascii_case(verb.as_bytes())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Path;
    use crate::text::lines::Text;
    use crate::text::syntax::{Language, lex};

    #[test]
    fn each_kind_of_guard() {
        for (line, guard) in [
            ("if (!user->profile)", Some(Guard::NullCheck)),
            ("if (p == NULL) return;", Some(Guard::NullCheck)),
            ("name = user?.name;", Some(Guard::NullCheck)),
            ("if (n >= size)", Some(Guard::BoundsCheck)),
            ("if (ret < 0)", Some(Guard::ErrorCheck)),
            ("if (ready(x))", Some(Guard::Check)),
            ("validateProfile(user);", Some(Guard::Validation)),
            ("mutex_lock(&m);", Some(Guard::Lock)),
            ("buffer_free(b);", Some(Guard::Release)),
            ("int n = 0;", Some(Guard::Initialisation)),
            ("block(\"if\");", None),
        ] {
            assert_eq!(
                Guard::of(&lex(Language::of(&Path::new("a.c")), &Text::new(line.into()), 0..1)),
                guard,
                "{line}"
            );
        }
    }
}
