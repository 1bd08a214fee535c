//! What stays the same in a message when its commit is backported.

use super::pattern;

/// Hosts cut a long subject short, each copy at another place.
const TITLE_LETTERS: usize = 40;

/// The first letters and digits of a subject, without the branch labels and pull request numbers that copies gain.
pub fn title_key(subject: &str) -> String {
    let mut title = subject.trim();
    while let Some((rest, number)) = title.strip_suffix(')').and_then(|title| title.rsplit_once('('))
        && number.trim_start_matches("backport ").starts_with(['#', '!'])
    {
        title = rest.trim_end();
    }
    let label = pattern!(concat!(
        r"(?i-u)\A(?:\[[ -\\^-~]*\]:?|\([a-z/ -]*[0-9][0-9a-z.]*\):?|v?[0-9]+\.[0-9x.]+:",
        r"|(?:auto-?port|back-?port|cherry[ -]?pick|upstream|fromgit|fromlist)[ -9;-~]{0,30}:) *"
    ));
    while let Some(found) = label.find(title).filter(|found| found.end() < title.len()) {
        title = &title[found.end()..];
    }
    title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).take(TITLE_LETTERS).collect()
}

/// Gerrit's name for a change, which every copy keeps.
pub fn change_ids(message: &str) -> impl Iterator<Item = &str> {
    let ids = message.lines().filter_map(|line| line.strip_prefix("Change-Id:")).map(str::trim);
    ids.filter(|id| id.len() > 8 && id.starts_with('I') && id[1..].bytes().all(|byte| byte.is_ascii_hexdigit()))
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
