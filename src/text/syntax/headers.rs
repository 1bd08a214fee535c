//! Finds functions from the look of their first line, as git does for hunk headers. This serves text that has no syntax
//! tree.

use super::language::Language;
use super::lexer::lex;
use super::outline::Function;
use super::token::{Token, TokenKind};
use crate::text::lines::{Text, indent, is_blank};

/// A function's first and last lines are looked for within this many lines.
const LONGEST_FUNCTION: u32 = 1500;

/// Returns the function that holds the line, or `None` when the line seems to lie outside every function.
pub fn function_at(language: &Language, text: &Text, line: u32) -> Option<Function> {
    let line = line.min(text.len().checked_sub(1)?);
    // Going up, only a line that is indented less than all those met so far can enclose the given one.
    let mut least_indent = usize::MAX;
    for start in (line.saturating_sub(LONGEST_FUNCTION)..=line).rev() {
        let content = text.line(start);
        if indent(content) >= least_indent || !starts_with_letter(content) || is_label(content) {
            continue;
        }
        least_indent = indent(content);
        if let Some(name) = declared_name(language, text, start) {
            let end = end_of_function(language, text, start);
            return (line < end).then_some(Function { name, lines: start..end });
        }
    }
    None
}

/// Returns the line after the function whose head is on `start`.
fn end_of_function(language: &Language, text: &Text, start: u32) -> u32 {
    let head_indent = indent(text.line(start));
    let limit = text.len().min(start + LONGEST_FUNCTION);
    match (start + 1..limit).find(|&line| leaves_function(text.line(line), head_indent)) {
        // Where indentation makes the blocks, that line belongs to what follows; elsewhere it is the closing brace.
        Some(line) if language.indented => line,
        Some(line) => line + 1,
        None => limit,
    }
}

/// Tells whether a line returns to the indentation of the function's head. Labels, the opening brace, the end of the
/// parameters and the preprocessor's lines do so without ending the function.
fn leaves_function(line: &[u8], head_indent: usize) -> bool {
    let content = line.trim_ascii();
    indent(line) <= head_indent && !is_blank(content) && !is_label(content) && !matches!(content[0], b'{' | b'#' | b')')
}

fn starts_with_letter(line: &[u8]) -> bool {
    line.trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic)
}

fn is_label(line: &[u8]) -> bool {
    let name = line.trim_ascii().strip_suffix(b":");
    name.is_some_and(|name| name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_'))
}

/// Returns the name of the function whose head is on this line, or `None` when the line is no such head.
fn declared_name(language: &Language, text: &Text, line: u32) -> Option<String> {
    let tokens = lex(language, text, line..line + 1);
    let name = name_after_keyword(&tokens).or_else(|| name_before_parameters(&tokens, indent(text.line(line))))?;
    Some(String::from_utf8_lossy(name.text).into_owned())
}

/// Finds the name in a head such as `def name` or `fn name`.
fn name_after_keyword<'a>(line: &[Token<'a>]) -> Option<Token<'a>> {
    let keyword =
        line.iter().position(|token| matches!(token.text, b"def" | b"fn" | b"func" | b"function" | b"sub" | b"fun"))?;
    line.get(keyword + 1).copied().filter(|token| token.kind == TokenKind::Word)
}

/// Finds the name in a head such as `int name(void)`, and takes care not to mistake a call for one.
fn name_before_parameters<'a>(line: &[Token<'a>], line_indent: usize) -> Option<Token<'a>> {
    let name = line.windows(2).position(|pair| pair[0].is_name() && pair[1].text == b"(")?;
    let is_statement = line.last()?.text == b";"
        || line[..=name].iter().any(|token| {
            matches!(token.text, b"=" | b"." | b"if" | b"while" | b"for" | b"return" | b"switch" | b"elif")
        });
    let is_indented_call = line_indent > 0 && name == 0;
    if is_statement || is_indented_call { None } else { Some(line[name]) }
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
