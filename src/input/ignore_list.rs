//! Files in the format of `.git-blame-ignore-revs`, also as git refuses them: with short hashes, or text after one.

use super::Source;
use crate::error::Error;

/// The hash that starts each line, and a complaint about each line that has none.
pub fn read_ignore_list(source: &Source) -> (Vec<&str>, Vec<Error>) {
    let (mut hashes, mut faults) = (Vec::new(), Vec::new());
    for (index, line) in source.text.lines().enumerate() {
        match line
            .split('#')
            .next()
            .and_then(|content| content.split([' ', '\t', ',', ';', '\u{a0}']).find(|word| !word.is_empty()))
        {
            Some(word) if (4..=64).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                hashes.push(word)
            }
            Some(word) => {
                faults.push(source.error_at(index + 1, format!("'{word}' is not a commit hash; skipping the line")))
            }
            None => {}
        }
    }
    (hashes, faults)
}
