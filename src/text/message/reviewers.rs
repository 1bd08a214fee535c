//! Finds the people whom a message credits with reviewing its commit.

/// Returns the reviewers as the message spells them: each is a name with its address, or an account.
pub fn reviewers(message: &str) -> Vec<&str> {
    let mut people: Vec<&str> = Vec::new();
    // Merge bots such as bors end the subject with `, r=ann,bo`.
    if let Some((_, accounts)) = message.lines().next().and_then(|subject| subject.rsplit_once(", r=")) {
        people.extend(accounts.split(','));
    }
    for (key, value) in message.lines().skip(1).filter_map(|line| line.split_once(':')) {
        match key.to_ascii_lowercase().as_str() {
            // With a single address, a comma is part of the name, as in `Doe, J <j@example.com>`.
            "reviewed-by" | "acked-by" | "approved-by" if value.matches('<').count() == 1 => people.push(value),
            "reviewed-by" | "acked-by" | "approved-by" | "reviewed by" | "approved by" => {
                people.extend(value.split(','))
            }
            // Without addresses, this is a list of those who were only asked.
            "reviewers" if value.contains('<') => {
                people.extend(value.split_inclusive('>').map(|person| person.trim_start_matches(',')))
            }
            "lgtms" => people.extend(value.split([' ', ','])),
            _ => {}
        }
    }
    people.into_iter().map(str::trim).filter(|person| person.contains(char::is_alphanumeric)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reviewers_by_trailer_or_account() {
        let message =
            "Merge, r=ann,bo\n\nReviewed-by: Doe, J <j@example.com>\nLGTMs: @cy @di\nSigned-off-by: Ed\n Acked-by: Flo";
        assert_eq!(reviewers(message), ["ann", "bo", "Doe, J <j@example.com>", "@cy", "@di"]);
    }
}
