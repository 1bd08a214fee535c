//! Gives the parts of a message that stay the same when its commit is backported, so that copies can be found by them.

use super::lazy_regex::pattern;

/// Only this many letters of a title count, because hosts cut a long subject short, each copy at another place.
const TITLE_LETTERS: usize = 40;
/// A `Change-Id` with fewer digits than this is a placeholder, which unrelated commits may share.
const FEWEST_CHANGE_ID_DIGITS: usize = 8;

/// Returns the first letters and digits of a subject in lower case, without the branch labels and pull request numbers
/// that copies gain.
pub fn title_key(subject: &str) -> String {
    let title = without_labels(without_request_numbers(subject.trim()));
    title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).take(TITLE_LETTERS).collect()
}

/// Takes every `(#12)`, `(!12)` and `(backport #12)` off the end.
fn without_request_numbers(mut title: &str) -> &str {
    while let Some((rest, in_brackets)) = title.strip_suffix(')').and_then(|title| title.rsplit_once('('))
        && in_brackets.trim_start_matches("backport ").starts_with(['#', '!'])
    {
        title = rest.trim_end();
    }
    title
}

/// Takes every label off the start, unless nothing would be left.
fn without_labels(mut title: &str) -> &str {
    let label_pattern = pattern!(concat!(
        // A branch's label, as in `[release/1.1]`, `(v2.x)` or `1.1:`.
        r"(?i-u)\A(?:\[[ -\\^-~]*\]:?|\([a-z/ -]*[0-9][0-9a-z.]*\):?|v?[0-9]+\.[0-9x.]+:",
        // A word for copying, as in `BACKPORT:` or `Auto-port 4.1:`.
        r"|(?:auto-?port|back-?port|cherry[ -]?pick|upstream|fromgit|fromlist)[ -9;-~]{0,30}:) *"
    ));
    while let Some(label) = label_pattern.find(title)
        && label.end() < title.len()
    {
        title = &title[label.end()..];
    }
    title
}

/// Returns the values of the `Change-Id` trailers: Gerrit's name for a change, which every copy keeps.
pub fn change_ids(message: &str) -> impl Iterator<Item = &str> {
    message.lines().filter_map(|line| line.strip_prefix("Change-Id:")).map(str::trim).filter(|id| is_change_id(id))
}

fn is_change_id(text: &str) -> bool {
    let Some(digits) = text.strip_prefix('I') else { return false };
    digits.len() >= FEWEST_CHANGE_ID_DIGITS && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_and_numbers_are_no_part_of_a_title() {
        for copy in [
            "[1.1] net: Close the socket",
            "[release/1.1] [CVE] net: close the socket.",
            "net: Close the socket (#12) (#15)",
            "net: Close the socket (backport #12)",
            "Auto-port 4.1: net: Close the socket (#15)",
            "BACKPORT: net: Close the socket",
            "(v2.x) net: Close the socket",
        ] {
            assert_eq!(title_key(copy), title_key("net: Close the socket (#12)"), "{copy}");
        }
        assert_ne!(title_key("Revert \"Close the socket\""), title_key("Close the socket"));
    }
}
