//! Every mode agrees about what is a copy of a commit.
//!
//! Each test has an *original* with a bug on `main`, and on `stable` either a copy of it or a look-alike. Each branch
//! then gets a fix whose trailer names the original.

use serde_json::Value;

use crate::sandbox::{METER, Run, Sandbox, column, strings};

const SUBJECT: &str = "Count the values from one";
const OTHER_SUBJECT: &str = "Take the vendor's loop";
const CHANGE_ID: &str = "Change-Id: I0123456789abcdef0123456789abcdef01234567";
const FILE: &str = "meter.c";
const SOUND: &str = "index < count";
const BUGGY: &str = "index <= count";
/// The bug as a branch might write it, so that the patch alone does not give a copy away.
const ADAPTED: &str = "index < count + 1";
const OTHER_AUTHOR: &str = "--author=Other <other@example.invalid>";

/// The two branches, up to the point where `stable` takes its copy.
struct Project {
    repo: Sandbox,
    original: String,
}

impl Project {
    /// Leaves `stable` checked out.
    fn new() -> Self {
        let repo = Sandbox::new();
        repo.commit("Add the meter", &[(FILE, METER)]);
        repo.git(&["tag", "v1.0"]);
        repo.git(&["branch", "stable"]);
        let original = repo.edit(&format!("{SUBJECT}\n\n{CHANGE_ID}"), FILE, SOUND, BUGGY);
        repo.git(&["checkout", "-q", "stable"]);
        repo.commit("Add notes", &[("NOTES", "A meter\n")]);
        Self { repo, original }
    }

    /// Commits a replacement of text, with an author and a date of its own unless the options say otherwise.
    fn commit(&self, message: &str, from: &str, to: &str, options: &[&str]) -> String {
        self.repo.write(FILE, self.repo.read(FILE).replace(from, to));
        self.repo.step(&[&["commit", "-qam", message, OTHER_AUTHOR], options].concat())
    }

    /// Commits the bug in other words than the original's, so that only the message can show it to be a copy.
    fn adapt(&self, message: &str) -> String {
        self.commit(message, SOUND, ADAPTED, &[])
    }

    fn trailer(&self) -> String {
        format!("Fixes: {:.12} (\"{SUBJECT}\")", self.original)
    }

    /// Releases `stable` and then `main`, and fixes both. Returns what each mode says of `suspect`, a commit of `stable`.
    fn ask_every_mode(&self, suspect: &str) -> Vec<(&'static str, bool)> {
        let repo = &self.repo;
        let message = format!("fix: stop at the end\n\n{}", self.trailer());
        repo.git(&["tag", "v1.0.1"]);
        let stable_fix = repo.edit(&message, FILE, "sum = 0", "sum = 0L");
        repo.git(&["checkout", "-q", "main"]);
        repo.commit("Prepare the release", &[("NEWS", "2.0\n")]);
        repo.git(&["tag", "v2.0"]);
        let main_fix = repo.edit(&message.replace("stop at", "keep within"), FILE, BUGGY, "index != count");

        let is_suspect = |candidate: &Value| candidate["id"] == suspect || candidate["picked_as"] == suspect;
        let declared = &repo.json(&[&stable_fix])["candidates"][0];
        let assumed = repo.szz(&["--format=json", "--assume", &self.original, &stable_fix]);
        let releases = &repo.json(&["--releases", &main_fix])["candidates"][0]["releases"];
        let plan = repo.json(&["--backport", "v1.0.1", &main_fix]);
        let later_fixes = repo.szz(&["--format=json", "--fixes-of", &self.original, "main..stable"]);
        let summary = repo.szz(&["--summary", &main_fix]).ok();
        assert!(summary.contains(" v1.0.1 ") != summary.contains(" v2.0 "), "{summary}");
        let is_listed = |copy: &Value| copy["id"] == suspect && copy["matched_by"] != "content";
        vec![
            ("Fixes:", is_suspect(declared) && declared["source"] == "declared"),
            ("--assume", assumed.status == 0 && is_suspect(&assumed.records()[0]["candidates"][0])),
            ("--check", accepts_as_upstream_hash(&repo.szz(&["--check", "--format=json", &stable_fix]))),
            ("--releases, copies", releases["copies"].as_array().unwrap().iter().any(is_listed)),
            ("--releases, affected", strings(&releases["affected"]).contains(&"v1.0.1".to_owned())),
            ("--backport", plan["backport"].to_string().contains(&format!("as {suspect:.7}"))),
            ("--fixes-of", later_fixes.records().iter().any(|record| record["fix"]["id"] == stable_fix)),
            ("--summary", summary.contains(" v1.0.1 ")),
        ]
    }

    #[track_caller]
    fn assert_copy(&self, copy: &str) {
        let answers = self.ask_every_mode(copy);
        let message = self.repo.git(&["log", "-1", "--format=%B", copy]);
        assert!(answers.iter().all(|&(_, is_copy)| is_copy), "{message}\n{answers:#?}");
    }

    #[track_caller]
    fn assert_no_copy(&self, look_alike: &str) {
        let answers = self.ask_every_mode(look_alike);
        assert!(answers.iter().all(|&(_, is_copy)| !is_copy), "{answers:#?}");
    }
}

/// Tells whether `--check` passed the trailer as one that names the original of a copy. It must otherwise reject it.
fn accepts_as_upstream_hash(run: &Run) -> bool {
    let kinds = column(&run.records()[0]["check"], "kind");
    assert!(matches!((run.status, &*kinds[0]), (0, "upstream-hash") | (1, "no-ancestor")), "{run:?}");
    run.status == 0
}

fn assert_each_trailer_makes_a_copy(subject: &str) {
    for form in [
        "(cherry picked from commit HASH)",
        "(backported from commit HASH)",
        "commit HASH upstream.",
        "[ Upstream commit HASH ]",
        "Backport-of: HASH",
        "Rebased-From: HASH",
        "rebased-from: HASH",
    ] {
        let project = Project::new();
        let copy = project.adapt(&format!("{subject}\n\n{}", form.replace("HASH", &project.original)));
        project.assert_copy(&copy);
    }
}

#[test]
fn each_trailer_under_the_same_subject() {
    assert_each_trailer_makes_a_copy(SUBJECT);
}

#[test]
fn each_trailer_under_a_new_subject() {
    assert_each_trailer_makes_a_copy(OTHER_SUBJECT);
}

#[test]
fn the_same_author_time_and_subject() {
    for label in ["", "[1.0] "] {
        let project = Project::new();
        let date = project.repo.git(&["log", "-1", "--format=--date=%aI", &project.original]);
        let authorship = ["--author=Test <test@example.invalid>", &date];
        project.assert_copy(&project.commit(&format!("{label}{SUBJECT}"), SOUND, ADAPTED, &authorship));
    }
}

#[test]
fn the_same_change_id() {
    let project = Project::new();
    project.assert_copy(&project.adapt(&format!("{OTHER_SUBJECT}\n\n{CHANGE_ID}")));
}

#[test]
fn the_same_subject_and_lines() {
    let project = Project::new();
    project.repo.write("NOTES", "A meter that counts from one\n");
    project.assert_copy(&project.commit(SUBJECT, SOUND, BUGGY, &[]));
}

#[test]
fn the_same_patch_alone() {
    let project = Project::new();
    project.assert_copy(&project.commit(OTHER_SUBJECT, SOUND, BUGGY, &[]));
}

#[test]
fn a_copy_of_a_copy_that_names_only_the_one_before_it() {
    let project = Project::new();
    project.repo.git(&["checkout", "-qb", "between", "v1.0"]);
    let between = project.adapt(&format!("Count on\n\n(cherry picked from commit {})", project.original));
    project.repo.git(&["checkout", "-q", "stable"]);
    project.assert_copy(&project.adapt(&format!("{OTHER_SUBJECT}\n\n(cherry picked from commit {between})")));
}

#[test]
fn the_same_subject_over_other_lines_is_no_copy() {
    let project = Project::new();
    project.assert_no_copy(&project.commit(SUBJECT, "whole / count", "whole / (count + 1)", &[]));
}

#[test]
fn the_same_lines_in_another_function_are_no_copy() {
    let project = Project::new();
    let sound_loop = format!("\tfor (int index = 0; {SOUND}; index++)\n");
    let second_loop = format!("{sound_loop}\t\tcheck(index);\n\treturn whole");
    project.commit("Check each value", "\treturn whole", &second_loop, &[]);
    project.assert_no_copy(&project.commit(OTHER_SUBJECT, &second_loop, &second_loop.replace(SOUND, BUGGY), &[]));
}

#[test]
fn a_pick_is_known_by_its_trailer_where_the_clone_lacks_the_original() {
    let project = Project::new();
    let copy = project.adapt(&format!("{OTHER_SUBJECT}\n\n(cherry picked from commit {})", project.original));
    project.repo.edit(&format!("fix: stop at the end\n\n{}", project.trailer()), FILE, ADAPTED, SOUND);
    let clone = project.repo.cloned(&["--single-branch"]);
    let record = clone.json(&[]);
    assert_eq!(strings(&record["verdict"]), [copy]);
    assert_eq!(record["candidates"][0]["source"], "declared");
    assert!(strings(&record["warnings"]).is_empty(), "{record}");
    assert!(accepts_as_upstream_hash(&clone.szz(&["--check", "--format=json"])));
}
