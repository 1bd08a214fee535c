//! Tells the names of things from keywords, types, commands and prose.

use crate::text::syntax::{Token, TokenKind};

/// These are keywords, built-ins and basic types of the languages that we know.
/// The lexer lets them through, since some are names in another language and a rare miss costs a signal little.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "abstract", "any", "append", "assert", "async", "await", "begin", "byte", "bytes", "cap", "chan", "constexpr", "crate",
    "defer", "del", "delete", "dict", "dyn", "echo", "elseif", "ensure", "error", "esac", "export", "extends", "extern",
    "fallthrough", "foreach", "global", "go", "impl", "implements", "inline", "instanceof", "int32", "int64", "interface",
    "isinstance", "lambda", "list", "local", "loop", "make", "mod", "module", "move", "namespace", "nonlocal", "of",
    "operator", "override", "package", "pass", "range", "readonly", "ref", "register", "require", "rescue", "select",
    "Self", "size_t", "ssize_t", "str", "string", "String", "super", "synchronized", "template", "throws", "trait", "tuple",
    "type", "typename", "typeof", "uint", "uint8", "uint16", "uint32", "uint64", "uintptr", "unsafe", "until", "use",
    "using", "usize", "virtual", "volatile", "when", "where", "with", "yield",
    "boolean", "defp", "fun", "guard", "internal", "never", "number", "object", "undefined", "unknown", "val",
];

pub fn is_reserved(word: &[u8]) -> bool {
    RESERVED.iter().any(|reserved| reserved.as_bytes() == word)
}

pub fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Tells whether a token is an identifier in code, rather than a keyword or a word in a string.
pub fn is_identifier(token: &Token<'_>) -> bool {
    token.kind == TokenKind::Word && token.is_name() && !is_reserved(token.text)
}

pub fn has_identifier(line: &[Token<'_>], name: &str) -> bool {
    line.iter().any(|token| token.text == name.as_bytes() && is_identifier(token))
}

/// Tells whether another line has at least half of this line's tokens, other than its punctuation.
pub fn mostly_survives(line: &[Token<'_>], other_line: &[Token<'_>]) -> bool {
    let telling = line.iter().filter(|token| !token.is_punctuation());
    let kept = telling.clone().filter(|token| other_line.iter().any(|other| other.hash == token.hash));
    2 * kept.count() >= telling.count()
}

/// Returns the tokens of a path such as `a.b->c` that ends at `at`, or `None` when it hangs on a call or an index.
pub fn path_ending_at<'t, 'a>(line: &'t [Token<'a>], at: usize) -> Option<&'t [Token<'a>]> {
    let mut start = at;
    while start > 0 && matches!(line[start - 1].text, b"." | b"->" | b"::") {
        // The owner stands before the separator.
        start = start.checked_sub(2)?;
        if line[start].kind != TokenKind::Word {
            return None;
        }
    }
    Some(&line[start..=at])
}

/// Returns the text of a path's tokens, without any space between them.
pub fn spelling_of(path: &[Token<'_>]) -> Vec<u8> {
    path.iter().flat_map(|token| token.text).copied().collect()
}

/// Returns the index of each token on a line at which exactly this path ends.
pub fn path_ends<'t>(line: &'t [Token<'_>], path: &'t [u8]) -> impl Iterator<Item = usize> + 't {
    (0..line.len()).filter(move |&at| {
        line[at].kind == TokenKind::Word
            && path.ends_with(line[at].text)
            && path_ending_at(line, at).is_some_and(|tokens| spelling_of(tokens) == path)
    })
}

/// Tells whether the token at `at` is followed by an operator that gives it a new value.
pub fn is_assigned(line: &[Token<'_>], at: usize) -> bool {
    let Some(next) = line.get(at + 1) else { return false };
    matches!(next.text, b"=" | b":=" | b"+=" | b"-=" | b"|=" | b"&=" | b"*=" | b"++" | b"--")
}

/// Tells whether the token at `at` stands where a value can: it is not called, and is no type, module, label or
/// command.
pub fn is_value(line: &[Token<'_>], at: usize) -> bool {
    let is_type_or_label =
        at > 0 && matches!(line[at - 1].text, b"struct" | b"enum" | b"union" | b"class" | b"new" | b"goto");
    !is_type_or_label && line.get(at + 1).is_none_or(can_follow_a_value)
}

fn can_follow_a_value(token: &Token<'_>) -> bool {
    match token.kind {
        TokenKind::Word => matches!(
            token.text,
            b"in" | b"is" | b"and" | b"or" | b"not" | b"if" | b"else" | b"as" | b"for" | b"instanceof"
        ),
        TokenKind::Symbol => !matches!(token.text, b"(" | b"::" | b"!"),
        TokenKind::Number | TokenKind::Quoted => false,
    }
}

/// Tells whether a word is spelt like `Name`, which nearly every language keeps for types and modules.
pub fn is_capitalised(word: &[u8]) -> bool {
    word.first().is_some_and(u8::is_ascii_uppercase) && word.iter().any(u8::is_ascii_lowercase)
}
