//! Telling the names of things from keywords, types, commands and prose.

use crate::text::syntax::{Token, TokenKind};

/// Keywords, built-ins and basic types of the languages that we know. The lexer lets these through, since some are
/// names in another language and a rare miss costs a signal little.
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
];

pub fn is_reserved(word: &[u8]) -> bool {
    RESERVED.iter().any(|reserved| reserved.as_bytes() == word)
}

/// An identifier in code, as opposed to a word in a string.
pub fn is_identifier(token: &Token<'_>) -> bool {
    token.kind == TokenKind::Word && token.is_name() && !is_reserved(token.text)
}

/// `a.b->c` up to the token at `at`; `None` when it hangs on a call or an index.
pub fn path_to<'t, 'a>(line: &'t [Token<'a>], at: usize) -> Option<&'t [Token<'a>]> {
    let mut start = at;
    while start > 0 && matches!(line[start - 1].text, b"." | b"->" | b"::") {
        start = start.checked_sub(2).filter(|&owner| line[owner].kind == TokenKind::Word)?;
    }
    Some(&line[start..=at])
}

pub fn spelt(path: &[Token<'_>]) -> Vec<u8> {
    path.iter().flat_map(|token| token.text).copied().collect()
}

/// The places on a line where exactly this path ends.
pub fn ends_of<'t>(line: &'t [Token<'_>], path: &'t [u8]) -> impl Iterator<Item = usize> + 't {
    let ends_it = move |&at: &usize| {
        line[at].kind == TokenKind::Word
            && path.ends_with(line[at].text)
            && path_to(line, at).is_some_and(|found| spelt(found) == path)
    };
    (0..line.len()).filter(ends_it)
}

pub fn is_assigned(line: &[Token<'_>], at: usize) -> bool {
    let assigns =
        |next: &Token<'_>| matches!(next.text, b"=" | b":=" | b"+=" | b"-=" | b"|=" | b"&=" | b"*=" | b"++" | b"--");
    line.get(at + 1).is_some_and(assigns)
}

/// Whether the token stands where a value can: it is not called, and is no type, module, label or command.
pub fn is_value(line: &[Token<'_>], at: usize) -> bool {
    let follows_a_value = |next: &Token<'_>| match next.kind {
        TokenKind::Word => {
            matches!(
                next.text,
                b"in" | b"is" | b"and" | b"or" | b"not" | b"if" | b"else" | b"as" | b"for" | b"instanceof"
            )
        }
        TokenKind::Symbol => !matches!(next.text, b"(" | b"::" | b"!"),
        TokenKind::Number | TokenKind::Quoted => false,
    };
    let is_introduced =
        at > 0 && matches!(line[at - 1].text, b"struct" | b"enum" | b"union" | b"class" | b"new" | b"goto");
    !is_introduced && line.get(at + 1).is_none_or(follows_a_value)
}

/// `Name`, which nearly every language keeps for types and modules.
pub fn is_capitalised(word: &[u8]) -> bool {
    word.first().is_some_and(u8::is_ascii_uppercase) && word.iter().any(u8::is_ascii_lowercase)
}
