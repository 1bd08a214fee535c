//! Comparing a line of a shell function with the caller's line that it was extracted from.
//!
//! A shell function declares no parameters. It reads its arguments as `$1`, `"$@"` or `$argv`, and these stand where
//! the caller's line had a word of the call, or nothing if it read from a pipe.

use crate::text::lines::Text;

/// Tells whether line `inner` of the function says what line `outer` of the old text said, given the function's `call`.
pub fn says_the_same(inner: ShellLine<'_>, outer: ShellLine<'_>, call: ShellLine<'_>) -> bool {
    let inner = inner.words();
    let outer = outer.words();
    let call = call.words();
    if inner.iter().filter(|word| !reads_arguments(word)).eq(&outer) {
        return true;
    }
    let agree =
        |(inside, outside): (&&[u8], &&[u8])| inside == outside || (reads_arguments(inside) && call.contains(outside));
    inner.len() == outer.len() && inner.iter().zip(&outer).all(agree)
}

/// One line of a shell script.
#[derive(Clone, Copy)]
pub struct ShellLine<'a> {
    pub text: &'a Text,
    pub line: u32,
}

impl<'a> ShellLine<'a> {
    pub fn reads_arguments(self) -> bool {
        self.words().into_iter().any(reads_arguments)
    }

    /// Returns the line's words, without the `--` that scripts put before arguments so that none is read as an option.
    fn words(self) -> Vec<&'a [u8]> {
        let words = self.text.line(self.line).split(u8::is_ascii_whitespace);
        let words = words.map(|word| word.strip_suffix(b";").unwrap_or(word));
        words.filter(|word| !matches!(*word, b"" | b"--")).collect()
    }
}

fn reads_arguments(word: &[u8]) -> bool {
    let unquoted = word.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(word);
    let Some(variable) = unquoted.strip_prefix(b"$") else { return false };
    let name = variable.strip_prefix(b"{").and_then(|rest| rest.strip_suffix(b"}")).unwrap_or(variable);
    matches!(name, b"argv" | [b'@' | b'*' | b'1'..=b'9'] | [b'a', b'r', b'g', b'v', b'[', b'1'..=b'9', b']'])
}
