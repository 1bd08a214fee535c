//! The order of releases, from their names alone.

use super::message::pattern;

/// Where a part of a suffix stands against the plain release, which is 0; then its number, then its letters.
type Piece = (i8, u64, String);

/// Names sort by what precedes their numbers, then by the numbers, with pre-releases before their release.
pub fn order(name: &str) -> (String, Vec<u64>, Vec<Piece>) {
    let name = name.to_lowercase();
    let Some(numbers) = pattern!(r"[0-9]+(?:[._-][0-9]+)*").find(&name) else { return (name, Vec::new(), Vec::new()) };
    let prefix = &name[..numbers.start()];
    let mut release: Vec<u64> = numbers.as_str().split(['.', '_', '-']).map(number).collect();
    while release.last() == Some(&0) {
        release.pop();
    }
    let suffix = &name[numbers.end()..];
    let pieces = pattern!(r"[0-9]+|[a-z]+|[+~]").find_iter(suffix).filter_map(|piece| {
        let numbered = suffix[piece.end()..].trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit());
        // A letter alone follows its release, as in OpenSSL's 1.0.2a.
        Some(match (piece.as_str(), numbered) {
            ("final" | "ga" | "release" | "stable", _) => return None,
            ("~", _) => (-7, 0, String::new()),
            ("dev" | "devel" | "snapshot" | "nightly" | "canary" | "next" | "test", _) => (-6, 0, String::new()),
            ("alpha" | "ea", _) | ("a", true) => (-5, 0, String::new()),
            ("beta", _) | ("b", true) => (-4, 0, String::new()),
            ("milestone", _) | ("m", true) => (-3, 0, String::new()),
            ("pre" | "preview" | "prerelease", _) => (-2, 0, String::new()),
            ("rc" | "cr" | "candidate", _) | ("c", true) => (-1, 0, String::new()),
            (digits, _) if digits.starts_with(|c: char| c.is_ascii_digit()) => (2, number(digits), String::new()),
            (word, _) => (1, 0, word.to_owned()),
        })
    });
    let pieces = pieces.chain([Piece::default()]).collect();
    (if prefix == "v" { "" } else { prefix }.to_owned(), release, pieces)
}

fn number(digits: &str) -> u64 {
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
            sorted.sort_by_key(|name| order(name));
            assert_eq!(sorted.join(" "), names);
        }
    }
}
