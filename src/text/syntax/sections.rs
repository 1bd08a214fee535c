//! Finds the part of a file that must be parsed to understand one line, going by the layout alone.

use std::ops::Range;

use super::language::Language;
use super::lexer::lex;
use crate::text::lines::{Text, indent, is_blank};

/// A part with no more lines than this is parsed whole.
const SHORT_ENOUGH: usize = 60;
/// A class must reach its body within this many lines of code.
const LONGEST_HEAD: usize = 20;

/// The members of a class, a module or the like.
struct ClassBody {
    lines: Range<u32>,
    member_indent: usize,
}

/// Returns the ranges to parse, in order: the definition that holds the line, and around it the first and last lines of
/// each class that holds that definition. Together they are valid code.
pub fn section_around(language: &Language, text: &Text, line: u32) -> Vec<Range<u32>> {
    let mut section = 0..text.len();
    let mut section_indent = 0;
    let mut ranges: Vec<Range<u32>> = Vec::new();
    // A part of a PHP file lacks the opening tag, and would be read as plain text.
    let can_be_cut = language.name != "PHP";
    while can_be_cut && section.len() > SHORT_ENOUGH && section.contains(&line) {
        let is_boundary = |other: &u32| starts_definition(language, text, *other, section_indent);
        let start = (section.start..=line).rev().find(is_boundary).unwrap_or(section.start);
        let end = (line + 1..section.end).find(is_boundary).unwrap_or(section.end);
        section = start..end;
        match class_body(language, text, &section, section_indent) {
            Some(body) if section.len() > SHORT_ENOUGH && body.lines.contains(&line) => {
                ranges.push(section.start..body.lines.start);
                ranges.push(body.lines.end..section.end);
                section = body.lines;
                section_indent = body.member_indent;
            }
            _ => break,
        }
    }
    ranges.push(section);
    ranges.sort_by_key(|lines| (lines.start, lines.end));
    ranges
}

/// Tells whether a line is neither blank, nor a comment, nor the preprocessor's.
fn is_code(line: &[u8]) -> bool {
    !is_blank(line) && !matches!(line.trim_ascii_start()[0], b'/' | b'*' | b'#')
}

/// Tells whether a definition starts on this line, at this indentation, after an earlier one has ended.
fn starts_definition(language: &Language, text: &Text, line: u32, wanted_indent: usize) -> bool {
    if indent(text.line(line)) != wanted_indent || !can_start_definition(text.line(line).trim_ascii()) {
        return false;
    }
    let Some(previous) = (0..line).rev().map(|above| text.line(above)).find(|above| is_code(above)) else {
        return false;
    };
    if language.indented {
        let follows_blank_line = is_blank(text.line(line - 1));
        return indent(previous) > wanted_indent || (follows_blank_line && indent(previous) == wanted_indent);
    }
    let ending = previous.trim_ascii();
    indent(previous) == wanted_indent && (ending.starts_with(b"}") || ending.ends_with(b";") || ending == b"end")
}

/// Tells whether a line starts with an annotation, or with a word that is no label and continues no earlier statement.
fn can_start_definition(content: &[u8]) -> bool {
    let word = content.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').next().unwrap_or_default();
    let continues =
        matches!(word, b"else" | b"elif" | b"except" | b"finally" | b"catch" | b"end" | b"where" | b"rescue");
    let is_label = content.strip_suffix(b":") == Some(word);
    (!word.is_empty() || content.starts_with(b"@")) && !continues && !is_label
}

/// Returns the body of the class or the like that these lines define, or `None` when they define something else.
fn class_body(language: &Language, text: &Text, lines: &Range<u32>, head_indent: usize) -> Option<ClassBody> {
    let code_lines = || lines.clone().filter(|&line| is_code(text.line(line)));
    let head_start = code_lines().next()?;
    let head_end = 1 + code_lines().take(LONGEST_HEAD).find(|&line| ends_head(language, text.line(line)))?;
    if !is_head_of_class(language, text, head_start..head_end) {
        return None;
    }
    let member_indent = indent(text.line(code_lines().find(|&line| line >= head_end)?));
    let body_end = if language.indented {
        lines.end
    } else {
        code_lines().rev().find(|&line| line >= head_end && indent(text.line(line)) <= head_indent)?
    };
    (member_indent > head_indent).then_some(ClassBody { lines: head_end..body_end, member_indent })
}

/// Tells whether a body follows this line. In Ruby no sign says so, and a head is one line.
fn ends_head(language: &Language, line: &[u8]) -> bool {
    language.name == "Ruby" || matches!(line.trim_ascii_end().last(), Some(b'{' | b':'))
}

fn is_head_of_class(language: &Language, text: &Text, head: Range<u32>) -> bool {
    for token in lex(language, text, head) {
        match token.text {
            b"class" | b"impl" | b"interface" | b"namespace" | b"module" | b"mod" | b"trait" => return true,
            b"def" | b"fn" | b"func" | b"function" | b"struct" => return false,
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Path;
    use crate::text::syntax::outline;

    #[test]
    fn a_section_is_short_and_reads_as_it_does_in_the_whole_file() {
        for (path, head, member, tail) in [
            (
                "a.c",
                "#include <a.h>\n",
                "/* Doc */\nstatic int\nfN(int a)\n{\n\tif (a)\n\t\tgoto out;\n#ifdef X\n\tg();\n#endif\nout:\n\treturn 1;\n}\n\n",
                "",
            ),
            (
                "A.java",
                "import a.B;\n\n@Marked(1)\npublic class A\n    extends B {\n",
                "  @Override\n  int fN(int a) {\n    if (a > 0) {\n      g();\n    }\n    return 1;\n  }\n\n",
                "}\n",
            ),
            (
                "a.py",
                "import b\n\nclass A(B):\n",
                "    @marked\n    def fN(self, a):\n        if a:\n            g()\n\n        return 1\n\n",
                "\nmain()\n",
            ),
            (
                "a.rs",
                "use b;\n\nimpl A {\n",
                "    #[inline]\n    fn fN(a: u8) {\n        if a > 0 {\n            g();\n        }\n    }\n\n",
                "}\n",
            ),
            ("a.go", "package a\n\n", "func fN(a int) {\n\tif a > 0 {\n\t\tg()\n\t}\n}\n\n", ""),
            (
                "a.rb",
                "module M\n  class A\n",
                "    def fN(a)\n      if a\n        g\n      end\n    end\n\n",
                "  end\nend\n",
            ),
        ] {
            let members: String = (0..30).map(|n| member.replace('N', &n.to_string())).collect();
            let (language, text) = (Language::of(&Path::new(path)), Text::new(format!("{head}{members}{tail}").into()));
            let whole = outline(language, &text, std::slice::from_ref(&(0..text.len()))).unwrap();
            for line in (0..text.len()).filter(|&line| whole.function_at(line).is_some()).step_by(5) {
                let section = section_around(language, &text, line);
                assert!(section.iter().map(Range::len).sum::<usize>() < 40, "{path}: {section:?}");
                let part = outline(language, &text, &section).unwrap();
                let name = |outline: &crate::text::syntax::Outline| outline.function_at(line).map(|f| f.name.clone());
                let kinds = |outline: &crate::text::syntax::Outline| {
                    outline.enclosing(line).map(|one| (one.kind, one.context)).collect::<Vec<_>>()
                };
                assert!(!part.has_errors, "{path}:{line}");
                assert_eq!((name(&part), kinds(&part)), (name(&whole), kinds(&whole)), "{path}:{line}");
            }
        }
    }
}
