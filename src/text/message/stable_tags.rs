//! Reads what the `Cc: stable` lines of a message ask of stable branches, in the forms that Linux's rules give.

use super::lazy_regex::pattern;

/// Returns the hashes that lines such as `Cc: <stable@…> # 3.3.x: a1f84a3: sched: Check for idle` name as commits to
/// pick first.
pub fn stable_prerequisites(message: &str) -> Vec<&str> {
    let remark = pattern!(r#"(?im)^cc:[ \t]*(?:[^#\n]*[ <,"])?(?:[a-z]+-)?stable\b[^#\n]*#(.*)$"#);
    // The hash starts the remark, or follows a version or a word that asks for it. In other prose it may be a culprit.
    let prerequisite = pattern!(
        r"(?i)(?:^|[0-9x+][ \t]*:|^[ \t]*v?[0-9]+\.[0-9.x]+\+?|\b(?:needs|requires|depends on|after|prerequisites?|dependency|dep):?)[ \t]*(?:commit[ \t]+)?\b([0-9a-f]{7,64})\b"
    );
    let mut hashes = Vec::new();
    for line in remark.captures_iter(message) {
        let (_, [text]) = line.extract();
        hashes.extend(prerequisite.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str())));
    }
    hashes
}

/// Returns the reason, which may be empty, when a line such as `Cc: <stable+noautosel@kernel.org> # reason` asks that
/// no tool choose the commit for a stable branch.
pub fn refusal_of_backports(message: &str) -> Option<&str> {
    let line = pattern!(r"(?im)^cc:[^#\n]*\bstable\+noautosel\b[^#\n]*(?:#(.*))?$").captures(message)?;
    Some(line.get(1).map_or("", |reason| reason.as_str().trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prerequisites_in_their_many_spellings() {
        for line in [
            "Cc: <stable@vger.kernel.org> # 3.3.x: a1f84a3: sched: Check for idle",
            "CC: stable@vger.kernel.org # a1f84a3: sched: Undo 1234567",
            "Cc: stable@vger.kernel.org # v6.1+: a1f84a3 (\"sched: Check\")",
            "Cc: stable@vger.kernel.org # 6.1.x a1f84a3 sched: Check",
            "Cc: qemu-stable@nongnu.org # needs commit a1f84a3",
        ] {
            assert_eq!(stable_prerequisites(&format!("x\n\n{line}\n")), ["a1f84a3"], "{line}");
        }
        for line in ["Cc: stable@vger.kernel.org # 3.3.x", "Cc: stable # broken since a1f84a3", "Cc: a@b # a1f84a3"] {
            assert!(stable_prerequisites(&format!("x\n\n{line}\n")).is_empty(), "{line}");
        }
    }

    #[test]
    fn a_refusal_may_give_its_reason() {
        assert_eq!(refusal_of_backports("x\n\nCc: <stable+noautosel@kernel.org> # too risky\n"), Some("too risky"));
        assert_eq!(refusal_of_backports("x\n\nCc: stable+noautosel@kernel.org\nAcked-by: A # 1"), Some(""));
        assert_eq!(refusal_of_backports("x\n\nCc: stable@kernel.org"), None);
    }
}
