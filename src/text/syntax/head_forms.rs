//! Knows the first line of a function in the languages that have no grammar, and that the common guess gets wrong.

use regex::bytes::Regex;

use super::language::HeadForm;

/// Returns a `&'static Regex` for bytes, in which spaces are ignored and every class is of ASCII.
macro_rules! head {
    ($($source:literal),+) => {{
        static HEAD: std::sync::LazyLock<Regex> = std::sync::LazyLock::new(|| {
            Regex::new(concat!("(?x-u)", $($source),+)).expect("the pattern is valid")
        });
        &*HEAD
    }};
}

/// Returns the name of the function whose head is on this line, or `None` when the line is no such head.
pub(super) fn name_in_head(form: HeadForm, line: &[u8]) -> Option<String> {
    let line = line.trim_ascii();
    // A statement that starts with one of these has the shape of a head, in the languages whose heads have no keyword.
    let statement = head!(
        r"^(?:return|await|throw|yield|new|else|case|if|for|while|switch|catch|with|on|assert|class|typedef|when)\b"
    );
    // In Dart, `const` before a name and brackets makes an object.
    let is_statement = match form {
        HeadForm::Dart => statement.is_match(line) || line.starts_with(b"const "),
        HeadForm::JavaScript => statement.is_match(line),
        _ => false,
    };
    if is_statement {
        return None;
    }
    let captures = pattern_of(form)?.captures(line)?;
    let name = String::from_utf8_lossy(captures.iter().skip(1).flatten().next()?.as_bytes());
    // These stand where a name would, in a function that has none.
    (!matches!(&*name, "Function" | "function" | "async" | "unquote")).then(|| name.into_owned())
}

/// Returns the pattern of a head, in which the first group that matches is the name.
fn pattern_of(form: HeadForm) -> Option<&'static Regex> {
    Some(match form {
        HeadForm::Common | HeadForm::NoFunctions | HeadForm::Sql => return None,
        HeadForm::Swift => head!(
            r"^(?:@?\w+(?:\([^()]*\))?\s+)*",
            r"(?: func\s+`?([^\s(<`]+) | (init)[?!]?[(<] | (subscript)\s*[(<] | (deinit)\s*\{ )"
        ),
        // A function may have type parameters and a receiver before its name, which may be a sentence in backticks.
        HeadForm::Kotlin => head!(
            r"^(?:@?[\w:.]+(?:\([^()]*\))?\s+)*?",
            r"(?: fun\s+ (?:<[^(]*?>\s*)? (?:[\w.]+(?:<[^(]*>)?\??\.)? (?:`([^`]+)`|(\w+))\s*\( | (constructor)\s*\( )"
        ),
        HeadForm::Scala => head!(r"^(?:@?\w+(?:\[\w+\]|\([^()]*\))?\s+)* def\s+ (?:`([^`]+)`|([\w$]+)|([^\s\w(\[]+))"),
        // The alternatives are a getter, a function after its type, and a constructor with a body.
        HeadForm::Dart => head!(
            r"^(?:@\w+\s+)* (?: (?:[\w$.]+(?:<[^=;()]*>)?\??\s+)* get\s+([\w$]+)\s*(?:\{|=>|async|sync)",
            r"| (?:(?:[\w$.]+|Function\([^()]*\))(?:<[^=;()]*>)?\??\s+)+ (?:[\w$]+\.)? ([\w$]+) (?:<[^(]*>)? \(",
            r"| (_?[A-Z][\w.]*) \([^()]*\) \s*(?::.*)? \{$ )"
        ),
        HeadForm::Elixir => head!(r"^def(?:p|macrop?|guardp?|np?)?\s+ (\w+[?!]?)"),
        HeadForm::Zig => head!(r#"^(?:(?:\w+|"\w+")\s+)* fn\s+ (\w+)\s*\("#),
        HeadForm::Lua => {
            head!(r"^(?:local\s+)? (?: function\s+(?:\w+[.:])*(\w+) | (?:\w+\.)*(\w+)\s*=\s*function\s*\( )")
        }
        // The alternatives are a declaration, a function that is given a name, and a method.
        HeadForm::JavaScript => head!(
            r"^(?:(?:export|default|async|const|let|var|get|set|static|private|public)\s+)* (?: function[\s*]+([\w$]+)",
            r"| ([\w$]+)\s*[=:]\s*(?:async\s*)? (?:function\b | (?:\([^()]*\)(?::[^=]+)?|[\w$]+)\s*=>)",
            r#"| ([\w$]+)\s*\([^()'"`]*\) (?::[^=]+)? \s*\{$ )"#
        ),
    })
}
