//! Finds the functions and procedures of SQL. Their bodies are often not indented, so only their words show where they end.

use super::language::Language;
use super::lexer::code_lines;
use super::outline::Function;
use crate::text::lines::Text;
use crate::text::message::pattern;

/// Returns the routine that holds the line. Its first and last lines are looked for within `reach` lines.
pub(super) fn routine_at(language: &Language, text: &Text, line: u32, reach: u32) -> Option<Function> {
    let head = pattern!(
        r#"(?ix-u)^\s*(?:CREATE|ALTER)\s+ (?:OR\s+\w+\s+)? (?:DEFINER\s*=\s*[!-~]+\s+)? (?:FUNCTION|PROCEDURE|PROC)\s+
           (?:IF\s+NOT\s+EXISTS\s+)? (?:[\w@"`\[\]]+\.)* ["`\[]? (\w+)"#
    );
    (line.saturating_sub(reach)..=line).rev().find_map(|start| {
        let name = head.captures(str::from_utf8(text.line(start)).ok()?)?[1].to_owned();
        if code_lines(language, text, start..start + 1).is_empty() {
            return None;
        }
        let source = String::from_utf8_lossy(text.span(start..text.len().min(start + reach)));
        let line_count = source[..length_of_routine(&source)?].lines().count();
        let lines = start..start + u32::try_from(line_count).ok()?;
        lines.contains(&line).then_some(Function { name, lines })
    })
}

/// Returns the length of the routine that `source` starts with. Its body lies between two tags such as `$$`, or between
/// `BEGIN` and an unindented `END`. A routine with neither is one statement.
fn length_of_routine(source: &str) -> Option<usize> {
    let start = pattern!(r"(?i-u)\bAS\s*(?<tag>\$\w*\$)|(?<block>\bBEGIN\b)|;").captures(source)?;
    let body_start = start.get_match().end();
    let body = &source[body_start..];
    let body_length = if let Some(tag) = start.name("tag") {
        body.find(tag.as_str())? + tag.len()
    } else if start.name("block").is_some() {
        let mut ends =
            pattern!(r"(?im-u)^END\b[ \t]*(?<inner>(?:IF|LOOP|CASE|WHILE|REPEAT|TRY|CATCH)\b)?").captures_iter(body);
        ends.find(|end| end.name("inner").is_none())?.get_match().end()
    } else {
        0
    };
    Some(body_start + body_length)
}
