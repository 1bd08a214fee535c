//! The tokens of source code, and what can be told from the tokens of one line.

/// An odd constant with well-mixed bits. Multiplying by it spreads a change in any bit over the whole hash.
pub(super) const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The broad class of a token, which is the same in every language.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or keyword.
    Word,
    Number,
    /// A word, sign or run of spaces inside a string.
    Quoted,
    Symbol,
}

/// One word, number or sign of source code. Comments and whitespace have no tokens.
#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a [u8],
    /// The hash of `text`, by which tokens are compared.
    pub hash: u64,
    /// The line that it stands on, counted from 0.
    pub line: u32,
}

impl Token<'_> {
    /// Tells whether this is a name that the project chose, in code or in a string, and not a word of the language.
    pub fn is_name(&self) -> bool {
        // Shorter words in a string are mostly prose, or the letters of a format such as `%s`.
        const SHORTEST_QUOTED_NAME: usize = 3;
        match self.kind {
            TokenKind::Word => !is_keyword(self.text),
            TokenKind::Quoted => self.text.len() >= SHORTEST_QUOTED_NAME && is_word_byte(self.text[0]),
            TokenKind::Number | TokenKind::Symbol => false,
        }
    }

    /// Tells whether this is a bracket, a separator or a quote, which formatters add and remove.
    pub fn is_punctuation(&self) -> bool {
        self.kind == TokenKind::Symbol
            && matches!(self.text, [b'(' | b')' | b'{' | b'}' | b';' | b',' | b'\\' | b'"' | b'\''])
    }
}

/// Tells whether the word is reserved in one of the common languages.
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

/// Tells whether the byte can be part of an identifier. Every byte outside ASCII can.
pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Splits tokens into those of each line. A line with no tokens is left out.
pub fn token_lines<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.chunk_by(|left, right| left.line == right.line)
}

/// Returns a hash of the tokens in order, which is the same however they are spaced or commented.
pub fn line_hash(tokens: &[Token<'_>]) -> u32 {
    let mut state: u64 = 0;
    for token in tokens {
        state = (state.rotate_left(17) ^ token.hash).wrapping_mul(HASH_MULTIPLIER);
    }
    // The multiplication mixes the upper half best.
    (state >> u32::BITS) as u32
}

/// Returns each run of three tokens that holds a name or a number, with its hash. Such a run, as in `size + 1`, is
/// specific enough to be looked for in other commits.
pub fn expressions<'t, 'a>(line: &'t [Token<'a>]) -> impl Iterator<Item = (u32, &'t [Token<'a>])> {
    line.windows(3)
        .filter(|run| run.iter().any(|token| token.is_name() || token.kind == TokenKind::Number))
        .map(|run| (line_hash(run), run))
}

/// Tells whether a line declares `name`: a type or a keyword stands before it, or the line assigns it or has it as a key.
pub fn declares(line: &[Token<'_>], name: &[u8]) -> bool {
    if let [first, second, ..] = line
        && first.text == name
        && matches!(second.text, b"=" | b":=" | b":" | b",")
    {
        return true;
    }
    (0..line.len()).any(|index| line[index].text == name && ends_in_type_or_keyword(&line[..index]))
}

/// Tells whether a name after these tokens would be declared by them, as after `char *` or `let`.
fn ends_in_type_or_keyword(tokens: &[Token<'_>]) -> bool {
    let last_word = tokens.iter().rev().find(|token| !matches!(token.text, b"*" | b"&" | b">" | b"]" | b"["));
    last_word.is_some_and(|token| token.kind == TokenKind::Word && !is_followed_by_a_value(token.text))
}

#[rustfmt::skip]
fn is_followed_by_a_value(keyword: &[u8]) -> bool {
    matches!(
        keyword,
        b"return" | b"else" | b"if" | b"elif" | b"in" | b"not" | b"and" | b"or" | b"new" | b"case" | b"while" | b"await"
        | b"throw" | b"raise"
    )
}
