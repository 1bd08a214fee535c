//! Tokens of any range of lines, comments left out, without reading the file from its top.

use std::ops::Range;

use memchr::memmem;

use super::Language;
use super::directives::is_directive;
use crate::base::limits;
use crate::text::lines::{BYTE_ORDER_MARK, Text, hash, indent};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or keyword.
    Word,
    Number,
    /// A word, sign or run of spaces inside a string.
    Quoted,
    Symbol,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a [u8],
    pub hash: u64,
    pub line: u32,
}

impl Token<'_> {
    /// Whether it names something that the project chose a name for, in code or in a string.
    pub fn is_name(&self) -> bool {
        match self.kind {
            TokenKind::Word => !is_keyword(self.text),
            TokenKind::Quoted => self.text.len() > 2 && is_word_byte(self.text[0]),
            TokenKind::Number | TokenKind::Symbol => false,
        }
    }

    /// Brackets, separators and quotes, which formatters add and remove.
    pub fn is_punctuation(&self) -> bool {
        self.kind == TokenKind::Symbol
            && matches!(self.text, [b'(' | b')' | b'{' | b'}' | b';' | b',' | b'\\' | b'"' | b'\''])
    }
}

#[rustfmt::skip]
fn is_keyword(word: &[u8]) -> bool {
    matches!(
        word,
        b"if" | b"else" | b"elif" | b"elsif" | b"for" | b"while" | b"do" | b"done" | b"then" | b"fi" | b"end" | b"switch"
        | b"case" | b"default" | b"match" | b"break" | b"continue" | b"return" | b"goto" | b"try" | b"catch" | b"except"
        | b"finally" | b"throw" | b"raise" | b"int" | b"char" | b"long" | b"short" | b"void" | b"bool" | b"boolean"
        | b"float" | b"double" | b"unsigned" | b"signed" | b"struct" | b"enum" | b"union" | b"class" | b"const"
        | b"static" | b"final" | b"public" | b"private" | b"protected" | b"pub" | b"let" | b"var" | b"mut" | b"auto"
        | b"fn" | b"func" | b"def" | b"function" | b"new" | b"this" | b"self" | b"true" | b"false" | b"True" | b"False"
        | b"TRUE" | b"FALSE" | b"NULL" | b"null" | b"nullptr" | b"nil" | b"None" | b"undefined" | b"and" | b"or"
        | b"not" | b"in" | b"is" | b"as" | b"sizeof" | b"typedef" | b"import" | b"from" | b"include" | b"define"
        | b"ifdef" | b"ifndef" | b"endif" | b"defined" | b"unless"
    )
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80
}

pub fn lex<'a>(language: &Language, text: &'a Text, lines: Range<u32>) -> Vec<Token<'a>> {
    if lines.is_empty() {
        return Vec::new();
    }
    let mut lexer = Lexer { language, tokens: Vec::new(), in_comment: starts_in_comment(language, text, lines.start) };
    if language.in_cells {
        for (line, code) in super::notebook::source_lines(text, lines) {
            // Inside a string, indentation would escape every other comparison.
            let (margin, known) = (&code[..indent(code)], lexer.tokens.len());
            lexer.read_line(code, line);
            if !margin.is_empty() && lexer.tokens.len() > known {
                lexer.tokens.insert(known, Token { kind: TokenKind::Symbol, text: margin, hash: hash(margin), line });
            }
        }
        return lexer.tokens;
    }
    for line in lines.start..lines.end.min(text.len()) {
        let bytes = text.line(line);
        lexer.read_line(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes), line);
    }
    lexer.tokens
}

/// The lines on which `word` stands as a whole word, in code or not.
pub fn lines_with_word<'a>(text: &'a Text, lines: Range<u32>, word: &'a [u8]) -> impl Iterator<Item = u32> + 'a {
    // Most searches of a whole file find nothing, and need not know where its lines start.
    let (start, bytes) =
        if lines == (0..u32::MAX) { (0, text.bytes()) } else { (text.offset(lines.start), text.span(lines)) };
    let is_edge = move |at: Option<usize>| !at.and_then(|at| bytes.get(at)).is_some_and(|&byte| is_word_byte(byte));
    let whole =
        memmem::find_iter(bytes, word).filter(move |&at| is_edge(at.checked_sub(1)) && is_edge(Some(at + word.len())));
    whole.map(move |at| text.line_at(start + at))
}

/// The same with each line once, however often it holds the word.
pub fn distinct_lines_with_word<'a>(
    text: &'a Text,
    lines: Range<u32>,
    word: &'a [u8],
) -> impl Iterator<Item = u32> + 'a {
    let mut last = None;
    lines_with_word(text, lines, word).filter(move |&line| last.replace(line) != Some(line))
}

/// Whether the tokens of a line declare `name`: a type or keyword stands before it, or it is assigned or keyed.
pub fn declares(tokens: &[Token<'_>], name: &[u8]) -> bool {
    (0..tokens.len()).filter(|&at| tokens[at].text == name).any(|at| {
        let before = tokens[..at].iter().rev().find(|token| !matches!(token.text, b"*" | b"&" | b">" | b"]" | b"["));
        let introduced = before.is_some_and(|token| {
            token.kind == TokenKind::Word
                && !matches!(
                    token.text,
                    b"return"
                        | b"else"
                        | b"if"
                        | b"elif"
                        | b"in"
                        | b"not"
                        | b"and"
                        | b"or"
                        | b"new"
                        | b"case"
                        | b"while"
                        | b"await"
                        | b"throw"
                        | b"raise"
                )
        });
        introduced || (at == 0 && tokens.get(1).is_some_and(|next| matches!(next.text, b"=" | b":=" | b":" | b",")))
    })
}

/// The lines of the range that hold more than comments and whitespace.
pub fn code_lines(language: &Language, text: &Text, lines: Range<u32>) -> Vec<u32> {
    let mut found: Vec<u32> = lex(language, text, lines).iter().map(|token| token.line).collect();
    found.dedup();
    found
}

/// Decides from the nearest comment delimiters above the line.
fn starts_in_comment(language: &Language, text: &Text, line: u32) -> bool {
    const LONGEST_COMMENT: usize = 16 * 1024;
    let Some((open, close)) = language.block_comment else { return false };
    let end = text.offset(line);
    let above = &text.bytes()[..end];
    if open == close && text.triple_quotes_before(end).is_multiple_of(2) {
        return false;
    }
    let start = end.saturating_sub(LONGEST_COMMENT);
    let Some(opened) = memmem::rfind(&above[start..], open.as_bytes()).map(|at| start + at) else { return false };
    if memmem::find(&above[opened + open.len()..], close.as_bytes()).is_some() {
        return false;
    }
    // The opener may sit inside a string or a line comment.
    let mut lexer = Lexer { language, tokens: Vec::new(), in_comment: false };
    lexer.read_line(text.line(text.line_at(opened)), 0);
    lexer.in_comment
}

struct Lexer<'l, 'a> {
    language: &'l Language,
    tokens: Vec<Token<'a>>,
    in_comment: bool,
}

impl<'a> Lexer<'_, 'a> {
    fn read_line(&mut self, bytes: &'a [u8], line: u32) {
        let (bytes, overflow) = bytes.split_at(bytes.len().min(limits::LINE_BYTES));
        let (open, close) = self.language.block_comment.unwrap_or(("\0\0", "\0\0"));
        let mut at = 0;
        while let Some(rest @ [first, ..]) = bytes.get(at..) {
            at += if self.in_comment {
                let Some(end) = memmem::find(rest, close.as_bytes()) else { return };
                self.in_comment = false;
                end + close.len()
            } else if first.is_ascii_whitespace() {
                1
            } else if is_word_byte(*first) {
                let kind = if first.is_ascii_digit() { TokenKind::Number } else { TokenKind::Word };
                self.push(kind, run_of(rest, is_word_byte), line)
            } else if rest.starts_with(open.as_bytes()) && self.opens_block(&bytes[..at], &rest[open.len()..]) {
                let inside = &rest[open.len()..];
                let end = (open == "/*").then(|| memmem::find(inside, close.as_bytes())).flatten();
                self.in_comment = !end.is_some_and(|end| is_directive(b"/*", &inside[..end]));
                open.len()
            } else if let Some(marker) = self.line_comment(&bytes[..at], rest) {
                if !is_directive(&bytes[..at], &rest[marker..]) {
                    return;
                }
                self.push(TokenKind::Symbol, &rest[..marker], line)
            } else if let Some(end) = self.language.quotes.contains(first).then(|| closing_quote(rest)).flatten() {
                self.read_string(&rest[..=end], line)
            } else {
                self.push(TokenKind::Symbol, symbol(rest), line)
            };
        }
        if !overflow.is_empty() {
            // One token for the rest keeps two long lines distinct.
            self.push(TokenKind::Symbol, overflow, line);
        }
    }

    /// A docstring or `=begin` opens its line; anywhere else the same characters are code.
    fn opens_block(&self, before: &[u8], after: &[u8]) -> bool {
        match self.language.block_comment {
            Some(("=begin", _)) => before.is_empty(),
            Some(("\"\"\"", _)) => before.trim_ascii().is_empty() && !matches!(after.first(), Some(b')' | b',' | b'.')),
            _ => true,
        }
    }

    /// The length of the marker, if one starts here.
    fn line_comment(&self, before: &[u8], rest: &[u8]) -> Option<usize> {
        // `$#` in a shell and `#[attribute]` in PHP are code.
        let is_code = rest[0] == b'#'
            && (before.last().is_some_and(|last| !last.is_ascii_whitespace()) || rest.starts_with(b"#["));
        let marker = self.language.line_comments.iter().find(|marker| !is_code && rest.starts_with(marker.as_bytes()));
        marker.map(|marker| marker.len())
    }

    fn read_string(&mut self, string: &'a [u8], line: u32) -> usize {
        self.push(TokenKind::Symbol, &string[..1], line);
        let mut rest = &string[1..string.len() - 1];
        while let [first, ..] = rest {
            let piece = match first {
                b' ' => run_of(rest, |byte| byte == b' '),
                b'\\' => &rest[..rest.len().min(2)],
                _ if is_word_byte(*first) => run_of(rest, is_word_byte),
                _ => &rest[..1],
            };
            rest = &rest[self.push(TokenKind::Quoted, piece, line)..];
        }
        self.push(TokenKind::Symbol, &string[..1], line);
        string.len()
    }

    fn push(&mut self, kind: TokenKind, text: &'a [u8], line: u32) -> usize {
        self.tokens.push(Token { kind, text, hash: hash(text), line });
        text.len()
    }
}

fn run_of(bytes: &[u8], belongs: impl Fn(u8) -> bool) -> &[u8] {
    &bytes[..bytes.iter().take_while(|&&byte| belongs(byte)).count()]
}

fn symbol(rest: &[u8]) -> &[u8] {
    let paired = matches!(
        rest,
        [b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'|' | b'&' | b'*' | b':', b'=', ..]
            | [b'-' | b'=' | b'>', b'>', ..]
            | [b'&', b'&', ..]
            | [b'|', b'|', ..]
            | [b'<', b'<', ..]
            | [b'+', b'+', ..]
            | [b'-', b'-', ..]
            | [b':', b':', ..]
    );
    &rest[..1 + usize::from(paired)]
}

/// Strings end on their own line, so that a stray quote spoils nothing below it.
fn closing_quote(rest: &[u8]) -> Option<usize> {
    let mut at = 1;
    while *rest.get(at)? != rest[0] {
        at += if rest[at] == b'\\' { 2 } else { 1 };
    }
    Some(at)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Path;

    fn code(path: &str, source: &str, lines: Range<u32>) -> Vec<u32> {
        code_lines(Language::of(&Path::new(path)), &Text::new(source.into()), lines)
    }

    #[test]
    fn a_range_can_start_inside_a_comment() {
        assert_eq!(code("a.c", "/*\n x = 1;\n */\n*p = 2; // y\n", 1..4), [3]);
        assert_eq!(code("a.py", "def f():\n  \"\"\"Doc\n  more\n  \"\"\"\n  x = 1 # y\n", 2..5), [4]);
    }

    #[test]
    fn comment_markers_in_strings_are_code() {
        assert_eq!(code("a.c", "s = \"*/*\";\nx = 1;\n", 1..2), [1]);
        assert_eq!(code("a.py", "s = \"\"\"a\nb\n\"\"\".strip()\nx = 1\n", 1..4), [1, 2, 3]);
        assert_eq!(code("a.c", "#define X\n", 0..1), [0]);
        assert_eq!(code("a.sh", "# note\n$#\n", 0..2), [1]);
    }
}
