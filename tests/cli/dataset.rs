//! `--dataset`, and the culprit's own lines.

use serde_json::{Value, json};

use crate::sandbox::{METER, Sandbox};

/// Oldest first.
fn rows(repo: &Sandbox, args: &[&str]) -> Vec<Value> {
    let run = repo.szz(&[&["--dataset", "--format=json"], args].concat());
    assert_eq!(run.status, 0, "{run:?}");
    run.records().into_iter().rev().collect()
}

fn pick(row: &Value, names: &str) -> Value {
    names.split(' ').map(|name| row[name].clone()).collect()
}

fn commit_as(repo: &Sandbox, author: &str, message: &str, files: &[(&str, &str)]) -> String {
    files.iter().for_each(|(path, content)| repo.write(path, content));
    repo.git(&["add", "-A"]);
    repo.step(&["commit", "-qm", message, &format!("--author={author} <{author}@example.invalid>")])
}

/// A bug whose line and file both move before the fix. Returns the culprit and the fix.
fn moved_bug(repo: &Sandbox) -> [String; 2] {
    repo.commit("feat: add the meter", &[("src/meter.c", METER)]);
    let culprit = repo.edit("feat: count from one", "src/meter.c", "index < count", "index <= count");
    repo.git(&["mv", "src/meter.c", "src/gauge.c"]);
    repo.edit("chore: call it a gauge", "src/gauge.c", "#include", "#include <limits.h>\n#include");
    repo.wait(200);
    [culprit, repo.edit("fix: stop before the end", "src/gauge.c", "index <= count", "index != count")]
}

#[test]
fn every_commit_gets_a_label_with_the_culprits_own_lines() {
    let repo = Sandbox::new();
    let [culprit, fix] = moved_bug(&repo);
    let all = rows(&repo, &[]);
    let labels: Vec<Value> = all.iter().map(|row| pick(row, "buggy fix too_recent")).collect();
    assert_eq!(
        json!(labels),
        json!([[false, false, false], [true, false, false], [false, false, false], [false, true, true]])
    );
    let line = json!([{"path": "src/meter.c", "line": 6}]);
    assert_eq!(
        pick(&all[1], "commit fixed_by first_fix_date buggy_paths buggy_lines"),
        json!([culprit, [fix], "2020-07-23T12:00:00Z", ["src/meter.c"], line])
    );
    let best = &repo.json(&[])["candidates"][0];
    assert_eq!(
        pick(best, "lines culprit_lines probability"),
        json!([[{"path": "src/gauge.c", "line": 7}], line, all[1]["probability"]])
    );
    let table = repo.szz(&["--dataset"]).ok();
    assert!(
        table.starts_with("commit,date,author,subject,merge,buggy,") && table.contains(",src/meter.c,src/meter.c:6,"),
        "{table}"
    );
    repo.git(&["config", "szz.dataset.wait", "202"]);
    assert_eq!(rows(&repo, &[]).iter().filter(|row| row["too_recent"] == true).count(), 2);
}

#[test]
fn a_revert_marks_the_lines_that_it_takes_back() {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("a.c", METER)]);
    repo.edit("Start from one", "a.c", "sum = 0", "sum = 1");
    repo.step(&["revert", "HEAD"]);
    assert_eq!(pick(&rows(&repo, &[])[1], "probability buggy_lines"), json!([1.0, [{"path": "a.c", "line": 5}]]));
}

#[test]
fn the_metrics_are_those_of_kamei_and_others() {
    let repo = Sandbox::new();
    commit_as(&repo, "ann", "feat: a", &[("net/a.c", "1\n2\n3\n4\n"), ("net/tcp/b.c", "5\n6\n")]);
    repo.wait(399);
    commit_as(&repo, "bob", "feat: b", &[("net/tcp/b.c", "5\n6\n7\n")]);
    commit_as(&repo, "ann", "feat: c", &[("fs/c.c", "8\n")]);
    repo.git(&["mv", "net/a.c", "net/moved.c"]);
    commit_as(&repo, "cat", "feat: d", &[]);
    commit_as(
        &repo,
        "ANN",
        "feat: e",
        &[("net/moved.c", "1\n2\n3\nfour\n"), ("net/tcp/b.c", "5\n"), ("ui/new.c", "9\n10\n11\n12\n")],
    );
    let all = rows(&repo, &[]);
    let names = "ns nd nf entropy la ld lt ndev age nuc exp rexp sexp";
    assert_eq!(pick(&all[0], names), json!([1, 2, 2, 0.9183, 6, 0, 0, 0, 0.0, 0, 0, 0.0, 0]));
    assert_eq!(pick(&all[3], names), json!([1, 1, 1, 0.0, 0, 0, 4, 1, 402.0, 1, 0, 0.0, 0]));
    assert_eq!(pick(&all[4], names), json!([2, 3, 3, 1.5, 5, 3, 7, 3, 2.0, 2, 2, 1.5, 1]));
    assert_eq!(rows(&repo, &["HEAD~1.."]), all[4..], "history before the range still counts");
}

#[test]
fn only_ancestors_are_a_commits_past() {
    let repo = Sandbox::new();
    repo.commit("feat: start", &[("a.c", METER)]);
    repo.git(&["checkout", "-qb", "side"]);
    repo.edit("feat: beside", "a.c", "sum = 0", "sum = 1");
    repo.git(&["checkout", "-q", "main"]);
    let later = repo.edit("feat: later", "a.c", "whole / count", "whole / (count + 1)");
    repo.step(&["merge", "-q", "side"]);
    repo.edit("feat: after both", "a.c", "sum = 1", "sum = 2");
    let (all, alone) = (rows(&repo, &[]), rows(&repo, &[&later]));
    let mut at_later_tip = all[2].clone();
    at_later_tip["tip"] = json!([later]);
    assert_eq!((&at_later_tip, pick(&all[2], "exp age")), (&alone[1], json!([1, 2.0])));
    assert_eq!(pick(&all[3], "merge nf la exp"), json!([true, 0, 0, 3]));
    assert_eq!(pick(&all[4], "exp sexp"), json!([3, 3]));
}

#[test]
fn an_author_chooses_rows_and_not_the_fixes_that_label_them() {
    let repo = Sandbox::new();
    repo.commit("feat: add the meter", &[("a.c", METER)]);
    commit_as(&repo, "ann", "feat: count from one", &[("a.c", &METER.replace("index < count", "index <= count"))]);
    repo.edit("fix: stop before the end", "a.c", "index <= count", "index != count");
    let hers = rows(&repo, &["--author=ann"]);
    assert_eq!((hers.len(), &hers[0]["buggy"]), (1, &json!(true)));
    assert_eq!(rows(&repo, &["-n2"]), rows(&repo, &[])[1..]);
}

#[test]
fn guesses_can_be_kept_out_of_the_labels() {
    let repo = Sandbox::new();
    repo.commit("feat: add the meter", &[("a.c", METER)]);
    repo.edit("feat: start from one", "a.c", "sum = 0", "sum = 1");
    repo.commit("fix: both", &[("a.c", &METER.replace("/ count", "/ size"))]);
    let buggy = |args: &[&str]| {
        rows(&repo, &[&["--algorithm=b"], args].concat()).iter().filter(|row| row["buggy"] == true).count()
    };
    assert_eq!((buggy(&[]), buggy(&["--min-confidence=medium"])), (2, 0));
    assert_eq!(rows(&repo, &["--algorithm=b"])[0]["probability"], Value::Null);
    let table = repo.szz(&["--algorithm=b", "--format=csv", "--min-confidence=medium"]).ok();
    assert!(table.contains(",none,no answer has medium confidence,,"), "{table}");
}

#[test]
fn a_shallow_clone_says_what_its_metrics_miss() {
    let repo = Sandbox::new();
    moved_bug(&repo);
    let run = repo.cloned(&["--depth=3"]).szz(&["--dataset", "--format=json"]);
    assert!(run.stderr.contains("this clone is shallow"), "{run:?}");
    assert_eq!(pick(&run.records()[2], "la nf exp"), json!([null, null, null]));
}

#[test]
fn a_missing_file_empties_only_the_metrics_that_need_it() {
    let repo = Sandbox::new();
    repo.commit("feat: start", &[("a.c", METER)]);
    repo.commit("docs: a picture", &[("docs/large.svg", "<svg/>\n")]);
    let blob = repo.git(&["rev-parse", "HEAD:docs/large.svg"]);
    std::fs::remove_file(repo.dir.join(".git/objects").join(&blob[..2]).join(&blob[2..])).unwrap();
    let run = repo.szz(&["--dataset", "--format=json"]);
    assert!(run.status == 0 && run.stderr.contains("are empty for 1 commit"), "{run:?}");
    assert_eq!(json!([pick(&run.records()[0], "nf la exp"), run.records()[1]["la"]]), json!([[1, null, 1], 15]));
}

#[test]
fn each_row_says_which_version_options_and_tip_made_it() {
    let repo = Sandbox::new();
    let [culprit, fix] = moved_bug(&repo);
    let origin = |args: &[&str]| pick(&rows(&repo, args)[0], "version options tip command");
    let version = env!("CARGO_PKG_VERSION");
    let usual_digest = repo.json(&[])["options"].clone();
    assert_eq!(origin(&["-j1"]), json!([version, usual_digest, [fix], "git szz --dataset"]));
    assert_eq!(origin(&["--until=2020-01-03"])[2], json!([culprit]));
    let table = repo.szz(&["--dataset"]).ok();
    assert!(table.lines().next().unwrap().ends_with(",committer_date,version,options,tip,command"), "{table}");
    assert!(table.ends_with(&format!(",{fix},git szz --dataset\n")), "{table}");

    let saved = repo.outside("b.jsonl", repo.szz(&["--until=HEAD", "--format=json", "--algorithm=b"]).ok());
    let other_digest = repo.json(&["--algorithm=b"])["options"].clone();
    assert_eq!(origin(&["--algorithm", "b"]), json!([version, other_digest, [fix], "git szz --dataset --algorithm=b"]));
    let command = format!("git szz --dataset --results={saved}");
    assert_eq!(origin(&["--results", &saved]), json!([version, other_digest, [fix], command]));

    repo.git(&["config", "szz.dataset.wait", "7"]);
    repo.git(&["config", "szz.llm.url", "https://secret.example.invalid"]);
    assert_eq!(origin(&["--strict", "--", "src/*"])[3], "git -c szz.dataset.wait=7 szz --dataset --strict -- 'src/*'");
}
