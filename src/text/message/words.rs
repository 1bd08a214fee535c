//! The words of a message or an identifier, in a form that lets prose match code.

use crate::text::lines::hash;

/// Sorted, distinct hashes of word stems.
#[derive(Debug, Clone, Default)]
#[deprecated(note = "rename: WordStems")]
pub struct Words(Vec<u32>);

impl Words {
    pub fn of(text: &str) -> Self {
        Self::of_names(text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_'))
    }

    /// A message without its trailers and links, whose words are about people and trackers.
    pub fn of_message(message: &str) -> Self {
        let is_trailer = |line: &str| {
            line.split_once(':').is_some_and(|(key, _)| !key.contains(' ') && (key.contains('-') || key == "Cc"))
        };
        let mut lines = message.lines().take(200);
        let prose = lines.next().into_iter().chain(lines.filter(|line| !is_trailer(line)));
        let words = prose.flat_map(str::split_whitespace).filter(|word| !word.contains("://"));
        Self::of_names(
            words.flat_map(|word| word.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_')),
        )
    }

    /// Each name counts whole, and as its parts: `readFile` gives "readfile", "read" and "file".
    pub fn of_names<'a>(names: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut hashes = Vec::new();
        for name in names.filter(|name| name.len() <= LONGEST) {
            let camel_parts =
                |part: &'a [u8]| part.chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase()));
            hashes.extend(name.split(|&byte| byte == b'_').flat_map(camel_parts).chain([name]).filter_map(stem));
        }
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    pub fn contains(&self, word: u32) -> bool {
        self.0.binary_search(&word).is_ok()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = u32> + '_ {
        self.0.iter().copied()
    }

    pub fn shares_any(&self, other: &Self) -> bool {
        self.iter().any(|word| other.contains(word))
    }
}

const LONGEST: usize = 64;

/// `None` for a word too short or too common to mean anything.
#[rustfmt::skip]
#[deprecated(note = "rename: stem_hash")]
pub fn stem(word: &[u8]) -> Option<u32> {
    let mut buffer = [0; LONGEST];
    let lower = buffer.get_mut(..word.len())?;
    lower.copy_from_slice(word);
    lower.make_ascii_lowercase();
    let empty = matches!(
        &*lower,
        b"the" | b"and" | b"for" | b"with" | b"that" | b"this" | b"from" | b"when" | b"not" | b"are" | b"was" | b"but" | b"has"
        | b"have" | b"will" | b"which" | b"can" | b"also" | b"been" | b"should" | b"would" | b"its" | b"to" | b"of" | b"in" | b"is"
        | b"it" | b"on" | b"be" | b"as" | b"we" | b"if" | b"an" | b"or" | b"by" | b"so" | b"at" | b"do" | b"no" | b"don"
        | b"fix" | b"fixes" | b"fixed" | b"commit" | b"regression" | b"introduced" | b"since" | b"closes" | b"bug"
    );
    let root = ["ing", "ed", "es", "s", "e"].iter().find_map(|ending| lower.strip_suffix(ending.as_bytes()).filter(|root| root.len() >= 3));
    (lower.len() > 1 && !empty).then(|| hash(root.unwrap_or(lower)) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_meets_code() {
        assert!(Words::of("parseHeaders").shares_any(&Words::of_message("Fix parsing")));
        assert!(!Words::of("Thor").shares_any(&Words::of_message("Fix it\n\nSigned-off-by: A U Thor")));
    }
}
