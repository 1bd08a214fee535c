//! Unified diffs: reading them, and applying them to text.

mod apply;
mod parse;
mod patch;
mod saved;

pub use apply::apply;
pub use parse::parse;
pub use patch::{FilePatch, NameChange};
pub use saved::as_written;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::lines::Text;

    /// Returns the line and the cause of the error that the patch gives.
    fn fault_of(patch: &[u8]) -> (usize, String) {
        let error = parse(patch).unwrap_err();
        (error.line, error.cause)
    }

    fn applied(text: &str, hunks: &str) -> Result<String, usize> {
        let files = parse(format!("--- a/f\n+++ b/f\n{hunks}").as_bytes()).unwrap();
        apply(&Text::new(text.into()), &files[0].hunks).map(|bytes| String::from_utf8(bytes).unwrap())
    }

    #[test]
    fn hunks_move_to_where_they_fit() {
        assert_eq!(applied("x\ny\na\n\nb\n", "@@ -1,3 +1,3 @@\r\n a\r\n\r\n-b\r\n+c\r\n").unwrap(), "x\ny\na\n\nc\n");
        assert_eq!(applied("a\nb\n", "@@ -1,0 +2 @@\n+c\n").unwrap(), "a\nc\nb\n");
        assert_eq!(
            applied("-- a\nb", "@@ -1,2 +1,2 @@\n--- a\n-b\n\\ No newline\n+++ a\n+c\n\\ No newline\n").unwrap(),
            "++ a\nc"
        );
        assert_eq!(applied("a\n", "@@ -1 +1 @@\n-b\n+c\n"), Err(3));
    }

    #[test]
    fn damage_is_reported_with_its_line() {
        let fault = |hunks: &str| fault_of(format!("--- a\n+++ b\n{hunks}").as_bytes());
        for hunks in ["@@ -1,2 +1,2 @@\n a\n", "@@ -1,2 +1 @@\n+a\n+b\n", "@@ -x +1 @@\n"] {
            assert!(matches!(fault(hunks), (3, cause) if cause.starts_with("a corrupt hunk")), "{hunks}");
        }
        for (rest, line) in [("+c\n", 6), ("-c\n@@ -5 +4,0 @@\n-e\n", 6), (" c\n\n--- d\n e\n", 8)] {
            let cause = "the hunk at line 3 has more lines than its header counts".to_owned();
            assert_eq!(fault(&format!("@@ -1 +1 @@\n-a\n+b\n{rest}")), (line, cause));
        }
        assert_eq!(fault_of(b"@@ -1 +1 @@\n"), (1, "a hunk comes before any file name".into()));
    }

    #[test]
    fn what_may_follow_a_hunk() {
        for rest in ["-- \n2.47.3\n", " c\n", "\ncommit 1234abc\n", "--- a/g\n+++ b/g\n", "```\n- a note\n"] {
            assert_eq!(applied("a", &format!("@@ -1 +1 @@\n-a\n\\ Kein Zeilenumbruch\n+b\n{rest}")).unwrap(), "b\n");
        }
    }
}
