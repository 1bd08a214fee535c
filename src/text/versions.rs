//! Puts releases in order by their names alone.

use super::message::pattern;

/// The key by which the names of releases sort. Its fields are compared in the order in which they are declared.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VersionKey {
    /// The text before the numbers, such as `log4j-`, in lower case. A bare `v` counts as no prefix.
    pub prefix: String,
    /// The numbers have no zeros at their end, so that 2.0.0 equals 2.0.
    numbers: Vec<u64>,
    suffix: Vec<SuffixPart>,
}

impl VersionKey {
    /// Tells whether the version comes before the release of its numbers, as `2.0-rc1` does.
    pub fn is_pre_release(&self) -> bool {
        self.suffix.first().is_some_and(|part| *part < SuffixPart::End)
    }

    /// Tells whether anything follows the numbers but a word such as `Final`.
    pub fn has_suffix(&self) -> bool {
        self.suffix.first().is_some_and(|part| *part != SuffixPart::End)
    }
}

/// The name of a tag, in two parts. `log4j-v2.0` has the prefix `log4j-` and the version `2.0`.
pub struct TagName<'a> {
    pub prefix: &'a str,
    /// This is empty for a name without a digit.
    pub version: &'a str,
}

/// Splits a name before the first number that starts a word or, failing that, before its first digit.
pub fn split_tag(name: &str) -> TagName<'_> {
    let after_separator = pattern!(r"(?:^|[-_/@ ])[vV]?([0-9])").captures(name).and_then(|found| found.get(1));
    let first_digit = || name.find(|character: char| character.is_ascii_digit());
    let (prefix, version) =
        name.split_at(after_separator.map(|digit| digit.start()).or_else(first_digit).unwrap_or(name.len()));
    TagName { prefix: prefix.strip_suffix(['v', 'V']).unwrap_or(prefix), version }
}

/// One part of the text after a version's numbers, such as the `rc` and the `1` of `2.0-rc.1`. The variants are declared
/// in the order in which they sort.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum SuffixPart {
    /// A tilde sorts before anything else, as in Debian's versions.
    Tilde,
    Development,
    Alpha,
    Beta,
    Milestone,
    Preview,
    ReleaseCandidate,
    /// This ends every suffix, so the plain release sorts after the pre-releases above and before the patches below.
    End,
    Word(String),
    Number(u64),
}

/// Returns the key that sorts a name by its prefix, then by its numbers, and with pre-releases before their release.
pub fn sort_key(name: &str) -> VersionKey {
    let name = name.to_lowercase();
    let Some(dotted) = pattern!(r"[0-9]+(?:[._-][0-9]+)*").find(&name) else {
        return VersionKey { prefix: name, numbers: Vec::new(), suffix: Vec::new() };
    };
    let prefix = match &name[..dotted.start()] {
        "v" => "",
        prefix => prefix,
    };
    let mut numbers: Vec<u64> = dotted.as_str().split(['.', '_', '-']).map(parse_number).collect();
    while numbers.last() == Some(&0) {
        numbers.pop();
    }
    VersionKey { prefix: prefix.to_owned(), numbers, suffix: parse_suffix(&name[dotted.end()..]) }
}

fn parse_suffix(suffix: &str) -> Vec<SuffixPart> {
    let mut parts = Vec::new();
    for word in pattern!(r"[0-9]+|[a-z]+|[+~]").find_iter(suffix) {
        let number_follows = starts_with_digit(suffix[word.end()..].trim_start_matches('.'));
        parts.push(match word.as_str() {
            // These words only say that this is the plain release.
            "final" | "ga" | "release" | "stable" => continue,
            "~" => SuffixPart::Tilde,
            "dev" | "devel" | "snapshot" | "nightly" | "canary" | "next" | "test" => SuffixPart::Development,
            "alpha" | "ea" => SuffixPart::Alpha,
            "beta" => SuffixPart::Beta,
            "milestone" => SuffixPart::Milestone,
            "pre" | "preview" | "prerelease" => SuffixPart::Preview,
            "rc" | "cr" | "candidate" => SuffixPart::ReleaseCandidate,
            // A letter marks a pre-release only before a number. Alone it follows its release, as in OpenSSL's 1.0.2a.
            "a" if number_follows => SuffixPart::Alpha,
            "b" if number_follows => SuffixPart::Beta,
            "m" if number_follows => SuffixPart::Milestone,
            "c" if number_follows => SuffixPart::ReleaseCandidate,
            digits if starts_with_digit(digits) => SuffixPart::Number(parse_number(digits)),
            other => SuffixPart::Word(other.to_owned()),
        });
    }
    parts.push(SuffixPart::End);
    parts
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|character: char| character.is_ascii_digit())
}

/// Parses digits. A number that is too large sorts last.
fn parse_number(digits: &str) -> u64 {
    digits.parse().unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pre_releases_come_before_their_release_and_patches_after() {
        for names in [
            "2.7.1 3.0b1 3.0.0 3.0.1 3.1b1 3.1.0",
            "1.9 2.0.0.dev1 2.0.0a1 2.0.0a2 2.0.0b1 2.0.0rc1 2.0.0 2.0.0.post1 2.0.1",
            "v1.0.0-alpha v1.0.0-alpha.1 v1.0.0-beta.2 v1.0.0-beta.11 v1.0.0-rc.1 v1.0.0 v1.0.0+7 1.1 v1.10",
            "n-4.0.0.Alpha8 n-4.0.0.Beta1 n-4.0.0.M2 n-4.0.0.CR1 n-4.0.0.Final n-4.0.0.SP1 n-4.0.1.Final",
            "S_1_1_0-pre6 S_1_1_0 S_1_1_0a S_1_1_0b S_1_1_1",
            "go1.21beta1 go1.21rc2 go1.21.0 go1.21.1",
            "v2.0.0-SNAPSHOT v2.0.0-preview.3 v2.0.0-RC9 v2.0.0-RC10 v2.0",
            "log4j-2.0-beta9 log4j-2.0 log4j-2.0.1 log4j-2.1",
        ] {
            let mut sorted: Vec<&str> = names.split(' ').rev().collect();
            sorted.sort_by_key(|name| sort_key(name));
            assert_eq!(sorted.join(" "), names);
        }
    }
}
