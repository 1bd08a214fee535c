//! `--format=markdown`.

use crate::sandbox::{METER, Sandbox};

/// Returns a repository with a released bug and its fix, and the culprit.
fn released_bug(subject: &str) -> (Sandbox, String) {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("a b.c", METER)]);
    let culprit = repo.edit(subject, "a b.c", "index < count", "index <= count");
    repo.git(&["tag", "v1.0"]);
    repo.edit("Fix the end, as @ann asked in #3", "a b.c", "index <= count", "index != count");
    (repo, culprit)
}

#[test]
fn links_follow_the_remote_and_hold_no_secret() {
    let (repo, culprit) = released_bug("Count from one (#7)");
    assert!(!repo.szz(&["--format=markdown"]).ok().contains("]("));
    for (remote, commit, request) in [
        ("https://ann:secret@example.invalid/o/r.git", "example.invalid/o/r/commit", "example.invalid/o/r/pull"),
        ("git@gitlab.invalid:o/g/r.git", "gitlab.invalid/o/g/r/-/commit", "gitlab.invalid/o/g/r/-/merge_requests"),
        ("ssh://ann@gitea.invalid:2222/o/r", "gitea.invalid/o/r/commit", "gitea.invalid/o/r/pulls"),
    ] {
        repo.git(&["config", "remote.origin.url", remote]);
        let page = repo.szz(&["--format=markdown"]).ok();
        assert!(page.contains(&format!("[`{culprit:.7}`](https://{commit}/{culprit})")), "{page}");
        assert!(page.contains(&format!("[pull request #7](https://{request}/7)")), "{page}");
        assert!(page.contains(&format!("/{culprit}/a%20b.c#L6)")) && !page.contains("secret"), "{page}");
    }
}

#[test]
fn the_repositorys_text_stays_text() {
    let (repo, _) = released_bug("<img src=x> ![a](//example.invalid) **@org/team** | ~label GH-4");
    let page = repo.szz(&["--format=markdown", "--color=always"]).ok();
    let outside_code: String = page.split('`').step_by(2).collect();
    for markup in ["<", "@", "](", "#3", "~", "GH-4", "|", "\x1b"] {
        assert!(!outside_code.contains(markup), "{markup} in {page}");
    }
    assert!(page.contains("`**@org/team**`"), "{page}");
}

#[test]
fn releases_are_shown_and_an_empty_range_says_so() {
    let (repo, _) = released_bug("Count from one");
    let page = repo.szz(&["--format=markdown", "--releases", "v1.0.."]).ok();
    assert!(page.contains("- **Affected:**\n  - `v1.0`\n  - high confidence ("), "{page}");
    assert!(page.contains(") in this range\n- **Fixed in:** no release yet\n"), "{page}");
    assert_eq!(repo.szz(&["--format=markdown", "HEAD.."]).ok(), "No fixes were found.\n");
}
