//! Affected releases, backports and OSV records.

use serde_json::{Value, json};

use crate::sandbox::{METER, Sandbox, sorted};

fn releases(repo: &Sandbox, args: &[&str]) -> Value {
    repo.json(&[&["--releases", "--algorithm=classic"], args].concat())["candidates"][0]["releases"].clone()
}

/// v1.0, the culprit, v1.9 and v1.10, the fix, v2.0 and v2.1; with dates that run backwards.
fn history() -> (Sandbox, String, String) {
    let repo = Sandbox::new();
    let release = |name: &str| {
        repo.commit(name, &[("VERSION", name)]);
        repo.git(&["tag", "-am", name, name]);
        repo.wait(-30);
    };
    repo.commit("Start", &[("a.c", METER)]);
    release("v1.0");
    let culprit = repo.edit("Count from one", "a.c", "index < count", "index <= count");
    ["v1.9", "v1.10-rc1", "v1.10"].into_iter().for_each(release);
    let fix = repo.edit("Mend", "a.c", "<=", "!=");
    ["v2.0", "v2.1"].into_iter().for_each(release);
    (repo, culprit, fix)
}

#[test]
fn tags_and_branches_by_ancestry_in_version_order() {
    let (repo, culprit, fix) = history();
    for (branch, start) in [("old", "v1.0"), ("stable-1", "v1.9"), ("topic", "v1.10")] {
        repo.git(&["branch", branch, start]);
    }
    repo.git(&["tag", "a-tree", "HEAD^{tree}"]);
    let mut expected = json!({
        "origin": "commit", "affected": ["v1.9", "v1.10-rc1", "v1.10"], "ranges": [["v1.9", "v1.10"]],
        "unfixed_branches": ["stable-1", "topic"], "fixed": ["v2.0"], "copies": [],
        "confidence": "medium", "possibly_affected": [],
    });
    assert_eq!(releases(&repo, &[&fix]), expected);
    expected["confidence"] = json!("high");
    assert_eq!(releases(&repo, &[&fix, "--assume", &culprit]), expected);
    let narrowed = releases(&repo, &[&fix, "--tags=*[0-9].?", "--branches=stable-*"]);
    assert_eq!((&narrowed["affected"], &narrowed["unfixed_branches"]), (&json!(["v1.9"]), &json!(["stable-1"])));
    assert!(repo.szz(&["--releases", "--algorithm=classic", &fix]).ok().contains(
        "    Affected:    v1.9 to v1.10 (3 tags)\n                 medium confidence in this range\n    \
         Fixed in:    v2.0\n    Needs fix:   stable-1, topic\n"
    ));
    repo.szz(&[&fix, "--assume=HEAD"]).fails(128, "nor a copy of it comes before the fix");
}

#[test]
fn a_tag_that_starts_like_a_pre_release_suffix_does_not_come_first() {
    let repo = Sandbox::new();
    let [_, culprit, fix] = repo.simple_bug();
    for (tag, commit) in [("meter-1.0", &culprit), ("meter-1.0rc1", &culprit), ("meter-2.0", &fix), ("rc-3.0", &fix)] {
        repo.git(&["tag", tag, commit]);
    }
    let found = releases(&repo, &[]);
    assert_eq!((&found["affected"], &found["fixed"]), (&json!(["meter-1.0rc1", "meter-1.0"]), &json!(["meter-2.0"])));
}

#[test]
fn copies_are_matched_three_ways_and_reverts_undo_them() {
    let (repo, culprit, fix) = history();
    let branch = |name: &str, start: &str| repo.git(&["checkout", "-qb", name, start]);
    let tag = |name: &str| repo.git(&["tag", name]);
    branch("by-trailer", "v1.9");
    let by_trailer = repo.edit(&format!("Backport\n\n(cherry picked from commit {fix})"), "a.c", "<=", "<  ");
    tag("v1.9.1");
    branch("by-patch", "v1.10");
    let by_patch = repo.edit("Someone else's words", "a.c", "<=", "!=");
    tag("v1.10.1");
    branch("by-author", "v1.10");
    repo.write("a.c", repo.read("a.c").replace("index <= count", "count > index"));
    let by_author = repo.step(&["commit", "-qaC", &fix]);
    branch("fix-reverted", "by-patch");
    repo.step(&["revert", "HEAD"]);
    tag("v1.10.2");
    branch("reapplied", "fix-reverted");
    repo.step(&["revert", "HEAD"]);
    branch("bug-picked", "v1.0");
    let bug_copy = repo.step(&["cherry-pick", &culprit]);
    tag("v1.0.1");
    branch("bug-reverted", "bug-picked");
    repo.edit("Back it out", "a.c", "<=", "<");
    tag("v1.0.2");

    let found = releases(&repo, &[&fix]);
    assert_eq!(found["affected"], json!(["v1.0.1", "v1.9", "v1.10-rc1", "v1.10", "v1.10.2"]));
    assert_eq!(found["fixed"], json!(["v1.9.1", "v1.10.1", "v2.0"]));
    assert_eq!(found["unfixed_branches"], json!(["bug-picked", "fix-reverted"]));
    let matched = |id: &str| {
        found["copies"].as_array().unwrap().iter().find(|copy| copy["id"] == id).unwrap()["matched_by"].clone()
    };
    assert_eq!(
        [&by_trailer, &by_patch, &by_author, &bug_copy].map(|id| matched(id)),
        ["trailer", "patch-id", "author-time-subject", "patch-id"]
    );
}

#[test]
fn an_unknown_origin_a_shallow_boundary_and_a_first_commit_are_three_answers() {
    let (repo, ..) = history();
    repo.edit("Mend an original line", "a.c", "sum = 0", "sum = 1");
    assert_eq!(releases(&repo, &[])["origin"], "first-commit");
    assert_eq!(releases(&repo.cloned(&["--depth=3"]), &[])["origin"], "shallow-boundary");
    repo.commit("Only add", &[("b.c", "int b;\n")]);
    let unknown = &repo.json(&["--releases"])["releases"];
    assert_eq!((&unknown["origin"], &unknown["affected"]), (&json!("unknown"), &json!(null)));
    let record: Value = serde_json::from_str(&repo.szz(&["--format=osv"]).ok()).unwrap();
    assert_eq!(record["affected"][0]["ranges"][0]["events"][0], json!({"introduced": "0"}));
}

#[test]
fn an_advisorys_fixes_make_one_osv_record() {
    let (repo, culprit, first_fix) = history();
    let second_fix = repo.edit("Mend the rest", "a.c", "index != count", "index < count && values");
    repo.git(&["remote", "add", "origin", "https://user:secret@example.com/meter.git"]);
    let ranges = json!([{"type": "GIT", "events": [{"introduced": "0"}, {"fixed": first_fix}, {"fixed": second_fix}]}]);
    let advisory = json!({"id": "CVE-2020-1234", "summary": "Overread", "published": "2021-01-01T10:00:00Z", "affected": [{"ranges": ranges}]});
    let file = repo.outside("advisory.json", advisory.to_string());
    let record: Value =
        serde_json::from_str(&repo.szz(&["--advisory", &file, "--format=osv", "--assume", &culprit]).ok()).unwrap();
    let events = json!([{"introduced": culprit}, {"fixed": second_fix}]);
    let versions = json!(["v1.9", "v1.10-rc1", "v1.10", "v2.0", "v2.1"]);
    assert_eq!(
        record["affected"],
        json!([{"ranges": [{"type": "GIT", "repo": "https://example.com/meter.git", "events": events}], "versions": versions}])
    );
    assert_eq!(
        (&record["id"], &record["modified"], &record["database_specific"]["confidence"]),
        (&json!("CVE-2020-1234"), &json!("2021-01-01T10:00:00Z"), &json!("high"))
    );
    let records = repo.szz(&["--advisory", &file, "--format=json"]).records();
    assert_eq!(
        sorted(records.iter().map(|record| record["fix"]["reported"].as_str())),
        [Some("2021-01-01T10:00:00Z"); 2]
    );
}
