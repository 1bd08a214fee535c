//! Recognises lines that protect other code: checks, locks, releases and initialisations.

use serde::{Deserialize, Serialize};

use super::token::{Token, TokenKind};

// A call is classed by the words in its name, so that `mutex_lock` and `lockTable` both take a lock.
const LOCKING_WORDS: &[&str] = &["lock", "unlock", "mutex", "synchronized"];
const RELEASING_WORDS: &[&str] =
    &["free", "close", "release", "destroy", "unref", "put", "cleanup", "dispose", "drop", "kfree"];
const VALIDATING_WORDS: &[&str] =
    &["validate", "valid", "check", "verify", "assert", "ensure", "require", "sanitize", "escape"];
const LIMITING_WORDS: &[&str] = &["min", "max", "clamp"];
const INITIALISING_WORDS: &[&str] = &["memset", "init", "reset", "clear", "zero", "calloc"];
const ACQUIRING_WORDS: &[&str] = &[
    "alloc", "malloc", "calloc", "zalloc", "strdup", "dup", "open", "fopen", "create", "new", "lock", "acquire",
    "clone",
];

/// The kind of protection that a line gives. Many fixes add such a line, and many bugs begin when one is removed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Guard {
    NullCheck,
    BoundsCheck,
    ErrorCheck,
    /// Any other condition.
    Check,
    /// A call whose name says that it checks its arguments.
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

    /// Tells whether this guard can do the other's job. Any check, or a validating call, can stand in for another.
    pub fn stands_for(self, other: Self) -> bool {
        self == other || (self.is_check() && other.is_check())
    }

    fn is_check(self) -> bool {
        matches!(self, Self::NullCheck | Self::BoundsCheck | Self::ErrorCheck | Self::Check | Self::Validation)
    }

    /// Returns the kind of guard that a line is, or `None` for ordinary code.
    pub fn of(line: &[Token<'_>]) -> Option<Self> {
        if is_condition(line) {
            Some(Self::of_condition(line))
        } else if has_optional_chaining(line) {
            Some(Self::NullCheck)
        } else if code_of(line).any(|text| matches!(text, b"catch" | b"except" | b"rescue")) {
            Some(Self::ErrorCheck)
        } else if calls_any(line, LOCKING_WORDS) {
            Some(Self::Lock)
        } else if calls_any(line, RELEASING_WORDS) {
            Some(Self::Release)
        } else if calls_any(line, VALIDATING_WORDS) {
            Some(Self::Validation)
        } else if calls_any(line, LIMITING_WORDS) {
            Some(Self::BoundsCheck)
        } else if assigns_empty_value(line) || calls_any(line, INITIALISING_WORDS) {
            Some(Self::Initialisation)
        } else {
            None
        }
    }

    fn of_condition(line: &[Token<'_>]) -> Self {
        if code_of(line).any(names_an_error) {
            Self::ErrorCheck
        } else if code_of(line).any(is_null) || is_bare_test(line) {
            Self::NullCheck
        } else if code_of(line).any(|text| matches!(text, b"<" | b">" | b"<=" | b">=")) {
            Self::BoundsCheck
        } else {
            Self::Check
        }
    }
}

/// Tells whether the line holds a condition, or goes on with one from a neighbouring line. The preprocessor's `#if` does
/// not count.
pub fn is_condition(line: &[Token<'_>]) -> bool {
    let Some(first) = line.first() else { return false };
    let has_keyword = line.iter().any(|token| {
        token.kind == TokenKind::Word && matches!(token.text, b"if" | b"elif" | b"elsif" | b"unless" | b"while")
    });
    first.text != b"#" && (has_keyword || joins_conditions(first) || line.last().is_some_and(joins_conditions))
}

fn joins_conditions(token: &Token<'_>) -> bool {
    matches!(token.text, b"&&" | b"||" | b"and" | b"or")
}

/// Returns the part of a guard's line that says what it tests. For `if (!p) return q;` that leaves out `return q;`.
pub fn tested_part<'t, 'a>(line: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let Some(keyword) = line.iter().position(|token| token.text == b"if") else { return line };
    let mut open_brackets: i32 = 0;
    for index in keyword..line.len() - 1 {
        let token = &line[index];
        let next = &line[index + 1];
        match token.text {
            b"(" => open_brackets += 1,
            b")" => open_brackets -= 1,
            _ => {}
        }
        let statement_follows = token.text == b")"
            && next.kind == TokenKind::Word
            && !matches!(next.text, b"and" | b"or" | b"is" | b"in" | b"not");
        if open_brackets == 0 && (statement_follows || matches!(token.text, b":" | b"{")) {
            return &line[..=index];
        }
    }
    line
}

/// Tells whether the line leaves its function or its loop.
pub fn is_exit(line: &[Token<'_>]) -> bool {
    line.iter().any(|token| {
        token.kind == TokenKind::Word
            && matches!(token.text, b"return" | b"break" | b"continue" | b"goto" | b"throw" | b"raise")
    })
}

/// Tells whether the line takes something that must be given back, such as memory, a file or a lock.
pub fn acquires(line: &[Token<'_>]) -> bool {
    line.iter().any(|token| token.text == b"new") || calls_any(line, ACQUIRING_WORDS)
}

/// Returns the text of the tokens that stand outside strings.
fn code_of<'a>(line: &[Token<'a>]) -> impl Iterator<Item = &'a [u8]> {
    line.iter().filter(|token| token.kind != TokenKind::Quoted).map(|token| token.text)
}

fn names_an_error(text: &[u8]) -> bool {
    matches!(text, b"err" | b"error" | b"errno" | b"ret" | b"rc" | b"result" | b"status" | b"IS_ERR" | b"Err")
}

fn is_null(text: &[u8]) -> bool {
    matches!(text, b"NULL" | b"null" | b"nullptr" | b"nil" | b"None" | b"undefined" | b"is_none" | b"is_some")
}

/// Tells whether the line has `name?.`.
fn has_optional_chaining(line: &[Token<'_>]) -> bool {
    line.windows(3).any(|run| run[0].kind == TokenKind::Word && run[1].text == b"?" && run[2].text == b".")
}

fn assigns_empty_value(line: &[Token<'_>]) -> bool {
    line.windows(2).any(|pair| {
        pair[0].text == b"=" && (is_null(pair[1].text) || matches!(pair[1].text, b"0" | b"{" | b"false" | b"FALSE"))
    })
}

/// Tells whether a condition tests a value with no call and no comparison, as `if (!p)` and `if p.q:` do.
fn is_bare_test(line: &[Token<'_>]) -> bool {
    let end = line.iter().position(|token| matches!(token.text, b")" | b":" | b"{")).unwrap_or(line.len());
    let test = &line[..end];
    let has_call = test.iter().filter(|token| token.text == b"(").count() > 1;
    !has_call
        && test.iter().all(|token| {
            token.kind == TokenKind::Word || matches!(token.text, b"(" | b"!" | b"." | b"->" | b"$" | b"}")
        })
}

/// Tells whether the line calls a function or a macro whose name has one of the words among its parts.
fn calls_any(line: &[Token<'_>], words: &[&str]) -> bool {
    line.windows(2)
        .filter(|pair| pair[0].kind == TokenKind::Word && matches!(pair[1].text, b"(" | b"!"))
        .flat_map(|pair| parts_of_name(pair[0].text))
        .any(|part| words.iter().any(|word| part.eq_ignore_ascii_case(word.as_bytes())))
}

/// Splits `snake_case` and `camelCase`.
fn parts_of_name(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    name.split(|&byte| byte == b'_')
        .flat_map(|part| part.chunk_by(|left, right| !(left.is_ascii_lowercase() && right.is_ascii_uppercase())))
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
