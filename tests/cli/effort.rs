//! How much work an answer takes: the counters, the horizon, the cache on disk and git's changed-path filters.

use std::fmt::Write;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::sandbox::{METER, Sandbox, column};

/// Adds commits that each change one of a few other files, and every tenth the end of `src/meter.c`.
fn grow(repo: &Sandbox, commits: usize) {
    let (mut script, meter) = (String::new(), repo.read("src/meter.c"));
    for number in 0..commits {
        let (path, text) = match number % 10 {
            5 => ("src/meter.c".to_owned(), format!("{meter}\n\n\nint revision = {number};\n")),
            other => (format!("src/other{other}.c"), format!("int other = {number};\n")),
        };
        let from = if number == 0 { "from refs/heads/main^0\n" } else { "" };
        let who = format!("committer Test <test@example.invalid> {} +0000", repo.clock.get() + number as i64);
        write!(
            script,
            "commit refs/heads/main\n{who}\ndata 4\nGrow\n{from}M 644 inline {path}\ndata {}\n{text}\n",
            text.len()
        )
        .unwrap();
    }
    repo.git_with(&["fast-import", "--quiet"], script).ok();
    repo.git(&["reset", "-q", "--hard"]);
}

/// An old function, a long history, and a recent edit of the function that a fix corrects.
fn recent_bug(commits: usize) -> (Sandbox, String, String) {
    let repo = Sandbox::new();
    let first = repo.commit("Add the meter", &[("src/meter.c", METER)]);
    grow(&repo, commits);
    let culprit = repo.edit("Count from one", "src/meter.c", "index < count", "index <= count");
    repo.edit("Stop before the end", "src/meter.c", "index <= count", "index != count");
    (repo, first, culprit)
}

fn work(record: &Value) -> [u64; 3] {
    ["commits", "diffs", "parses"].map(|counter| record["work"][counter].as_u64().unwrap())
}

#[test]
fn within_a_horizon_a_recent_bug_costs_the_same_in_a_longer_history() {
    let [short, long] = [3000, 6000].map(|commits| {
        let (repo, _, culprit) = recent_bug(commits);
        repo.git(&["config", "szz.horizon", "2500"]);
        let record = repo.json(&["--explain"]);
        assert_eq!((&record["verdict"], &record["horizon"]), (&json!([culprit]), &json!(2500)));
        work(&record)
    });
    assert_eq!(short, long);
    let [commits, diffs, parses] = long;
    assert!((2500..4500).contains(&commits) && (1..300).contains(&diffs) && parses == 1, "{long:?}");
}

#[test]
fn the_horizon_recedes_until_a_fixed_line_has_an_author() {
    let (repo, first, culprit) = recent_bug(400);
    repo.git(&["config", "szz.horizon", "50"]);
    repo.git(&["reset", "-q", "--hard", "HEAD^"]);
    repo.edit("Start from one", "src/meter.c", "sum = 0", "sum = 1");
    let record = repo.json(&["--explain"]);
    assert!(column(&record["candidates"], "id").contains(&first) && record["horizon"].is_null(), "{record:#}");

    repo.git(&["reset", "-q", "--hard", "HEAD^"]);
    repo.commit(
        "Mend both",
        &[("src/meter.c", &repo.read("src/meter.c").replace("<=", "!=").replace("= 0;\n\t", "= 1;\n\t"))],
    );
    assert_eq!(repo.verdict(&[]), [culprit]);
    assert!(repo.szz(&["--explain"]).ok().contains("looked 50 commits back; 1 changed line is older"));
    repo.git(&["config", "szz.horizon", "0"]);
    assert!(column(&repo.json(&[])["candidates"], "id").contains(&first));
}

#[test]
fn an_old_culprit_is_found_behind_a_recent_edit_and_a_search_that_was_cut_is_not_sure() {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("src/meter.c", METER)]);
    let culprit = repo.edit("Count from one", "src/meter.c", "index < count", "index <= count");
    grow(&repo, 3000);
    repo.edit("Take bigger steps", "src/meter.c", "index++", "index += 1");
    repo.edit("Stop before the end", "src/meter.c", "index <= count", "index != count");
    let record = repo.json(&["--explain"]);
    assert!(column(&record["candidates"], "id")[..2].contains(&culprit), "{record:#}");
    assert_eq!((&record["horizon"], &record["warnings"]), (&Value::Null, &json!([])));

    repo.git(&["config", "szz.horizon", "2500"]);
    let record = repo.json(&[]);
    let best = &record["candidates"][0];
    assert!(best["confidence"] != "high" && best["probability"].is_null(), "{record:#}");
    let warning = "szz.horizon stopped the search 2500 commits back; the culprit may be older";
    assert_eq!(record["warnings"], json!([warning]));
}

#[test]
fn a_changed_line_is_followed_to_its_origin_through_any_number_of_edits() {
    let repo = Sandbox::new();
    let first = repo.commit("Add the meter", &[("src/meter.c", &METER.replace("index++", "index += 1"))]);
    for step in 1..9 {
        repo.edit("Take bigger steps", "src/meter.c", &format!("index += {step}"), &format!("index += {}", step + 1));
    }
    repo.edit("Stop before the end", "src/meter.c", "index < count", "index != count");
    let record = repo.json(&["--explain"]);
    let commits = column(&record["trails"][0]["steps"], "id");
    assert_eq!((commits.len(), commits.last()), (9, Some(&first)), "{record:#}");
}

#[test]
fn only_a_changed_line_is_followed_through_any_number_of_revisions_of_its_file() {
    let [short, long] = [2500, 4000].map(|commits| {
        let (repo, first, _) = recent_bug(commits);
        let record = repo.json(&["--explain"]);
        assert_eq!(column(&record["trails"][0]["steps"], "id").last(), Some(&first), "{record:#}");
        record["trails"].as_array().unwrap().len()
    });
    let (repo, ..) = recent_bug(100);
    assert!(short == long && long < repo.json(&["--explain"])["trails"].as_array().unwrap().len());
}

fn cached_files(repo: &Sandbox) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(repo.home().join(".cache/git-szz/history")).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn the_cache_changes_no_answer_whether_it_is_empty_full_damaged_or_off() {
    let (repo, ..) = recent_bug(1500);
    let report = || repo.szz(&["--format=json", "--explain", "HEAD", "HEAD~7"]).ok();
    repo.git(&["config", "szz.cache", "false"]);
    let expected = report();
    assert_eq!(cached_files(&repo), [] as [PathBuf; 0]);

    repo.git(&["config", "--unset", "szz.cache"]);
    assert_eq!(report(), expected);
    let files = cached_files(&repo);
    assert_eq!((files.len(), report(), cached_files(&repo)), (1, expected.clone(), files.clone()));

    let mut bytes = std::fs::read(&files[0]).unwrap();
    bytes.iter_mut().skip(100).step_by(997).for_each(|byte| *byte ^= 1);
    std::fs::write(&files[0], bytes).unwrap();
    assert_eq!(report(), expected);

    std::fs::remove_dir_all(repo.home().join(".cache")).unwrap();
    repo.outside(".cache", "This is no folder.");
    assert_eq!(report(), expected);
}

#[test]
fn the_cache_does_not_hide_that_history_was_cut_or_replaced() {
    let (repo, first, _) = recent_bug(1500);
    let names_first_commit = || column(&repo.json(&[])["candidates"], "id").contains(&first);
    assert!(names_first_commit() && !cached_files(&repo).is_empty());
    let middle = repo.git(&["rev-parse", "HEAD~700"]);
    repo.write(".git/shallow", format!("{middle}\n"));
    assert!(!names_first_commit());
    std::fs::remove_file(repo.dir.join(".git/shallow")).unwrap();
    repo.git(&["replace", "--graft", &middle]);
    assert!(!names_first_commit());
}

#[test]
fn blame_parses_nothing_and_a_revert_is_not_traced() {
    let (repo, ..) = recent_bug(100);
    assert_eq!(work(&repo.json(&["--explain", "--algorithm=b"])), [1, 2, 0]);
    repo.step(&["revert", "--no-edit", "HEAD"]);
    let [commits, _, parses] = work(&repo.json(&["--explain"]));
    assert!(commits <= 2 && parses == 0);
}

#[test]
fn the_counters_belong_to_the_fix_and_not_to_the_batch() {
    let (repo, ..) = recent_bug(100);
    let alone = work(&repo.json(&["--explain", "-j1"]));
    assert_eq!(work(&repo.json(&["--explain", "-j4"])), alone);
    let batch = repo.szz(&["--format=json", "--explain", "-j1", "HEAD^", "HEAD"]).records();
    assert_eq!(work(&batch[1]), alone);
}

#[test]
fn changed_path_filters_change_no_answer_and_spare_the_trees() {
    for path in ["src/meter.c", "src/mètre.c"] {
        let repo = Sandbox::new();
        let first = repo.commit("Add the meter", &[(path, METER), ("src/meter.c", METER)]);
        let write = |how: &str| repo.git(&["commit-graph", "write", "--reachable", "--changed-paths", how]);
        write("--split=no-merge");
        let unrelated = repo.commit("Other", &[("src/other.c", "int a;\n")]);
        repo.commit("Other", &[("src/other.c", "int b;\n")]);
        let edit = repo.edit("Seed", path, "sum = 0", "sum = 2");
        repo.commit("Mend", &[(path, &repo.read(path).replace("sum = 2", "sum = 1").replace("< count", "!= count"))]);
        let blamed = || repo.verdict(&["--algorithm=b"]);
        for how in ["--split=no-merge", "--no-progress"] {
            write(how);
            assert_eq!(blamed(), [edit.clone(), first.clone()], "{path} {how}");
        }
        let tree = repo.git(&["rev-parse", &format!("{unrelated}:src")]);
        std::fs::remove_file(repo.dir.join(format!(".git/objects/{}/{}", &tree[..2], &tree[2..]))).unwrap();
        assert_eq!(repo.szz(&["--algorithm=b"]).status == 0, path.is_ascii(), "{path}");
    }
}

#[test]
fn the_digest_follows_each_clones_settings_and_the_report_dates() {
    let repo = Sandbox::new();
    let [.., fix] = repo.simple_bug();
    let digest = |reported: &str| {
        let list = json!({"repo_name": "repo", "fix_commit_hash": fix, "earliest_issue_date": reported});
        let (list, home) = (repo.outside("list.jsonl", list.to_string()), repo.home().to_str().unwrap());
        repo.json(&["--input", &list, "--repos", home])["options"].clone()
    };
    let first = digest("2020-02-01T00:00:00Z");
    assert_eq!(digest("2020-02-01T00:00:00Z"), first);
    assert_ne!(digest("2020-01-02T00:00:00Z"), first);
    repo.git(&["config", "szz.declared", "false"]);
    assert_ne!(digest("2020-02-01T00:00:00Z"), first);
}
