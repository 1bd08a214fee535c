//! `--check`.

use serde_json::Value;

use crate::sandbox::{Sandbox, column};

/// Gives the last commit a fix's subject and this body, and returns the remarks of `--check` on it.
fn remarks_on(repo: &Sandbox, body: &str) -> Value {
    repo.step(&["commit", "--amend", "-qm", &format!("fix: stop before the end\n\n{body}")]);
    repo.szz(&["--check", "--format=json"]).records()[0]["check"].clone()
}

#[test]
fn a_wrong_trailer_fails_a_doubtful_one_warns_and_the_right_line_is_offered() {
    let repo = Sandbox::new();
    let [first, culprit, _] = repo.simple_bug();
    repo.git(&["config", "szz.askForTrailer", "true"]);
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
    assert!(run.stdout.contains(&format!("    Suggested:   {right}\n    Confidence:  high (")), "{run:?}");
    assert!(run.stdout.ends_with("%), from the code\n"), "{run:?}");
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

#[test]
fn a_range_that_is_empty_for_want_of_a_start_fails_and_any_other_empty_one_warns() {
    let repo = Sandbox::new();
    let [_, _, fix] = repo.simple_bug();
    for range in ["..HEAD", "..", &format!("..{fix}")] {
        repo.szz(&["--check", range]).fails(128, "has no start");
    }
    repo.szz(&["--check", "main..HEAD"]).fails(0, "warning: there are no commits to check");
    repo.git(&["checkout", "-q", "HEAD^"]);
    repo.szz(&["--check", "..main"]).fails(0, "1 commit checked");
}

#[test]
fn every_hash_of_a_trailer_is_checked_even_when_it_is_folded() {
    let repo = Sandbox::new();
    let [first, culprit, _] = repo.simple_bug();
    let right = format!("{culprit:.12} (\"Count from one\")");
    for (value, kinds) in [
        (format!("\n {right}"), &[][..]),
        (format!(" {right}, {first:.12} (\"Add the meter\")"), &[]),
        (format!(" {right}, 0123456789ab (\"Nothing\")"), &["no-ancestor"]),
        (format!(" {right}\n  {first:.12} (\"Add the gauge\")"), &["wrong-subject"]),
        (format!(" #12 and 0123456789ab, {right}"), &["no-ancestor"]),
        ("\n 0123456789ab".into(), &["no-ancestor"]),
        ("\n the loop".into(), &["malformed"]),
        ("\nSigned-off-by: A".into(), &["malformed"]),
    ] {
        assert_eq!(column(&remarks_on(&repo, &format!("Fixes:{value}")), "kind"), kinds, "{value}");
    }
}

#[test]
fn a_trailer_may_quote_the_body_but_not_what_the_body_quotes() {
    let repo = Sandbox::new();
    let [_, older, _] = repo.simple_bug();
    let body = format!("meter.c:\n  Start the sum at\n  one, not zero.\n\nFixes: {older} (\"Count from one again\")");
    let culprit = repo.edit(&format!("revision 1.170\n\n{body}"), "src/meter.c", "sum = 0", "sum = 1");
    repo.edit("Mend", "src/meter.c", "sum = 1", "sum = 2");
    let kinds = |quoted: &str| column(&remarks_on(&repo, &format!("Fixes: {culprit} (\"{quoted}\")")), "kind");
    assert!(kinds("Start the sum at one, not zero").is_empty());
    for wrong in ["Start the sum at two", "the sum", "Count from one again"] {
        assert_eq!(kinds(wrong), ["wrong-subject"], "{wrong}");
    }
}

#[test]
fn a_suggestion_says_where_it_comes_from_and_never_contradicts_the_message() {
    let repo = Sandbox::new();
    let [first, culprit, _] = repo.simple_bug();
    repo.git(&["config", "szz.askForTrailer", "true"]);
    let suggestions = |body: &str| -> Vec<(String, String)> {
        let remarks = remarks_on(&repo, body);
        let suggesting = remarks.as_array().unwrap().iter().filter(|remark| remark["suggested"].is_string());
        let hash_of = |remark: &Value| remark["suggested"].as_str().unwrap().split(' ').nth(1).unwrap().to_owned();
        suggesting.map(|remark| (hash_of(remark), remark["source"].as_str().unwrap().to_owned())).collect()
    };
    let by = |id: &str, source: &str| vec![(id[..12].to_owned(), source.to_owned())];
    for (body, expected) in [
        ("It read too far.".into(), by(&culprit, "code")),
        (format!("Since {culprit:.9} it reads too far."), by(&culprit, "code")),
        (format!("Regression from {first:.9}."), by(&first, "message")),
        (format!("Since {first:.9} it reads too far."), vec![]),
        ("Regression from 0123456789ab.".into(), vec![]),
        ("This was caused by #77.".into(), vec![]),
        ("Fixes: 0123456789ab (\"Something quite different\")".into(), vec![]),
        ("Fixes: (\"Something quite different\")".into(), vec![]),
        (format!("Fixes: {first:.12} (\"Count from one\")"), by(&culprit, "code")),
        (format!("It has been wrong since {first:.9}.\n\nFixes: {first:.12} (\"Add the meter\")"), vec![]),
    ] {
        assert_eq!(suggestions(&body), expected, "{body}");
    }
    let remark = &remarks_on(&repo, "It read too far.")[0];
    assert!(remark["confidence"] == "high" && remark["probability"].as_f64().unwrap() >= 0.8, "{remark}");
}

#[test]
fn only_a_project_whose_fixes_have_trailers_is_asked_for_one() {
    let kinds_after = |with_trailer: usize, without_trailer: usize, setting: Option<&str>| {
        let repo = Sandbox::new();
        let start = repo.commit("Add notes", &[("notes.txt", "\n")]);
        for number in 0..with_trailer + without_trailer {
            let trailer = if number < with_trailer { format!("Fixes: {start}") } else { "Fixes: #1".into() };
            repo.commit(&format!("Fix the notes\n\n{trailer}"), &[("notes.txt", &number.to_string())]);
        }
        repo.simple_bug();
        if let Some(value) = setting {
            repo.git(&["config", "szz.askForTrailer", value]);
        }
        column(&remarks_on(&repo, ""), "kind")
    };
    assert_eq!(kinds_after(1, 1, None), ["no-trailer"]);
    assert!(kinds_after(0, 0, None).is_empty());
    assert!(kinds_after(1, 3, None).is_empty());
    assert!(kinds_after(1, 0, Some("false")).is_empty());
}

#[test]
fn the_search_for_later_fixes_warns_in_a_shallow_clone() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    assert!(!repo.szz(&["--fixes-of", &culprit]).stderr.contains("shallow"));
    repo.commit("Add notes", &[("notes.txt", "\n")]);
    repo.cloned(&["--depth=2"]).szz(&["--fixes-of", "HEAD^"]).fails(0, "warning: this clone is shallow");
}
