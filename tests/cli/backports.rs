//! `--backport`, `--todo` and `--fixes-of`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::sandbox::{METER, Sandbox, column, run};

fn plan(repo: &Sandbox, args: &[&str]) -> Vec<Value> {
    let run = repo.szz(&[&["--format=json", "--backport"], args].concat());
    assert_eq!(run.status, 0, "{run:?}");
    run.records()
}

fn fixing(subject: &str, culprit: &str) -> String {
    format!("{subject}\n\nFixes: {culprit}")
}

/// Main has moved on from `stable`, with one commit of each kind, by these names.
fn project() -> (Sandbox, BTreeMap<&'static str, String>) {
    let (repo, mut ids) = (Sandbox::new(), BTreeMap::new());
    let file = |name: &str| METER.replace("total", name);
    let start = repo.commit("Start", &[("a.c", &file("a")), ("b.c", &file("b")), ("c.c", &file("c"))]);
    repo.git(&["branch", "stable"]);
    let mut edit = |name, culprit: &str, path, from, to| {
        let culprit = ids.get(culprit).unwrap_or(&start);
        let message = if ["feature", "rename"].contains(&name) { name.into() } else { fixing(name, culprit) };
        ids.insert(name, repo.edit(&message, path, from, to));
    };
    edit("needed", "", "a.c", "sum = 0", "sum = 1");
    edit("taken", "", "b.c", "sum = 0", "sum = 2");
    edit("feature", "", "a.c", "whole / count", "round(whole, count)");
    edit("of feature", "feature", "a.c", "round(", "round_up(");
    edit("rename", "", "c.c", "sum += values[index]", "sum += values[index] * scale");
    edit("conflicting", "", "c.c", "index < count", "index < count - 1");
    edit("of needed", "needed", "a.c", "sum = 1", "sum = 3");
    edit("of taken", "taken", "b.c", "sum = 2", "sum = 4");
    edit("of conflicting", "conflicting", "c.c", "whole / count", "whole / (count - 1)");
    edit("regretted", "", "b.c", "whole / count", "whole % count");
    ids.insert("revert", repo.step(&["revert", "HEAD"]));
    repo.git(&["checkout", "-q", "stable"]);
    ids.insert("copy", repo.step(&["cherry-pick", &ids["taken"]]));
    repo.git(&["checkout", "-q", "main"]);
    (repo, ids)
}

#[test]
fn each_fix_gets_a_status_oldest_first_and_nothing_is_written() {
    let (repo, ids) = project();
    let snapshot = || run(repo.command("ls").args(["-AlR", "--full-time"]), "").ok();
    let (before, records) = (snapshot(), plan(&repo, &["stable"]));
    assert_eq!(snapshot(), before);
    let expected = [
        ("needed", "needed"),
        ("taken", "present"),
        ("of feature", "unaffected"),
        ("conflicting", "needed"),
        ("of needed", "needed"),
        ("of taken", "needed"),
        ("of conflicting", "needed"),
        ("regretted", "unsure"),
        ("revert", "unaffected"),
    ];
    let found: Vec<_> =
        records.iter().map(|one| (one["fix"]["id"].clone(), one["backport"]["status"].clone())).collect();
    assert_eq!(found, expected.map(|(name, status)| (json!(ids[name]), json!(status))));
    let field = |at: usize, name: &str| records[at]["backport"][name].clone();
    assert_eq!((field(0, "clean"), field(0, "follow_ups")), (json!(true), json!([ids["of needed"]])));
    assert_eq!((field(1, "copy"), field(1, "follow_ups")), (json!(ids["copy"]), json!([ids["of taken"]])));
    assert_eq!(
        ["clean", "conflicts", "depends_on", "clean_after_dependencies"].map(|name| field(3, name)),
        [json!(false), json!(["c.c"]), json!([ids["rename"]]), json!(true)]
    );
    assert_eq!(field(6, "depends_on"), json!([ids["rename"], ids["conflicting"]]));
    let text = repo.szz(&["--backport", "stable"]);
    assert!(text.stdout.contains("but not this follow-up") && text.stdout.contains("conflicts in c.c"), "{text:?}");
    assert_eq!(text.stderr, "11 commits scanned, 9 fixes: 5 needed (2 not clean), 1 present, 2 unaffected, 1 unsure\n");
}

#[test]
fn the_todo_list_runs_through_and_leaves_only_what_conflicts() {
    let (repo, ids) = project();
    let picks = [&ids["needed"], &ids["of needed"], &ids["of taken"]].map(|id| format!("{id}\n")).concat();
    assert_eq!(repo.szz(&["--backport", "stable", "--todo=cherry-pick"]).ok(), picks);
    let todo = repo.outside("todo", repo.szz(&["--backport", "stable", "--todo"]).ok());
    repo.git(&["checkout", "-q", "stable"]);
    repo.git(&["-c", &format!("sequence.editor=cp {todo}"), "rebase", "-qi", "HEAD"]);
    let left = plan(&repo, &["HEAD", "..main"]).into_iter().filter(|one| one["backport"]["status"] == "needed");
    assert_eq!(left.map(|one| one["fix"]["subject"].clone()).collect::<Vec<_>>(), ["conflicting", "of conflicting"]);
    assert!(repo.szz(&["--backport", "stable"]).stderr.contains("give a range"));
}

#[test]
fn a_fix_that_the_branch_undid_is_needed_again_unless_upstream_undid_it_too() {
    let (repo, ids) = project();
    repo.git(&["checkout", "-q", "stable"]);
    for name in ["needed", "regretted"] {
        repo.step(&["cherry-pick", &ids[name]]);
        repo.step(&["revert", "HEAD"]);
    }
    let records = plan(&repo, &["stable", "..main"]);
    let status = |name: &str| &records.iter().find(|one| one["fix"]["id"] == ids[name]).unwrap()["backport"]["status"];
    assert_eq!(["needed", "regretted", "revert"].map(status), ["needed", "present", "present"]);
}

#[test]
fn follow_ups_come_along_from_beyond_the_range_and_answer_fixes_of() {
    let (repo, ids) = project();
    let silent = repo.edit("Fix the start value", "a.c", "sum = 3", "sum = 5");
    let tested = repo.commit(&format!("Test it\n\nFollow-up to {}", ids["needed"]), &[("tests/a.c", "int t;\n")]);
    let listed = |records: Vec<Value>| column(&records.iter().map(|one| one["fix"].clone()).collect(), "id");
    let range = format!("stable..{}", ids["needed"]);
    assert_eq!(listed(plan(&repo, &["stable", &range])), [&*ids["needed"], &ids["of needed"], &tested]);
    assert_eq!(listed(plan(&repo, &["stable", &ids["of needed"]])), [&*ids["of needed"]]);
    let later = |name: &str| listed(repo.szz(&["--format=json", "--fixes-of", &ids[name]]).records());
    assert_eq!(later("needed"), [&*ids["of needed"], &tested]);
    assert_eq!(later("of needed"), [silent]);
    let of_copy = repo.szz(&["--format=json", "--fixes-of", &ids["copy"], "main"]);
    assert_eq!(listed(of_copy.records()), [&*ids["of taken"]]);
    assert!(repo.szz(&["--fixes-of", &ids["of taken"]]).stderr.starts_with("no fix of"));
}

#[test]
fn on_random_edits_a_pick_is_called_clean_exactly_when_git_applies_it() {
    for seed in 0..4 {
        let (mut random, repo) = (fastrand::Rng::with_seed(seed), Sandbox::new());
        let lines: String = (0..24).map(|line| format!("step_{line}();\n")).collect();
        let start = repo.commit("Start", &[("a.c", &lines)]);
        let mut edit = |path: &str, message: &str| {
            let mut lines: Vec<String> = repo.read(path).lines().map(|line| format!("{line}\n")).collect();
            let at = random.usize(..lines.len() - 2);
            lines.splice(at..at + random.usize(..2), [format!("new_{}();\n", random.u32(..))]);
            repo.commit(message, &[(path, &lines.concat())])
        };
        let fixes: Vec<String> = (0..10).map(|step| edit("a.c", &fixing(&format!("Mend {step}"), &start))).collect();
        repo.git(&["checkout", "-qb", "stable", &start]);
        repo.git(&["mv", "a.c", "b.c"]);
        (0..3).for_each(|_| drop(edit("b.c", "Drift")));
        let records = plan(&repo, &["stable", "..main"]);
        assert_eq!(records.len(), fixes.len());
        for (record, fix) in records.iter().zip(&fixes).filter(|(one, _)| one["backport"]["status"] == "needed") {
            let applied = repo.git_with(&["cherry-pick", fix], "").status == 0;
            assert_eq!(record["backport"]["clean"], applied, "seed {seed}: {record}");
            repo.git(&["reset", "-q", "--hard"]);
        }
    }
}

#[test]
fn a_plan_needs_its_branch_and_the_fork() {
    let (repo, _) = project();
    repo.szz(&["--backport", "nowhere"]).fails(128, "bad revision 'nowhere'");
    repo.szz(&["--backport", "stable", "--format=csv"]).fails(129, "--format=text or json");
    let shallow = repo.cloned(&["--depth=1", "--no-single-branch"]);
    shallow.szz(&["--backport", "origin/stable"]).fails(128, "does not reach back");
}
