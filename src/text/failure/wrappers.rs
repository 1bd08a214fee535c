//! Takes a trace out of what carried it: a terminal's colours, a JSON string, or a test report in JUnit's XML.

use std::borrow::Cow;

use html_escape::decode_html_entities;
use regex::Captures;

use crate::text::message::pattern;

/// Returns the plain text in sections that share no stack. Only a report in XML has more than one.
pub fn plain_sections(text: &str) -> Vec<String> {
    let is_junit = pattern!(r"<(?:testsuites?|testcase|failure)[\s>]").is_match(text);
    let sections = if is_junit { junit_sections(text) } else { vec![text.to_owned()] };
    let plain = |section: &String| {
        let lines: Vec<Cow<'_, str>> = section.lines().map(unescape_embedded_trace).collect();
        without_formatting(&lines.join("\n"))
    };
    sections.iter().map(plain).collect()
}

/// Returns the text of each failed test, and then the rest, which holds what the tests printed. People paste parts of
/// such reports, which no XML parser would accept.
fn junit_sections(xml: &str) -> Vec<String> {
    let failed_test = pattern!(
        r#"(?sx)<(?:failure|error) (?:\s(?:message="(?<message>[^"]*)"|"[^"]*"|[^">])*?)?
           (?: /> | >(?<body>.*?)(?:</(?:failure|error)>|\z) )"#
    );
    let mut sections = Vec::new();
    for captures in failed_test.captures_iter(xml) {
        let body = captures.name("body").filter(|body| !body.as_str().trim().is_empty());
        sections.extend(body.or(captures.name("message")).map(|text| without_markup(text.as_str())));
    }
    sections.push(without_markup(&failed_test.replace_all(xml, "\n")));
    sections
}

/// Turns each tag into a line break, and each entity into its character.
fn without_markup(xml: &str) -> String {
    let markup = pattern!(r"(?s)<!\[CDATA\[(?<literal>.*?)\]\]>|(?<entity>&#?[A-Za-z0-9]+;)|</?[a-z][^<>]*>");
    let replace = |captures: &Captures<'_>| match (captures.name("literal"), captures.name("entity")) {
        (Some(literal), _) => literal.as_str().to_owned(),
        (_, Some(entity)) => decode_html_entities(entity.as_str()).into_owned(),
        _ => "\n".to_owned(),
    };
    markup.replace_all(xml, replace).into_owned()
}

/// Turns a line of a structured log, which holds a whole trace in one string, back into several lines.
fn unescape_embedded_trace(line: &str) -> Cow<'_, str> {
    if !pattern!(r"\\n(?:\\t|  |#0 |\\u001b|E  )").is_match(line) {
        return Cow::Borrowed(line);
    }
    // In JSON a bare quote ends the string, and with it the trace's last line.
    let bare_quote = if line.contains("\":") { "\n" } else { "\"" };
    let escapes = pattern!(r#"(?:\\u[0-9a-fA-F]{4})+|\\[nrt"\\/]|""#);
    escapes.replace_all(line, |escape: &Captures<'_>| match &escape[0] {
        "\"" => bare_quote.to_owned(),
        escape => serde_json::from_str(&format!("\"{escape}\"")).unwrap_or_else(|_| escape.to_owned()),
    })
}

/// Removes a terminal's colours and links, and turns into plain spaces the no-break spaces with which web pages and chat
/// programs keep indentation.
fn without_formatting(text: &str) -> String {
    let escape_sequence = pattern!(r"\x1b\[[0-9;]*[A-Za-z]|\x1b\]8;[^\x07\x1b]*(?:\x07|\x1b\\)");
    escape_sequence.replace_all(text, "").replace('\u{a0}', " ")
}
