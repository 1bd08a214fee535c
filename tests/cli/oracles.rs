//! Standing in for pyszz, on the lists that researchers have.

use serde_json::{Value, json};

use crate::sandbox::{METER, Sandbox, sorted};

#[test]
fn a_date_that_gives_the_answer_away_warns_and_can_be_switched_off() {
    let repo = Sandbox::new();
    let [first, culprit, fix] = repo.simple_bug();
    let list = |field: &str| {
        let entry = json!({"fix_commit_hash": fix, "bug_commit_hash": [first], field: "2020-01-02T12:01:00"});
        repo.outside("oracle.json", json!([entry]).to_string())
    };
    let file = list("best_scenario_issue_date");
    for command in [&["--format=json", "--algorithm=classic"][..], &["eval", "--format=json", "--algorithm=classic"]] {
        let run = |more: &[&str]| repo.szz(&[command, &["--input", &file], more].concat());
        let (dated, plain) = (run(&[]), run(&["--no-date-filter"]));
        assert_eq!(dated.stderr.matches("best_scenario_issue_date is applied to 1 fix").count(), 1, "{dated:?}");
        assert!(!plain.stderr.contains("best_scenario") && plain.stdout != dated.stdout, "{plain:?}");
    }
    assert_eq!(repo.verdict(&["--input", &file, "--no-date-filter"]), [culprit]);
    assert!(repo.szz(&["--input", &file, "--no-date-filter"]).stderr.contains("use --no-declared"));
    assert_eq!(repo.szz(&["--input", &list("earliest_issue_date"), "--format=json"]).stderr, "");
}

#[test]
fn only_files_with_the_given_extensions_are_traced() {
    let repo = Sandbox::new();
    let code = repo.commit("Add the meter", &[("src/a.c", METER)]);
    let script = repo.commit("Add a script", &[("b.PY", "x = 1\n")]);
    repo.commit("Change both", &[("src/a.c", &METER.replace("sum = 0", "sum = 1")), ("b.PY", "x = 2\n")]);
    let verdict = |args: &[&str]| sorted(repo.verdict(&[&["--algorithm=b"], args].concat()));
    assert_eq!(verdict(&["--extensions=py"]), [script.as_str()]);
    assert_eq!(verdict(&["--extensions=.c,*.py"]), sorted([code.clone(), script]));
    assert_eq!(verdict(&["--extensions=c,py", "--", "src"]), [code]);
}

#[test]
fn the_published_variants_trace_a_blank_line_but_no_comment() {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("a.c", METER)]);
    let blank = repo.edit("Make room", "a.c", "\treturn sum;", "\n\treturn sum;");
    repo.edit("Explain", "a.c", "\treturn sum;", "\t// all\n\treturn sum;");
    repo.commit("Take both out", &[("a.c", METER)]);
    for algorithm in ["ag", "ma", "r", "l"] {
        assert_eq!(repo.verdict(&["--algorithm", algorithm]), [blank.as_str()], "{algorithm}");
    }
}

#[test]
fn a_list_of_defects4j_is_read_under_either_header() {
    let repo = Sandbox::new();
    let [first, culprit, fix] = repo.simple_bug();
    for header in [
        "bug.id,revision.id.buggy,revision.id.fixed,report.id,report.url",
        "BugID,BuggyCommit,FixedCommit,IssueID,IssueURL",
    ] {
        let file =
            repo.outside("active-bugs.csv", format!("{header}\n7,{first},{fix},23,https://example.invalid/23\n"));
        let objects: Value = serde_json::from_str(&repo.szz(&["--input", &file, "--format=pyszz"]).ok()).unwrap();
        assert_eq!(json!([objects[0]["fix_commit_hash"], objects[0]["inducing_commit_hash"]]), json!([fix, [culprit]]));
    }
}

#[test]
fn the_published_variants_compare_a_report_with_the_committers_date() {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("a.c", METER)]);
    repo.write("a.c", METER.replace("sum = 0", "sum = 1"));
    repo.step(&["commit", "-qam", "Written long before it landed", "--date=2019-01-01T00:00:00Z"]);
    repo.edit("Start from nothing", "a.c", "sum = 1", "sum = 0");
    let answers = |date: &str| repo.verdict(&["--algorithm=b", "--reported", date]).len();
    assert_eq!((answers("2020-01-02"), answers("2020-01-03")), (0, 1));
}
