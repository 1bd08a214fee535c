//! Issues that a message refers to.

use super::pattern;

/// Every `#12`, `ABC-12`, CVE id and tracker link, in order. A link to a numbered issue is spelt `#12`.
pub fn issue_references(message: &str) -> Vec<String> {
    let reference = pattern!(concat!(
        r"(?:(?-u:\B)#|/issues/|show_bug\.cgi\?id=|(?-u:\b)(?:GH|gh)-)([0-9]+)(?-u:\b)",
        r"|(?-u:\b)(CVE-[0-9]{4}-[0-9]{4,}|[A-Z][A-Z0-9]+-[0-9]+)(?-u:\b)"
    ));
    let mut found: Vec<String> = Vec::new();
    for captures in reference.captures_iter(message) {
        let name = match captures.get(1) {
            Some(number) => format!("#{}", number.as_str()),
            None => captures[2].to_owned(),
        };
        let standard = ["UTF-", "SHA-", "ISO-", "RFC-", "AES-", "GPL-", "CRC-", "TLS-", "UCS-"];
        if !standard.iter().any(|prefix| name.starts_with(prefix)) && !found.contains(&name) {
            found.push(name);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_tickets_and_links() {
        let message = "BUG-567 UTF-8 (#12)\n\nCVE-2020-8177 https://example.com/o/r/issues/9 and #12, other/repo#5";
        assert_eq!(issue_references(message), ["BUG-567", "#12", "CVE-2020-8177", "#9"]);
    }
}
