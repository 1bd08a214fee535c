//! A commit that may be no fix is not reported as if it were one.

use crate::sandbox::{METER, Sandbox};

/// Returns a repository with two releases, tagged `v1.0` and `v1.1`.
fn released() -> Sandbox {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("a.c", METER), ("version.h", "#define VERSION \"0.9\"\n")]);
    for (old, new) in [("0.9", "1.0"), ("1.0", "1.1")] {
        repo.edit(&format!("Release {new}"), "version.h", old, new);
        repo.git(&["tag", &format!("v{new}")]);
    }
    repo
}

fn doubt(repo: &Sandbox, args: &[&str]) -> Option<String> {
    repo.json(args)["fix"]["doubt"]["reason"].as_str().map(str::to_owned)
}

#[test]
fn every_output_says_that_a_release_is_no_fix() {
    let repo = released();
    let sentence = "this does not look like a fix: it is a release";
    let report = repo.szz(&["v1.1"]).ok();
    assert!(report.starts_with(sentence) && report.contains("git szz --since v1.0 "), "{report}");
    let markdown = repo.szz(&["--format=markdown", "v1.1"]).ok();
    assert!(markdown.contains(sentence) && markdown.contains("`git szz --since v1.0 "), "{markdown}");
    let line = repo.szz(&["--oneline", "v1.1"]);
    assert!(line.stderr.contains(sentence) && line.stderr.contains("--since"), "{line:?}");
    let trailer = repo.szz(&["--trailer", "v1.1"]);
    assert!(trailer.status == 0 && trailer.stdout.is_empty() && trailer.stderr.contains(sentence), "{trailer:?}");

    let record = repo.json(&["v1.1"]);
    assert_eq!((&record["fix"]["doubt"]["kind"], &record["status"]), (&"not-a-fix".into(), &"found".into()));
    assert_eq!(record["verdict"][0], repo.git(&["rev-parse", "v1.0"]));
    assert_eq!(doubt(&repo, &["--algorithm=b", "v1.1"]), None);
    assert_eq!(doubt(&repo, &["--assume=v1.0", "v1.1"]), None);
}

#[test]
fn a_named_commit_is_questioned_only_when_it_is_plainly_something_else() {
    let repo = released();
    repo.commit("Start the rest", &[("README.md", "one\n"), ("tests/a.c", "int one;\n"), ("go.mod", "one v1.0.0\n")]);
    for (message, path, from, wanted) in [
        ("Bump the one", "go.mod", "one", Some("it only updates versions or dependencies")),
        ("Update the one to fix a crash", "go.mod", "one", None),
        ("Reword it", "README.md", "one", Some("it changes only documentation")),
        ("Correct the guide", "README.md", "one", None),
        ("Add a case", "tests/a.c", "one", Some("it only adds to tests or CI, or updates them")),
        ("Wait for the server", "tests/a.c", "one", None),
        ("feat: count from two", "a.c", "count", Some("its type is not a fix")),
        ("chore: plug a leak", "a.c", "count", None),
        ("Count from two", "a.c", "count", None),
        ("wip", "a.c", "count", None),
    ] {
        repo.edit(message, path, from, "two");
        assert_eq!(doubt(&repo, &[]).as_deref(), wanted, "{message}");
        repo.git(&["reset", "-q", "--hard", "HEAD^"]);
    }
}

#[test]
fn a_large_feature_is_no_fix_even_as_a_merge() {
    let repo = released();
    let units: String =
        (0..40).map(|number| format!("int unit_{number}(void)\n{{\n\treturn {number};\n}}\n")).collect();
    repo.git(&["checkout", "-qb", "units"]);
    let meter = METER.replace("sum = 0", "sum = unit_0()");
    repo.commit("Add support for units", &[("units.c", &units), ("docs/units.md", "Units\n"), ("a.c", &meter)]);
    let wanted = Some("its message and its diff read like new work or tidying");
    assert_eq!(doubt(&repo, &[]).as_deref(), wanted);
    repo.git(&["checkout", "-q", "main"]);
    repo.step(&["merge", "--no-ff", "units", "-m", "Merge pull request #3 from a/units\n\nAdd support for units"]);
    assert_eq!(doubt(&repo, &[]).as_deref(), wanted);
    repo.git(&["commit", "-q", "--amend", "-m", "Merge branch 'add-units'"]);
    assert_eq!(doubt(&repo, &[]), None);
}

#[test]
fn a_staged_change_gets_no_trailer_once_its_message_calls_it_a_feature() {
    let repo = Sandbox::new();
    repo.simple_bug();
    repo.git(&["reset", "-q", "--soft", "HEAD^"]);
    let trailer = |message: &str| repo.szz(&["--staged", "--trailer", "--message", message]).stdout;
    assert!(trailer("").starts_with("Fixes: ") && trailer("Stop before the end").starts_with("Fixes: "));
    assert_eq!(trailer("feat: stop sooner"), "");

    repo.commit("Add the manifest", &[("Cargo.toml", "[package]\nversion = \"1.0.0\"\n")]);
    repo.write("Cargo.toml", "[package]\nversion = \"1.1.0\"\n");
    repo.git(&["add", "Cargo.toml"]);
    assert_eq!(doubt(&repo, &["--staged"]).as_deref(), Some("it changes no code but the project's version"));
}

#[test]
fn a_doubtful_fix_in_a_range_is_never_plainly_high() {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("a.c", METER)]);
    repo.edit("Count from one", "a.c", "index < count", "index <= count");
    repo.edit("Tune the loop", "a.c", "index <= count", "index != count");
    repo.git(&["config", "szz.select.threshold", "0"]);
    for option in ["--oneline", "--no-oneline", "--format=markdown"] {
        let report = repo.szz(&[option, "HEAD^.."]).stdout;
        assert!(report.contains("%), if this is a fix"), "{report}");
    }
    let scanned = repo.json(&["HEAD^.."]);
    assert_eq!(scanned["fix"]["doubt"]["kind"], "uncertain");
    assert_eq!(scanned["candidates"], repo.json(&[])["candidates"]);
    repo.git(&["commit", "-q", "--amend", "-m", "fix: tune the loop"]);
    assert!(!repo.szz(&["--oneline", "HEAD^.."]).stdout.contains("if this is a fix"));
}

#[test]
fn a_bad_pattern_for_selection_costs_a_named_fix_only_a_warning() {
    let repo = released();
    repo.edit("Count from two", "a.c", "count", "two");
    repo.git(&["config", "szz.select.prefix", "("]);
    let run = repo.szz(&[]);
    assert!(run.status == 0 && run.stderr.contains("cannot tell whether this is a fix"), "{run:?}");
}
