//! Tests that `--run` calls a commit proved only when it is, however the test misbehaves.

use serde_json::{Value, json};

use crate::sandbox::{METER, Sandbox, column, strings};

/// This command fails, and prints nothing, at exactly the commits that have the meter's bug.
const IN_BOUNDS: &str = "! grep -q 'index <= count' src/meter.c";

fn notes(repo: &Sandbox, count: usize) {
    for _ in 0..count {
        repo.commit("Note", &[("notes", &repo.clock.get().to_string())]);
    }
}

fn break_meter(repo: &Sandbox) -> String {
    repo.edit("Count from one", "src/meter.c", "index < count", "index <= count")
}

fn fix_meter(repo: &Sandbox) -> String {
    repo.edit("Stop", "src/meter.c", "index <= count", "index != count")
}

/// Returns a history that ends with a fix, and its culprit. The file `new` arrives with the culprit.
fn fixed_history() -> (Sandbox, String) {
    let repo = Sandbox::new();
    repo.commit("Start", &[("src/meter.c", METER)]);
    notes(&repo, 3);
    repo.write("new", "");
    let culprit = break_meter(&repo);
    notes(&repo, 3);
    fix_meter(&repo);
    (repo, culprit)
}

#[track_caller]
fn assert_ends(record: &Value, outcome: &str, verdict: &str) {
    assert_eq!((&record["proof"]["outcome"], &record["verdict"]), (&json!(outcome), &json!([verdict])), "{record:#}");
}

fn has_run(record: &Value, field: &str, value: &str) -> bool {
    record["proof"]["runs"].as_array().unwrap().iter().any(|run| run[field] == value)
}

/// Returns the start of a command that counts its own runs in `$n`, from 1.
fn counting(name: &str) -> String {
    format!("echo >>~/{name}; n=$(wc -l <~/{name})")
}

#[test]
fn another_failure_is_not_the_bug_unless_the_user_says_so() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("src/meter.c", METER)]);
    let crash = repo.commit("Look it up", &[("crash", "")]);
    let culprit = break_meter(&repo);
    fix_meter(&repo);
    let test = format!(
        "grep -q '!= count' src/meter.c && exit; {IN_BOUNDS} || {{ echo \"IndexError: at 0x$$\"; exit 1; }}
         ! test -e crash || {{ echo 'KeyError: 1'; exit 1; }}"
    );
    let record = repo.json(&["--run", &test]);
    assert_ends(&record, "one-of", &culprit);
    assert!(has_run(&record, "set_aside", "other-failure") && record["proof"]["signature"] == "IndexError: at _");
    assert_ends(&repo.json(&["--run", &test, "--fails-with", "Error"]), "proved", &crash);
}

#[test]
fn a_message_that_changes_with_every_run_is_left_out_of_the_signature() {
    let (repo, culprit) = fixed_history();
    let test = format!("{}; {IN_BOUNDS} || {{ echo \"ValueError: drew $n\"; exit 1; }}", counting("runs"));
    let record = repo.json(&["--run", &test]);
    assert_ends(&record, "proved", &culprit);
    assert_eq!(record["proof"]["signature"], "ValueError");
}

#[test]
fn a_run_without_the_test_is_no_pass() {
    let (repo, culprit) = fixed_history();
    for without_the_test in [
        r"test result: ok. 0 passed; 0 failed; 0 ignored",
        r"test other ... ok\ntest result: ok. 1 passed; 0 failed; 0 ignored",
        r"test result: ok. 1 passed; 0 failed; 1 ignored",
    ] {
        let test = format!(
            r"test -e new || {{ printf '{without_the_test}\n'; exit; }}; {IN_BOUNDS} || {{ echo 'test a ... FAILED'; exit 1; }}
              printf 'test a ... ok\ntest other ... ok\ntest result: ok. 2 passed; 0 failed; 0 ignored\n'"
        );
        let record = repo.json(&["--run", &test]);
        assert_ends(&record, "fails-throughout", &culprit);
        assert!(has_run(&record, "set_aside", "no-test-ran") && record["proof"]["birth"] == true, "{record}");
    }
    repo.szz(&["--run", "echo '  0 passing (1ms)'"]).fails(128, "no test ran");
}

#[test]
fn a_run_in_which_only_other_tests_fail_is_a_pass() {
    let (repo, culprit) = fixed_history();
    let with_output_before_culprit = |output: &str| {
        let test = format!(
            r"test -e new || {{ printf '{output}\n'; exit 1; }}; {IN_BOUNDS} || {{ printf 'not ok 1 - sum\n'; exit 1; }}
              printf 'ok 1 - sum\nok 2 - other\n'"
        );
        repo.json(&["--run", &test])
    };
    assert_ends(&with_output_before_culprit(r"ok 1 - sum\nnot ok 2 - other"), "proved", &culprit);
    // In the first, the test did not run. In the second, no other test accounts for the failure.
    for doubtful in ["not ok 1 - other", r"ok 1 - sum\nSegmentation fault"] {
        assert_ends(&with_output_before_culprit(doubtful), "fails-throughout", &culprit);
    }
}

#[test]
fn a_stale_build_product_is_found_out_in_a_clean_tree() {
    let (repo, culprit) = fixed_history();
    // The first failure leaves a file that fails every later run, back to where a rebuild is forced.
    let test = format!("test -e notes || rm -f stale; {IN_BOUNDS} || touch stale; ! test -e stale");
    let record = repo.json(&["--run", &test]);
    assert_ends(&record, "proved", &culprit);
    assert!(has_run(&record, "purpose", "confirm"));
}

#[test]
fn a_stray_failure_or_a_full_disk_at_any_run_proves_no_innocent_commit() {
    let (repo, culprit) = fixed_history();
    for stray in 3..=4 {
        let test = format!("{}; test $n != {stray} && {IN_BOUNDS}", counting(&format!("stray{stray}")));
        assert_ends(&repo.json(&["--run", &test]), "proved", &culprit);
    }
    let test = format!("test -e new || {{ echo 'No space left on device'; exit 1; }}; {IN_BOUNDS}");
    let record = repo.json(&["--run", &test]);
    assert_ends(&record, "fails-throughout", &culprit);
    assert!(has_run(&record, "set_aside", "full-disk"));
}

#[test]
fn a_breakage_that_was_reverted_is_not_the_culprit() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("src/meter.c", METER), ("switch", "off\n")]);
    repo.edit("Try it", "switch", "off", "on");
    break_meter(&repo);
    repo.edit("Take it back", "switch", "on", "off");
    let culprit = repo.edit("Turn it on for good", "switch", "off", "on");
    repo.write("fixed", "");
    fix_meter(&repo);
    assert_ends(&repo.json(&["--run", "test -e fixed || ! grep -q on switch"]), "proved", &culprit);
}

#[test]
fn a_flaky_test_is_repeated_until_a_pass_is_sure_or_else_proves_nothing() {
    let (repo, culprit) = fixed_history();
    let one_in_three = format!("{}; {IN_BOUNDS} || test $((n % 3)) != 2", counting("often"));
    let record = repo.json(&["--run", &one_in_three]);
    assert_ends(&record, "proved", &culprit);
    assert!(record["proof"]["runs_for_a_pass"].as_u64().unwrap() >= 8, "{record}");

    let record = repo.json(&["--run", &format!("{}; test $n != 2", counting("once"))]);
    assert_ends(&record, "unreliable", &culprit);
    assert!(strings(&record["warnings"])[0].contains("0 of 32 runs, too few to be 95% sure"), "{record}");

    let record = repo.json(&["--run", &format!("{}; test $((n % 3)) != 2", counting("anywhere"))]);
    assert_ends(&record, "unreliable", &culprit);
}

#[test]
fn a_test_that_shows_the_bug_every_other_time_proves_no_innocent_commit() {
    for later_commits in 1..=3 {
        let repo = Sandbox::new();
        repo.commit("Start", &[("src/meter.c", METER)]);
        let culprit = break_meter(&repo);
        notes(&repo, later_commits);
        fix_meter(&repo);
        let test = format!("{}; {IN_BOUNDS} || test $((n % 2)) = 1", counting("runs"));
        assert_ends(&repo.json(&["--run", &test]), "proved", &culprit);
    }
}

#[test]
fn a_test_that_fails_back_to_the_first_commit_does_not_blame_it() {
    let (repo, culprit) = fixed_history();
    let record = repo.json(&["--run", "grep -q 'index != count' src/meter.c"]);
    assert_ends(&record, "fails-throughout", &culprit);
    assert_eq!((&record["candidates"][0]["confidence"], &record["proof"]["birth"]), (&json!("low"), &json!(false)));
    assert!(strings(&record["warnings"])[0].contains("also fails without"), "{record}");
}

#[test]
fn a_hang_needs_no_timeout_from_the_user() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    let record = repo.json(&["--run", &format!("{IN_BOUNDS} || sleep 6000")]);
    assert_ends(&record, "proved", &culprit);
    assert!(strings(&record["warnings"])[0].contains("taken for a hang"), "{record}");
}

#[test]
fn a_newer_good_commit_leads_to_the_fix_even_on_a_branch() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("src/meter.c", METER)]);
    repo.git(&["checkout", "-qb", "early"]);
    repo.commit("Never had the bug", &[("early", "")]);
    repo.git(&["checkout", "-q", "main"]);
    break_meter(&repo);
    repo.git(&["checkout", "-qb", "side"]);
    let fix = fix_meter(&repo);
    repo.commit("Tidy", &[("side", "")]);
    repo.git(&["checkout", "-q", "main"]);
    notes(&repo, 2);
    let buggy = repo.head();
    repo.step(&["merge", "-q", "--no-edit", "early"]);
    repo.step(&["merge", "-q", "--no-edit", "side"]);
    notes(&repo, 2);

    let arguments = ["--run", IN_BOUNDS, "--good", "HEAD", &buggy];
    let record = repo.json(&arguments);
    assert_eq!((&record["proof"]["outcome"], &record["proof"]["commits"]), (&json!("fixed"), &json!([fix])));
    assert_eq!(record["verdict"], json!([]));
    assert!(column(&record["proof"]["runs"], "purpose").contains(&"confirm".to_owned()));
    assert!(repo.szz(&arguments).ok().contains(&format!("Fixed by:    {} Stop", &fix[..7])));
}

#[test]
fn an_import_that_has_failed_is_not_tried_again() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("src/meter.c", METER), ("src/setup.js", "const rates = require('tax/rates');\n")]);
    notes(&repo, 10);
    break_meter(&repo);
    notes(&repo, 10);
    repo.edit("Follow the package", "src/setup.js", "tax/rates", "tax/lib/rates");
    notes(&repo, 3);
    fix_meter(&repo);
    let untestable_runs = |complaint: &str| {
        let test = format!("grep -q tax/lib src/setup.js || {{ echo \"{complaint}\"; exit 125; }}; {IN_BOUNDS}");
        let record = repo.json(&["--run", &test]);
        assert_eq!(record["proof"]["outcome"], "fails-throughout", "{record:#}");
        column(&record["proof"]["runs"], "result").iter().filter(|result| *result == "untestable").count()
    };
    assert_eq!(untestable_runs("Error: Cannot find module 'tax/rates'"), 1);
    assert!(untestable_runs("It does not build") > 3);
}
