//! The part of a file that must be parsed to understand one line, found from the layout alone.

use std::ops::Range;

use super::{Language, lex};
use crate::text::lines::{Text, indent, is_blank};

/// Fewer lines are parsed whole.
const SHORT: usize = 60;
/// Lines in which a class must reach its body.
const LONGEST_HEAD: usize = 20;

/// The definition around the line, between the heads and tails of the classes that hold it.
pub fn section_around(language: &Language, text: &Text, line: u32) -> Vec<Range<u32>> {
    let (mut scope, mut depth, mut frames) = (0..text.len(), 0, Vec::new());
    // Without its opening tag, PHP is plain text.
    while scope.len() > SHORT && scope.contains(&line) && language.name != "PHP" {
        let starts = |at: &u32| starts_definition(language, text, *at, depth);
        let start = (scope.start..=line).rev().find(starts).unwrap_or(scope.start);
        scope = start..(line + 1..scope.end).find(starts).unwrap_or(scope.end);
        match members(language, text, &scope, depth) {
            Some((body, inner)) if scope.len() > SHORT && body.contains(&line) => {
                frames.extend([scope.start..body.start, body.end..scope.end]);
                (scope, depth) = (body, inner);
            }
            _ => break,
        }
    }
    frames.push(scope);
    frames.sort_by_key(|lines| (lines.start, lines.end));
    frames
}

/// Not blank, a comment or a preprocessor's line.
fn is_code(line: &[u8]) -> bool {
    !is_blank(line) && !matches!(line.trim_ascii_start()[0], b'/' | b'*' | b'#')
}

fn starts_definition(language: &Language, text: &Text, at: u32, depth: usize) -> bool {
    let line = text.line(at);
    if indent(line) != depth {
        return false;
    }
    let content = line.trim_ascii();
    let word = content.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').next().unwrap_or_default();
    let continues =
        matches!(word, b"else" | b"elif" | b"except" | b"finally" | b"catch" | b"end" | b"where" | b"rescue");
    let is_label = content.strip_suffix(b":") == Some(word);
    if (word.is_empty() && !content.starts_with(b"@")) || continues || is_label {
        return false;
    }
    let Some(previous) = (0..at).rev().map(|at| text.line(at)).find(|line| is_code(line)) else { return false };
    if language.indented {
        return indent(previous) > depth || (is_blank(text.line(at - 1)) && indent(previous) == depth);
    }
    let ending = previous.trim_ascii();
    indent(previous) == depth && (ending.starts_with(b"}") || ending.ends_with(b";") || ending == b"end")
}

/// When the lines are a class or the like: its body, and how far that is indented.
fn members(language: &Language, text: &Text, lines: &Range<u32>, depth: usize) -> Option<(Range<u32>, usize)> {
    let code = || lines.clone().filter(|&at| is_code(text.line(at)));
    let opens =
        |at: &u32| language.name == "Ruby" || matches!(text.line(*at).trim_ascii_end().last(), Some(b'{' | b':'));
    let head_end = 1 + code().take(LONGEST_HEAD).find(opens)?;
    let head = lex(language, text, code().next()?..head_end);
    let is_container = head.iter().find_map(|token| match token.text {
        b"class" | b"impl" | b"interface" | b"namespace" | b"module" | b"mod" | b"trait" => Some(true),
        b"def" | b"fn" | b"func" | b"function" | b"struct" => Some(false),
        _ => None,
    })?;
    let inner = indent(text.line(code().find(|&at| at >= head_end)?));
    let closes = |at: &u32| *at >= head_end && indent(text.line(*at)) <= depth;
    let tail = if language.indented { lines.end } else { code().rev().find(closes)? };
    (is_container && inner > depth).then_some((head_end..tail, inner))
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
