//! Splits any range of lines into tokens and leaves comments out, without reading the file from its top.

use std::ops::Range;

use memchr::memmem;

use super::directives::is_directive;
use super::language::{BlockComment, Language};
use super::notebook;
use super::token::{Token, TokenKind, is_word_byte};
use crate::base::limits;
use crate::text::lines::{BYTE_ORDER_MARK, Text, hash, indent};

/// The start of a block comment is looked for this many bytes above a line, and no further.
const LONGEST_COMMENT: usize = 16 * 1024;

/// Returns the tokens of these lines, in order.
pub fn lex<'a>(language: &Language, text: &'a Text, lines: Range<u32>) -> Vec<Token<'a>> {
    if lines.is_empty() {
        return Vec::new();
    }
    let mut comments = language.block_comments.iter().copied();
    let open_comment = comments.find(|&comment| starts_in_comment(language, comment, text, lines.start));
    let mut lexer = Lexer { language, tokens: Vec::new(), open_comment };
    if language.is_notebook {
        for (line, code) in notebook::source_lines(text, lines) {
            lexer.read_notebook_line(code, line);
        }
    } else {
        for line in lines.start..lines.end.min(text.len()) {
            let bytes = text.line(line);
            lexer.read_line(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes), line);
        }
    }
    lexer.tokens
}

/// Returns the lines of the range that hold more than comments and whitespace.
pub fn code_lines(language: &Language, text: &Text, lines: Range<u32>) -> Vec<u32> {
    let mut with_tokens: Vec<u32> = lex(language, text, lines).iter().map(|token| token.line).collect();
    with_tokens.dedup();
    with_tokens
}

/// Tells whether a line starts inside a block comment of this kind, going by the nearest comment delimiters above it.
fn starts_in_comment(language: &Language, comment: BlockComment, text: &Text, line: u32) -> bool {
    let line_start = text.offset(line);
    if comment == BlockComment::Docstring && text.triple_quotes_before(line_start).is_multiple_of(2) {
        return false;
    }
    let search_start = line_start.saturating_sub(LONGEST_COMMENT);
    let above = &text.bytes()[search_start..line_start];
    let Some(opened_at) = memmem::rfind(above, comment.opener()) else { return false };
    if memmem::find(&above[opened_at + comment.opener().len()..], comment.closer()).is_some() {
        return false;
    }
    // The opener may sit inside a string or a line comment, which only reading its line can show.
    let mut lexer = Lexer { language, tokens: Vec::new(), open_comment: None };
    lexer.read_line(text.line(text.line_at(search_start + opened_at)), 0);
    lexer.open_comment == Some(comment)
}

/// Collects tokens a line at a time, and remembers between lines whether a block comment is open.
struct Lexer<'l, 'a> {
    language: &'l Language,
    tokens: Vec<Token<'a>>,
    open_comment: Option<BlockComment>,
}

impl<'a> Lexer<'_, 'a> {
    /// Reads a line of a cell, and keeps its indentation as a token. In the notebook's JSON that indentation lies inside
    /// a string, where no other comparison would see it.
    fn read_notebook_line(&mut self, code: &'a [u8], line: u32) {
        let margin = &code[..indent(code)];
        let first_of_line = self.tokens.len();
        self.read_line(code, line);
        if !margin.is_empty() && self.tokens.len() > first_of_line {
            self.tokens
                .insert(first_of_line, Token { kind: TokenKind::Symbol, text: margin, hash: hash(margin), line });
        }
    }

    fn read_line(&mut self, whole_line: &'a [u8], line: u32) {
        let (bytes, overflow) = whole_line.split_at(whole_line.len().min(limits::LINE_BYTES));
        let mut offset = 0;
        while offset < bytes.len() {
            let (before, rest) = bytes.split_at(offset);
            let Some(length) = self.read_next(before, rest, line) else { return };
            offset += length;
        }
        if !overflow.is_empty() {
            // One token for the rest keeps two long lines distinct.
            self.push(TokenKind::Symbol, overflow, line);
        }
    }

    /// Reads whatever `rest` starts with, and returns its length, or `None` when the rest of the line is a comment.
    #[inline]
    fn read_next(&mut self, before: &[u8], rest: &'a [u8], line: u32) -> Option<usize> {
        let first = rest[0];
        if let Some(comment) = self.open_comment {
            let closer = comment.closer();
            let closed_at = memmem::find(rest, closer)?;
            self.open_comment = None;
            return Some(closed_at + closer.len());
        }
        if first.is_ascii_whitespace() {
            return Some(1);
        }
        if self.starts_raw_docstring(before, rest) {
            return Some(1);
        }
        if is_word_byte(first) {
            let kind = if first.is_ascii_digit() { TokenKind::Number } else { TokenKind::Word };
            return Some(self.push(kind, leading_run(rest, is_word_byte), line));
        }
        for &comment in self.language.block_comments {
            if let Some(inside) = rest.strip_prefix(comment.opener())
                && can_open_here(comment, before, inside)
            {
                self.open_comment = (!is_block_directive(comment, inside)).then_some(comment);
                return Some(comment.opener().len());
            }
        }
        if let Some(marker) = self.line_comment_marker(before, rest) {
            let (marker, comment) = rest.split_at(marker.len());
            return is_directive(before, comment).then(|| self.push(TokenKind::Symbol, marker, line));
        }
        if self.language.quotes.contains(&first)
            && let Some(closed_at) = closing_quote(rest)
        {
            self.read_string(&rest[..=closed_at], line);
            return Some(closed_at + 1);
        }
        Some(self.push(TokenKind::Symbol, leading_symbol(rest), line))
    }

    /// Tells whether `rest` starts with the `r` of a raw docstring, which is as much a comment as the rest of it.
    #[inline]
    fn starts_raw_docstring(&self, before: &[u8], rest: &[u8]) -> bool {
        rest.strip_prefix(b"r\"\"\"").is_some_and(|inside| {
            self.language.block_comments.contains(&BlockComment::Docstring)
                && can_open_here(BlockComment::Docstring, before, inside)
        })
    }

    /// Returns the marker of a line comment, such as `//`, if `rest` starts with one.
    fn line_comment_marker(&self, before: &[u8], rest: &[u8]) -> Option<&'static str> {
        // `$#` in a shell, `#[attribute]` in PHP and `#{name}` in a long string of Elixir or Ruby are code.
        let follows_code = before.last().is_some_and(|last| !last.is_ascii_whitespace());
        let is_interpolation = matches!(rest, [b'#', b'{', first, ..] if is_word_byte(*first) || *first == b'@');
        if rest.starts_with(b"#") && (follows_code || is_interpolation || rest.starts_with(b"#[")) {
            return None;
        }
        self.language.line_comments.iter().copied().find(|marker| rest.starts_with(marker.as_bytes()))
    }

    /// Adds the tokens of a string, which is given with its quotes.
    fn read_string(&mut self, string: &'a [u8], line: u32) {
        let quote = &string[..1];
        self.push(TokenKind::Symbol, quote, line);
        let mut rest = &string[1..string.len() - 1];
        while let [first, ..] = rest {
            let piece = match first {
                b' ' => leading_run(rest, |byte| byte == b' '),
                b'\\' => &rest[..rest.len().min(2)],
                _ if is_word_byte(*first) => leading_run(rest, is_word_byte),
                _ => &rest[..1],
            };
            self.push(TokenKind::Quoted, piece, line);
            rest = &rest[piece.len()..];
        }
        self.push(TokenKind::Symbol, quote, line);
    }

    /// Adds a token, and returns its length.
    fn push(&mut self, kind: TokenKind, text: &'a [u8], line: u32) -> usize {
        self.tokens.push(Token { kind, text, hash: hash(text), line });
        text.len()
    }
}

/// Tells whether the opener of a block comment really opens one here. A docstring and Ruby's `=begin` must start their
/// line; anywhere else the same characters are code.
fn can_open_here(comment: BlockComment, before: &[u8], after: &[u8]) -> bool {
    match comment {
        BlockComment::BeginEnd => before.is_empty(),
        BlockComment::Docstring => {
            matches!(before.trim_ascii(), b"" | b"r") && !matches!(after.first(), Some(b')' | b',' | b'.'))
        }
        BlockComment::DocAttribute => {
            let attribute = before.strip_suffix(b"~S").or(before.strip_suffix(b"~s")).unwrap_or(before);
            matches!(attribute.trim_ascii(), b"@doc" | b"@moduledoc" | b"@typedoc")
        }
        BlockComment::SlashStar | BlockComment::Markup | BlockComment::DashBrackets => true,
    }
}

/// Tells whether the comment that was just opened ends on this line and is one that a tool obeys, such as
/// `/* FALLTHROUGH */`. It is then read as code.
fn is_block_directive(comment: BlockComment, inside: &[u8]) -> bool {
    comment == BlockComment::SlashStar
        && memmem::find(inside, comment.closer()).is_some_and(|end| is_directive(comment.opener(), &inside[..end]))
}

fn leading_run(bytes: &[u8], belongs: impl Fn(u8) -> bool) -> &[u8] {
    &bytes[..bytes.iter().take_while(|&&byte| belongs(byte)).count()]
}

/// Returns the operator or sign that `rest` starts with, which has one or two characters.
fn leading_symbol(rest: &[u8]) -> &[u8] {
    match rest {
        [b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'|' | b'&' | b'*' | b':', b'=', ..]
        | [b'-' | b'=' | b'>', b'>', ..]
        | [b'&', b'&', ..]
        | [b'|', b'|', ..]
        | [b'<', b'<', ..]
        | [b'+', b'+', ..]
        | [b'-', b'-', ..]
        | [b':', b':', ..] => &rest[..2],
        _ => &rest[..1],
    }
}

/// Returns the offset of the quote that closes the string at the start of `rest`. A string must end on its own line, so
/// that a stray quote spoils nothing below it.
fn closing_quote(rest: &[u8]) -> Option<usize> {
    let quote = rest[0];
    let mut offset = 1;
    while *rest.get(offset)? != quote {
        offset += if rest[offset] == b'\\' { 2 } else { 1 };
    }
    Some(offset)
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
        assert_eq!(code("a.py", "def f():\n  r\"\"\"Doc\n  more\n  \"\"\"\n  x = r\"\"\"y\n", 1..5), [4]);
    }

    #[test]
    fn each_language_has_its_own_comments() {
        for (path, source, wanted) in [
            ("a.lua", "--[[\nx = 1\n]]\ny = #t -- z\n---[[\nw = 2\n", [3, 5]),
            ("a.sql", "/*\nSELECT 1;\n*/\nSELECT '/*';\n-- z\nSELECT 2;\n", [3, 5]),
            ("a.tf", "/*\nx = 1\n*/\ny = \"a/*\"\n// z\nw = 2\n# v\n", [3, 5]),
            ("a.vue", "<!--\n<b/>\n-->\n<script>\n// z\nw = 2\n/*\nv\n*/\n", [3, 5]),
            ("a.ex", "@doc ~S\"\"\"\nSums.\n\"\"\"\nx = \"\"\"\n\n  #{y}\n# z\n", [3, 5]),
            ("a.zig", "\n/// x\n\n\\\\ src/*\n\nw = 2;\n", [3, 5]),
        ] {
            assert_eq!(code(path, source, 1..9), wanted, "{path}");
        }
    }

    #[test]
    fn comment_markers_in_strings_are_code() {
        assert_eq!(code("a.c", "s = \"*/*\";\nx = 1;\n", 1..2), [1]);
        assert_eq!(code("a.py", "s = \"\"\"a\nb\n\"\"\".strip()\nx = 1\n", 1..4), [1, 2, 3]);
        assert_eq!(code("a.c", "#define X\n", 0..1), [0]);
        assert_eq!(code("a.sh", "# note\n$#\n", 0..2), [1]);
    }
}
