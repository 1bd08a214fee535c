//! Finds functions from the look of their first line, as git does for hunk headers. This serves text that has no syntax
//! tree.

use super::head_forms::name_in_head;
use super::language::{HeadForm, Language};
use super::lexer::lex;
use super::outline::Function;
use super::sql_routines::routine_at;
use super::token::{Token, TokenKind};
use crate::text::lines::{Text, indent, is_blank};

/// A function's first and last lines are looked for within this many lines.
const LONGEST_FUNCTION: u32 = 1500;

/// Returns the function that holds the line, or `None` when the line seems to lie outside every function.
pub fn function_at(language: &Language, text: &Text, line: u32) -> Option<Function> {
    let line = line.min(text.len().checked_sub(1)?);
    match language.head_form {
        HeadForm::NoFunctions => None,
        HeadForm::Sql => routine_at(language, text, line, LONGEST_FUNCTION),
        HeadForm::Common => function_of_common_form(language, text, line),
        _ => function_of_known_form(language, text, line),
    }
}

/// Finds the function in a language whose heads we know exactly. There, a function may have no closing line.
fn function_of_known_form(language: &Language, text: &Text, line: u32) -> Option<Function> {
    let mut least_indent = usize::MAX;
    for start in (line.saturating_sub(LONGEST_FUNCTION)..=line).rev() {
        let content = text.line(start);
        if is_blank(content) || indent(content) > least_indent {
            continue;
        }
        if let Some(name) = name_in_head(language.head_form, content)
            && !lex(language, text, start..start + 1).is_empty()
        {
            let end = end_of_known_form(language, text, start);
            if line < end {
                return Some(Function { name, lines: start..end });
            }
        }
        if starts_with_letter(content) && !lex(language, text, start..start + 1).is_empty() {
            least_indent = indent(content);
        }
    }
    None
}

/// Returns the line after a function that ends with a closing line, or else with its last indented line.
fn end_of_known_form(language: &Language, text: &Text, start: u32) -> u32 {
    let head_indent = indent(text.line(start));
    let mut end = start + 1;
    for line in start + 1..text.len().min(start + LONGEST_FUNCTION) {
        let content = text.line(line).trim_ascii();
        // The lines of the next function's comment are indented by one more space than its head.
        if content.is_empty() || (content.starts_with(b"*") && lex(language, text, line..line + 1).is_empty()) {
            continue;
        }
        if indent(text.line(line)) > head_indent || continues_function(content) {
            end = line + 1;
        } else if !content.starts_with(b"#") && !lex(language, text, line..line + 1).is_empty() {
            let first_word = content.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').next();
            let is_closer = content.starts_with(b"}") || first_word == Some(b"end");
            return if is_closer && indent(text.line(line)) == head_indent { line + 1 } else { end };
        }
    }
    end
}

/// Tells whether a line goes on with a function although it is not indented, as the end of its parameters does.
fn continues_function(content: &[u8]) -> bool {
    matches!(content, [b'{' | b')' | b']', ..] | [b'}', b')', ..] | [b'}', .., b'{'])
        || matches!(content, b"rescue" | b"catch" | b"after" | b"else")
}

fn function_of_common_form(language: &Language, text: &Text, line: u32) -> Option<Function> {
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

    /// Returns the name of the function around each line, with a dash for a line outside every function.
    fn names(path: &str, source: &str) -> String {
        let name = |line| found(path, source, line).map_or("-".to_owned(), |(name, _)| name);
        (0..Text::new(source.into()).len()).map(name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_language_has_its_own_heads() {
        for (path, source, wanted) in [
            (
                "a.swift",
                "class A {\n  public internal(set) var n = 0\n  @objc class func sum<T>(\n  ) -> Int {\n#if X\n    guard let a = f(n) else {\n  }\n  init?(n: Int) {}\n}",
                "- - sum sum sum sum sum init -",
            ),
            (
                "a.kt",
                "class A(val n: Int) {\n  fun <T> List<T>.sum() = 1\n  /**\n   * fun no()\n   */\n  val x = f(1)\n  @Test fun `adds`() {\n    when (n) {}\n  }\n}",
                "- sum - - - - adds adds adds -",
            ),
            (
                "a.dart",
                "class A {\n  Future<List<int>> _sum<T>(List<T> Function() f, {\n    int n,\n  }) async {\n    await f(n);\n    const Text(\n  }\n  int get n => 1;\n}",
                "- _sum _sum _sum _sum _sum _sum n -",
            ),
            (
                "a.ex",
                "defmodule A do\n  @spec ok?(t) :: t\n  defp ok?(n), do: n\n  def sum(n) do\n    case f(n) do\n  rescue\n    _ -> 0\n  end\nend",
                "- - ok? sum sum sum sum sum -",
            ),
            (
                "a.zig",
                "const A = union(enum) {\n    pub fn sum(n: u8) !void {\n        try f(n);\n    }\n};",
                "- sum sum sum -",
            ),
            (
                "a.lua",
                "function M.a:sum(n)\n  local x = f(n)\nend\nsetup(M)\nM.get = function()\nend",
                "sum sum sum - get get",
            ),
            (
                "a.scala",
                "case class A(n: Int) {\n  private[a] def sum =\n    f(n)\n\n  def +(b: A) = try {\n  } catch {\n  }\n}",
                "- sum sum - + + + -",
            ),
            (
                "a.vue",
                "<p>a b(c)</p>\nexport default {\n  async sum(n) {\n    if (n) {\n  },\n}\nconst get = (n) => {\n}",
                "- - sum sum sum - get get",
            ),
            (
                "a.sql",
                "CREATE TABLE t (n int);\ncreate or replace function s.sum(n int) AS $f$\nBEGIN\nPERFORM f(n);\nEND\n$f$;\nSELECT f(1);\nCREATE PROCEDURE `p`()\nBEGIN\nEND IF;\nEND$$\nCALL p();",
                "- sum sum sum sum sum - p p p p -",
            ),
            ("a.tf", "locals {\n  a = [\n    for n in f(x) : n\n  ]\n}\nmerge(a)", "- - - - - -"),
        ] {
            assert_eq!(names(path, source), wanted, "{path}");
        }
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
