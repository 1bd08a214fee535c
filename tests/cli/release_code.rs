//! Claims about releases, where the code and the history of a ref tell different stories.

use serde_json::{Value, json};

use crate::sandbox::{METER, Sandbox, column, strings};

/// v1.0 is sound; v1.1 has the bug, and `stable` starts there; main has the fix. Ends on `stable`.
pub fn forked() -> (Sandbox, String, String) {
    let repo = Sandbox::new();
    repo.commit("Start", &[("a.c", METER)]);
    repo.git(&["tag", "v1.0"]);
    let culprit = repo.edit("Count from one", "a.c", "index < count", "index <= count");
    release(&repo, "v1.1");
    repo.git(&["branch", "stable"]);
    let fix = repo.edit("Stop before the end (#7)", "a.c", "index <= count", "index != count");
    repo.git(&["checkout", "-q", "stable"]);
    (repo, culprit, fix)
}

pub fn release(repo: &Sandbox, name: &str) {
    repo.commit(name, &[(name, name)]);
    repo.git(&["tag", name]);
}

fn releases(repo: &Sandbox, culprit: &str, fix: &str) -> Value {
    repo.json(&["--releases", "--assume", culprit, fix])["candidates"][0]["releases"].clone()
}

#[test]
fn a_backport_is_known_under_a_label_a_change_id_or_inside_a_squash() {
    let (repo, culprit, _) = forked();
    let change = format!("\n\nChange-Id: I{}", "5a".repeat(20));
    repo.git(&["checkout", "-q", "main"]);
    let fix = repo.step(&["commit", "--amend", "-qm", &format!("Stop before the end (#7){change}")]);
    repo.git(&["checkout", "-qb", "labelled", "stable"]);
    repo.write("a.c", METER.replace("index < count", "count > index"));
    repo.git(&["commit", "-qaC", &fix]);
    repo.step(&["commit", "--amend", "-qm", "[1.1] Stop before the end (#7) (#9)"]);
    repo.git(&["checkout", "-qb", "gerrit", "stable"]);
    repo.edit(&format!("Other words{change}"), "a.c", "index <= count", "count - index");
    repo.git(&["checkout", "-qb", "squashed", "stable"]);
    repo.write("b.c", "int b;\n");
    repo.edit("Many things", "a.c", "<=", "!=");
    repo.git(&["checkout", "-qb", "moved", "stable"]);
    repo.git(&["mv", "a.c", "meter.c"]);
    repo.commit("Move", &[]);
    repo.edit("Mend", "meter.c", "<=", "!=");

    let found = releases(&repo, &culprit, &fix);
    assert_eq!((&found["unfixed_branches"], &found["unsure"]), (&json!(["stable"]), &Value::Null));
    let copies: Vec<_> =
        column(&found["copies"], "found_on").into_iter().zip(column(&found["copies"], "matched_by")).collect();
    for (branch, how) in
        [("labelled", "author-time-subject"), ("gerrit", "change-id"), ("squashed", "content"), ("moved", "content")]
    {
        assert!(copies.contains(&(branch.into(), how.into())), "{copies:?}");
    }
}

#[test]
fn a_merge_that_drops_the_fix_leaves_the_bug() {
    let (repo, culprit, fix) = forked();
    let merge = repo.step(&["merge", "-q", "--no-ff", "-s", "ours", "main"]);
    release(&repo, "v1.2");
    let found = releases(&repo, &culprit, &fix);
    assert_eq!((&found["affected"], &found["unfixed_branches"]), (&json!(["v1.1", "v1.2"]), &json!(["stable"])));
    assert_eq!((&found["copies"][0]["id"], &found["copies"][0]["reverts"]), (&json!(merge), &json!(true)));
}

#[test]
fn a_guard_that_moves_later_still_fixes_and_one_that_is_reworked_away_is_unsure() {
    let (repo, culprit, _) = forked();
    repo.git(&["branch", "-D", "main"]);
    let guard = "\tif (!values)\n\t\treturn fail(count);\n";
    let fix = repo.edit("Guard", "a.c", "\tint sum", &format!("{guard}\tint sum"));
    let unguarded = repo.read("a.c").replace(guard, "");
    repo.commit("Move the guard", &[("a.c", &unguarded), ("b.c", &format!("int check(void)\n{{\n{guard}}}\n"))]);
    repo.git(&["checkout", "-qb", "reworked", &fix]);
    repo.commit("Rework", &[("a.c", &format!("{unguarded}\nint one;\nint two;\nint three;\n"))]);
    let found = releases(&repo, &culprit, &fix);
    assert_eq!((column(&found["unsure"], "name"), &found["unfixed_branches"]), (vec!["reworked".into()], &json!([])));
}

#[test]
fn the_same_line_in_another_function_is_no_backport() {
    let (repo, culprit, _) = forked();
    repo.edit("Check in total", "a.c", "\tint sum = 0;\n", "\tassert(count);\n\tint sum = 0;\n");
    repo.git(&["checkout", "-q", "main"]);
    let fix = repo.edit("Check in average", "a.c", "\tint whole", "\tassert(count);\n\tint whole");
    let found = releases(&repo, &culprit, &fix);
    assert_eq!((&found["unfixed_branches"], &found["copies"]), (&json!(["stable"]), &json!([])));
}

#[test]
fn a_merge_is_picked_whole_or_commit_by_commit() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("a.c", METER), ("b.c", METER)]);
    let start = repo.head();
    let merged = |name: &str, from: &str, to: &str| {
        repo.git(&["checkout", "-qb", name]);
        let parts = ["a.c", "b.c"].map(|path| repo.edit(&format!("{name} in {path}"), path, from, to));
        repo.git(&["checkout", "-q", "main"]);
        let merge = repo.step(&["merge", "-q", "--no-ff", name]);
        repo.git(&["branch", "-d", name]);
        (parts, merge)
    };
    let ([culprit, _], bad_merge) = merged("bug", "index <", "index <=");
    let (mends, fix) = merged("cure", "index <=", "index !=");
    repo.git(&["checkout", "-qb", "stable", &start]);
    repo.commit("Branch", &[("VERSION", "1")]);
    repo.step(&["cherry-pick", "-m1", &bad_merge]);
    repo.git(&["tag", "v1"]);
    repo.step(&["cherry-pick", &mends[0]]);
    repo.git(&["tag", "v2"]);
    repo.step(&["cherry-pick", &mends[1]]);
    repo.git(&["tag", "v3"]);
    let found = releases(&repo, &culprit, &fix);
    assert_eq!((&found["affected"], &found["fixed"]), (&json!(["v1"]), &json!(["v3"])));
    assert_eq!(
        found["unsure"],
        json!([{"name": "v2", "kind": "tag", "reason": "it has 1 of the 2 commits that the fix merges"}])
    );
}

#[test]
fn what_the_code_leaves_open_is_unsure_and_says_why() {
    let (repo, culprit, fix) = forked();
    repo.git(&["checkout", "-qb", "rewritten", "stable"]);
    repo.edit("Rewrite", "a.c", "for (int index = 0; index <= count; index++)", "while (count--)");
    repo.git(&["checkout", "-qb", "removed", "stable"]);
    repo.git(&["rm", "-q", "a.c"]);
    repo.commit("Remove", &[]);
    repo.git(&["checkout", "-qb", "hollow", "stable"]);
    repo.commit(&format!("Backport\n\n(cherry picked from commit {fix})"), &[("NEWS", "Fixed\n")]);
    let found = releases(&repo, &culprit, &fix);
    assert_eq!(strings(&found["unfixed_branches"]), ["stable"]);
    let text = repo.szz(&["--releases", "--branches=*", "--branches=stabel", &fix]);
    for words in [
        "rewritten: it has the culprit, but has changed",
        "removed: it has the culprit, but no longer",
        "left code unfixed",
    ] {
        assert!(text.stdout.contains(words), "{text:?}");
    }
    assert!(text.stderr.contains("--branches 'stabel' matches no branch"), "{text:?}");
}
