//! `--check`.

use crate::sandbox::{Sandbox, column};

#[test]
fn a_wrong_trailer_fails_a_doubtful_one_warns_and_the_right_line_is_offered() {
    let repo = Sandbox::new();
    let [first, culprit, _] = repo.simple_bug();
    let stranger = repo.git(&["commit-tree", "-m", "Elsewhere", "HEAD^{tree}"]);
    let right = format!("Fixes: {} (\"Count from one\")", &culprit[..12]);
    for (trailer, status, kinds) in [
        (right.clone(), 0, vec![]),
        (right.replace("from one", "from\n one") + "\nFixes: #12", 0, vec![]),
        (right.replace("one", "two"), 1, vec!["wrong-subject"]),
        (right.replace("\")", ""), 1, vec!["malformed"]),
        (right.replace(':', ""), 1, vec!["malformed"]),
        ("Fixes: the loop".into(), 1, vec!["malformed"]),
        (format!("Fixes: {stranger}"), 1, vec!["no-ancestor"]),
        (right.replace(&culprit[..12], "0123456789ab"), 1, vec!["no-ancestor"]),
        (format!("Fixes: {culprit}"), 0, vec!["no-subject"]),
        (format!("Fixes: {} (\"Add the meter\")", &first[..12]), 0, vec!["points-elsewhere"]),
        ("Fixes: #12".into(), 0, vec!["no-trailer"]),
    ] {
        repo.step(&["commit", "--amend", "-qm", &format!("fix: stop before the end\n\n{trailer}")]);
        let run = repo.szz(&["--check", "--format=json", "HEAD^.."]);
        let remarks = &run.records()[0]["check"];
        assert_eq!(
            (run.status, column(remarks, "kind")),
            (status, kinds.iter().map(ToString::to_string).collect()),
            "{trailer}"
        );
        assert!(column(remarks, "suggested").iter().all(|line| *line == right), "{run:?}");
    }
    let run = repo.szz(&["--check", &format!("{first}..")]);
    assert!(run.stdout.ends_with(&format!("    Suggested:   {right}\n")), "{run:?}");
    assert_eq!(run.stderr, "2 commits checked: 0 errors, 1 warning\n");
}

#[test]
fn a_shallow_clone_condemns_no_trailer() {
    let repo = Sandbox::new();
    let [first, ..] = repo.simple_bug();
    repo.edit(&format!("Mend\n\nFixes: {first} (\"Add the meter\")"), "src/meter.c", "sum = 0", "sum = 1");
    assert_eq!(repo.szz(&["--check"]).ok(), "");
    repo.cloned(&["--depth=2"]).szz(&["--check"]).fails(128, "shallow clone lacks history");
}
