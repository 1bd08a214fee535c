//! Choosing the fixes in a range.

use crate::sandbox::{METER, Sandbox};

/// A commit that changes source for each message.
fn history(messages: &[&str]) -> Sandbox {
    let repo = Sandbox::new();
    repo.commit("Start", &[("a.c", METER)]);
    repo.git(&["tag", "v2.0"]);
    for (number, message) in messages.iter().enumerate() {
        repo.commit(message, &[("a.c", &METER.replace("sum = 0", &format!("sum = {}", number + 1)))]);
    }
    repo
}

/// Oldest first.
fn selected(repo: &Sandbox, args: &[&str]) -> Vec<String> {
    let run = repo.szz(&[&["--list", "--format=json"], args].concat());
    assert_eq!(run.status, 0, "{run:?}");
    run.records()
        .iter()
        .rev()
        .map(|record| {
            format!("{} {}", record["fix"]["subject"].as_str().unwrap(), record["fix"]["selected_by"].as_str().unwrap())
        })
        .collect()
}

#[test]
fn each_signal_selects_and_noise_does_not() {
    let repo = history(&[
        "a\n\nFixes #12",
        "b (closes #892)",
        "c BUG-567",
        "d\n\nBug: https://tracker.example/view?id=4",
        "e\n\nCVE-2020-12345",
        "f\n\nFixes: 1234abcd (\"x\")",
        "Revert \"f\"",
        "Reapply \"f\"",
        "fix(core): g",
        "Fix the sum",
        "Fix typos",
        "Add a prefix\n\nCloses #40",
    ]);
    repo.edit("Fix a remark", "a.c", "return sum;", "return sum; // all");
    repo.commit("Fix the guide", &[("docs/guide.txt", "words\n")]);
    let strong = [
        "a issue",
        "b (closes #892) issue",
        "c BUG-567 issue",
        "d issue",
        "e issue",
        "f declared",
        "Revert \"f\" revert",
        "fix(core): g prefix",
    ];
    assert_eq!(selected(&repo, &["--since", "v2.0"]), [&strong[..], &["Fix the sum keyword"]].concat());
    assert_eq!(selected(&repo, &["v2.0..", "--strict"]), strong);
    assert_eq!(selected(&repo, &["v2.0..", "--", "docs"]), [""; 0]);
    assert!(
        repo.szz(&["--since=v2.0", "--algorithm=b"])
            .stderr
            .ends_with("14 commits scanned, 9 fixes selected (1 by keyword only), 9 answered\n")
    );
}

#[test]
fn what_developers_say_outranks_the_classifier() {
    let repo = history(&[
        "feat: avoid a crash\n\nFixes #12",
        "ci(linux)!: fix the leak\n\nResolves #13",
        "MINOR: mux: avoid a crash",
        "BUG/MINOR: mux: add a new option",
        "[ie/tube] Fix extraction",
        "mux: add a new option\n\nCc: <stable@lists.example> # 6.1",
        "mux: add a new option\n\nCc: Constable Jones <unstable@lists.example>",
        "Backed out changeset 12 (bug 34) for failures",
        "revert(mux): add a new option",
        "refactor: split it\n\nFixes: 1234abcd (\"x\")",
    ]);
    let expected = [
        "BUG/MINOR: mux: add a new option prefix",
        "[ie/tube] Fix extraction prefix",
        "mux: add a new option stable",
        "Backed out changeset 12 (bug 34) for failures revert",
        "revert(mux): add a new option revert",
        "refactor: split it declared",
    ];
    assert_eq!(selected(&repo, &["v2.0.."]), expected);
}

#[test]
fn a_projects_habits_say_nothing_of_one_commit() {
    let ending = ["perf: fix a leak", "mux: tune the queue\n\nCloses #99"];
    let habitual = history(&[&["mux: add a part\n\nCloses #1"; 20][..], &ending].concat());
    assert_eq!(selected(&habitual, &["HEAD~2..HEAD~1"]), ["perf: fix a leak keyword"]);
    let typed = history(&[&["feat: add a part"; 20][..], &ending].concat());
    assert_eq!(selected(&typed, &["HEAD~2..HEAD~1"]), [""; 0]);
    let probability = |repo: &Sandbox| repo.json(&["--list", "--all-commits", "-n1"])["fix"]["probability"].as_f64();
    assert!(probability(&habitual) < probability(&typed));
}

#[test]
fn tests_documentation_and_ci_are_not_the_product() {
    let repo = history(&[]);
    repo.commit("fix: a\n\nFixes #1", &[("tests/a.c", METER), ("README.md", "words\n")]);
    repo.commit("Fix the crash\n\nFixes: 1234abcd", &[(".github/workflows/b.yml", "on: push\n")]);
    assert_eq!(selected(&repo, &["v2.0.."]), [""; 0]);
    repo.git(&["config", "szz.paths.source", ".github/"]);
    assert_eq!(selected(&repo, &["v2.0.."]), ["Fix the crash declared"]);
}

#[test]
fn releases_and_updates_are_no_fixes_whatever_they_quote() {
    let repo = history(&[]);
    let notes = "\n\n- Fix CVE-2099-0001\n- Fixes #44";
    let manifest = |version: &str| format!("{{\"dependencies\": {{\"pad\": \"{version}\"}}}}\n");
    repo.commit("Add the manifest", &[("package.json", &manifest("1.0.0")), ("a.py", "__version__ = '1.0'\n")]);
    repo.commit(&format!("Upgrade pad{notes}"), &[("package.json", &manifest("1.0.1"))]);
    repo.commit(&format!("Bump pad again{notes}"), &[("yarn.lock", "pad 1.0.2\n")]);
    repo.edit(&format!("Get ready to publish{notes}"), "a.py", "1.0", "1.1");
    repo.edit(&format!("v1.2 (#8){notes}"), "a.c", "sum = 0", "sum = 1");
    for (author, message, sum) in [
        ("renovate[bot]", "fix(deps): pad\n\nThis reverts commit 1234abcd.", "sum = 2"),
        ("coding-agent[bot]", "Update the sum\n\nFixes #45", "sum = 3"),
    ] {
        repo.write("a.c", METER.replace("sum = 0", sum));
        repo.git(&["commit", "-qam", message, &format!("--author={author} <robot@example.invalid>")]);
    }
    repo.commit("Revert \"Upgrade pad\"", &[("package.json", &manifest("1.0.0"))]);
    for args in [&["v2.0.."][..], &["v2.0..", "--strict"]] {
        assert_eq!(selected(&repo, args), ["Update the sum issue", "Revert \"Upgrade pad\" revert"]);
    }
}

#[test]
fn a_gitmoji_is_a_type() {
    let repo = history(&["🐛 Add a unit", ":ambulance: Tune it", "✨ Avoid a crash", "♻️ Fix the names", "🔧 fix: it"]);
    assert_eq!(
        selected(&repo, &["v2.0.."]),
        ["🐛 Add a unit prefix", ":ambulance: Tune it prefix", "🔧 fix: it prefix"]
    );
}

#[test]
fn a_keyword_about_housekeeping_selects_nothing() {
    let chores = ["Fix the failing tests", "fix typing", "[AB-12] Fix javadoc", "Fix mypy errors", "Minor doc fixes"];
    let repo = history(&[&chores[..], &["Bugfixes (#25)", "Fix test discovery", "Fix a crash with mypy"]].concat());
    let fixes = ["Bugfixes (#25) keyword", "Fix test discovery keyword", "Fix a crash with mypy keyword"];
    assert_eq!(selected(&repo, &["v2.0.."]), fixes);
}

#[test]
fn a_word_of_a_sweep_may_also_name_what_was_broken() {
    let fixes = ["Fix the parsing of comments", "Fix formatting of negative dates", "Fix whitespace handling"];
    let repo =
        history(&[&fixes[..], &["Fix comments", "Fix code formatting in the parser", "Whitespace fixes"]].concat());
    assert_eq!(selected(&repo, &["v2.0.."]), fixes.map(|subject| format!("{subject} keyword")));
}

#[test]
fn a_small_clean_up_is_no_fix_by_its_subject_or_by_its_diff() {
    let repo = history(&["Don't add when the list is empty", "checkstyle: Don't add when the list is empty"]);
    assert_eq!(selected(&repo, &["v2.0.."]), ["Don't add when the list is empty classifier"]);

    repo.commit("Add a meter", &[("Meter.java", "class Meter {\n    int limit = 1;\n}\n")]);
    repo.edit("Don't expose the limit", "Meter.java", "int limit", "private final int limit");
    repo.edit("Don't exceed the limit", "Meter.java", "= 1", "= 0");
    assert_eq!(selected(&repo, &["HEAD~2.."]), ["Don't exceed the limit classifier"]);
}

#[test]
fn a_feature_is_no_fix_for_closing_its_request_or_for_standing_after_brackets() {
    let repo = history(&[
        "Add an option to indent the output, fixes #12",
        "Added support for themes, closes #13, fixes #14",
        "[example] Close the connection on logout\n\nFixes #15",
        "[minor] Fix nits",
        "Add a missing check to avoid a crash, fixes #16",
        "[meter] Fix the sum",
    ]);
    repo.edit("[meter] Fix the remark on the sum", "a.c", "return sum;", "return sum; // all");
    assert_eq!(
        selected(&repo, &["v2.0.."]),
        ["Add a missing check to avoid a crash, fixes #16 issue", "[meter] Fix the sum prefix"]
    );
}

#[test]
fn a_fix_of_the_build_files_must_name_a_fault() {
    let repo = history(&[]);
    let subjects = ["Add a build", "Fix the SCM paths", "[AB-12] Fix the group", "Fix the missing module in the jar"];
    for (number, subject) in subjects.iter().enumerate() {
        repo.commit(subject, &[("pom.xml", &format!("<project>\n<name>m{number}</name>\n</project>\n"))]);
    }
    repo.commit("Revert \"[maven-release-plugin] prepare release meter-1.3\"", &[("pom.xml", "<project/>\n")]);
    assert_eq!(selected(&repo, &["v2.0.."]), ["Fix the missing module in the jar keyword"]);
}

#[test]
fn a_changelogs_entry_speaks_for_its_commit() {
    let probability = |entry: &str| {
        let repo = history(&[]);
        let log = "# Changes\n\n## Added\n- A meter\n\n## Fixed\n- The sum\n";
        repo.commit("Start a log", &[("CHANGELOG.md", log)]);
        let log = log.replace(entry, &format!("{entry}\n- Empty meters"));
        repo.commit("Empty meters", &[("CHANGELOG.md", &log), ("a.c", &METER.replace("sum = 0", "sum = 1"))]);
        repo.json(&["--list", "--all-commits", "-n1"])["fix"]["probability"].as_f64().unwrap()
    };
    assert!(probability("- The sum") > probability("- A meter") + 0.1);
}

#[test]
fn terraform_is_code() {
    let repo = history(&[]);
    repo.commit("Add the bucket", &[("main.tf", "resource \"bucket\" \"logs\" {\n  public = true\n}\n")]);
    repo.edit("Keep the logs private", "main.tf", "true", "false");
    let reason = repo.json(&["--list", "--all-commits", "-n1"])["fix"]["reason"].to_string();
    assert!(!reason.contains("changes no code"), "{reason}");
}

#[test]
fn the_option_overrules_a_bad_setting_for_strictness() {
    let repo = history(&["fix: a"]);
    repo.git(&["config", "szz.strict", "perhaps"]);
    assert_eq!(selected(&repo, &["v2.0..", "--strict"]), ["fix: a prefix"]);
    repo.szz(&["v2.0.."]).fails(128, "szz.strict");
}

/// A guard with no keyword, and a feature that closes an issue.
fn untyped() -> Sandbox {
    let repo = history(&[]);
    repo.edit("meter: guard NULL", "a.c", "return sum;", "if (!meter)\n\t\treturn 0;\n\treturn sum;");
    let feature: String =
        (0..40).map(|number| format!("int unit_{number}(void)\n{{\n\treturn {number};\n}}\n")).collect();
    repo.commit("Add support for units\n\nFixes #7", &[("units.c", &feature), ("docs/units.md", "Units\n")]);
    repo
}

#[test]
fn the_classifier_gives_a_probability_and_a_reason() {
    let repo = untyped();
    assert_eq!(selected(&repo, &["v2.0.."]), ["meter: guard NULL classifier"]);
    assert_eq!(selected(&repo, &["v2.0..", "--strict"]), [""; 0]);
    let all = repo.szz(&["--list", "--format=json", "--all-commits", "v2.0.."]).records();
    let [feature, guard] = [&all[0]["fix"], &all[1]["fix"]];
    assert_eq!(feature["selected_by"], "all");
    assert!(feature["probability"].as_f64().unwrap() < 0.2 && guard["probability"].as_f64().unwrap() > 0.7);
    assert!(guard["reason"].as_str().unwrap().contains("subject says \"guard\""), "{guard}");
    assert!(repo.szz(&["--list", "v2.0.."]).stdout.contains("meter: guard NULL [classifier "));
}

#[test]
fn the_threshold_trades_precision_for_recall() {
    let repo = untyped();
    for (threshold, count) in [("1", 0), ("0.5", 1), ("0", 2)] {
        repo.git(&["config", "szz.select.threshold", threshold]);
        assert_eq!(selected(&repo, &["v2.0.."]).len(), count, "{threshold}");
    }
    repo.git(&["config", "szz.select.threshold", "70"]);
    repo.szz(&["v2.0.."]).fails(128, "expected a probability from 0 to 1");
}

#[test]
fn a_count_and_an_author_limit_the_fixes_as_in_git_log() {
    let repo = history(&["fix: a", "fix: b", "feat: c"]);
    repo.write("a.c", "int x;\n");
    repo.git(&["commit", "-am", "fix: d", "--author=Ann (QA) <ann+git@example.invalid>"]);
    assert_eq!(selected(&repo, &["-n2"]), ["fix: b prefix", "fix: d prefix"]);
    assert_eq!(selected(&repo, &["-n1", "HEAD~1"]), ["fix: b prefix"]);
    assert_eq!(selected(&repo, &["-n0"]), [""; 0]);
    for pattern in ["ann+git@", "^Ann (QA)", "Nobody\\|A.n "] {
        assert_eq!(selected(&repo, &["--author", pattern]), ["fix: d prefix"], "{pattern}");
    }
}

#[test]
fn weights_are_fitted_to_a_projects_own_types() {
    let messages = ["fix: frobnicate it", "feat: polish it"].repeat(50);
    let repo = history(&messages);
    let file = repo.outside("weights.json", "");
    let run = repo.szz(&["eval", "--selection", "--fit", &file, "--cross-validate", "--format=json"]);
    assert_eq!((&run.records()[0]["commits"], &run.records()[0]["f1"]), (&100.into(), &1.0.into()), "{run:?}");
    repo.git(&["config", "szz.select.weights", &file]);
    repo.edit("frobnicate it", "a.c", "sum = 100", "sum = 0");
    repo.edit("polish it", "a.c", "sum = 0", "sum = 1");
    assert_eq!(selected(&repo, &["HEAD~2.."]), ["frobnicate it classifier"]);
}

#[test]
fn patterns_are_settings() {
    let repo = history(&["Repair it", "Fix it"]);
    repo.write(".git-szz.toml", "version = 1\nselect.keyword = ['', '(?i)repair']\n");
    assert_eq!(selected(&repo, &["v2.0.."]), ["Repair it keyword"]);
    repo.git(&["config", "szz.select.prefix", "("]);
    repo.szz(&["v2.0.."]).fails(128, "bad config value '(' for 'szz.select.prefix' in file '.git/config'");
}

#[test]
fn since_takes_a_revision_then_a_clear_date_and_nothing_else() {
    let repo = history(&["fix: a", "fix: b", "fix: c"]);
    assert_eq!(selected(&repo, &["--since=2020-01-04", "--until=2020-01-04"]), ["fix: b prefix"]);
    assert_eq!(selected(&repo, &["--since=v2.0", "--until=HEAD~2"]), ["fix: a prefix"]);
    assert_eq!(selected(&repo, &["--since", "100 years ago", "HEAD~2"]), ["fix: a prefix"]);
    repo.git(&["tag", "2020-01-04", "HEAD~1"]);
    assert_eq!(selected(&repo, &["--since=2020-01-04"]), ["fix: c prefix"]);
    for text in ["v3.0", "3.0", "01/02/2020", "last release"] {
        repo.szz(&["--since", text]).fails(128, "is neither a revision nor a clear date");
    }
}

#[test]
fn order_and_membership_come_from_ancestry_when_dates_run_backwards() {
    let repo = history(&["fix: a"]);
    repo.wait(-400);
    repo.edit("fix: b", "a.c", "sum = 1", "sum = 2");
    repo.wait(800);
    repo.edit("fix: c", "a.c", "sum = 2", "sum = 3");
    assert_eq!(selected(&repo, &["v2.0.."]), ["fix: a prefix", "fix: b prefix", "fix: c prefix"]);
    assert_eq!(selected(&repo, &["--since=2020-01-01"]), ["fix: a prefix", "fix: c prefix"]);
}

#[test]
fn a_tracker_says_what_is_a_bug_and_when_it_was_reported() {
    let repo = history(&["a\n\nCloses #1", "b\n\nFixes #2", "c\n\nFixes #3"]);
    let issue = |number, label| {
        format!(r#"{{"number":{number},"createdAt":"2020-01-02T13:00:00Z","labels":[{{"name":"{label}"}}]}}"#)
    };
    let issues = repo.outside(
        "issues.json",
        format!("[{},{},{}]", issue(1, "bug"), issue(2, "enhancement"), issue(3, "networking")),
    );
    assert_eq!(selected(&repo, &["v2.0..", "--issues", &issues]), ["a issue", "c issue"]);
    let record = repo.json(&["--issues", &issues]);
    assert_eq!(record["fix"]["reported"], "2020-01-02T13:00:00Z");
    assert_eq!(record["verdict"][0], repo.git(&["rev-parse", "v2.0"]));
    repo.szz(&["--issues", &repo.outside("bad.csv", "Issue key,Created\nAB-1,soon\n")])
        .fails(128, "bad.csv:2: bad date 'soon'");
}
