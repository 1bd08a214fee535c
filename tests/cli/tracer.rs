//! Real `git blame` is the oracle.

use std::collections::BTreeMap;

use crate::random::History;
use crate::sandbox::{METER, Sandbox, column};

type Blame = BTreeMap<(String, u64), String>;

/// Deletes every file, so that the fix's anchors are all of the lines, and compares each line's commit with git's.
#[track_caller]
pub fn assert_agrees_with_git(repo: &Sandbox, algorithm: &str, blame_options: &[&str], label: &str) {
    let mut theirs = Blame::new();
    for path in repo.git(&["ls-files", "-z"]).split_terminator('\0') {
        for line in repo.git(&[&["blame", "--porcelain"], blame_options, &["HEAD", "--", path]].concat()).lines() {
            if let [id, _, number, ..] = line.split(' ').collect::<Vec<_>>()[..]
                && id.len() >= 40
                && id.bytes().all(|byte| byte.is_ascii_hexdigit())
            {
                theirs.insert((path.to_owned(), number.parse().unwrap()), id.to_owned());
            }
        }
    }
    repo.git(&["rm", "-rq", "."]);
    repo.commit("Remove everything", &[]);
    let record = repo.json(&["--algorithm", algorithm, "--top=1000", "--no-declared"]);
    let mut ours = Blame::new();
    for candidate in record["candidates"].as_array().unwrap() {
        for line in candidate["lines"].as_array().unwrap() {
            ours.insert(
                (line["path"].as_str().unwrap().into(), line["line"].as_u64().unwrap()),
                candidate["id"].as_str().unwrap().into(),
            );
        }
    }
    if algorithm != "b" {
        theirs.retain(|line, _| ours.contains_key(line));
    }
    assert!(!ours.is_empty());
    assert_eq!(ours, theirs, "{label}");
    repo.git(&["reset", "-q", "--hard", "HEAD^"]);
}

#[test]
fn random_histories_with_merges_renames_and_skewed_dates() {
    for seed in 0..40 {
        let history = History::new(seed, seed % 2 == 0);
        if seed % 4 == 1 {
            history.repo.git(&["repack", "-adfq"]);
            history.repo.git(&["commit-graph", "write", "--reachable"]);
        }
        assert_agrees_with_git(&history.repo, "b", &[], &format!("seed {seed}"));
    }
}

#[test]
fn a_candidate_is_always_an_ancestor_of_its_fix() {
    for seed in 100..103 {
        let repo = History::new(seed, true).repo;
        let fixes = repo.git(&["rev-list", "-12", "HEAD"]);
        let ancestors: Vec<String> = fixes.lines().map(|fix| repo.git(&["rev-list", &format!("{fix}^@")])).collect();
        for algorithm in ["auto", "classic", "semantic", "graph", "ma", "ra", "v"] {
            let run = repo.szz_with(&["--stdin", "--format=json", "--top=1000", "--algorithm", algorithm], &fixes);
            assert_eq!(run.status, 0, "{run:?}");
            for (record, ancestors) in run.records().iter().zip(&ancestors) {
                assert!(
                    column(&record["candidates"], "id").iter().all(|id| ancestors.contains(id)),
                    "seed {seed}, {algorithm}: {record}"
                );
            }
        }
    }
}

#[test]
fn a_reformat_or_a_rename_never_changes_the_verdict() {
    for seed in 200..210 {
        let History { repo, mut random, tree } = History::new(seed, false);
        let (path, lines) = tree.iter().nth(random.usize(..tree.len())).unwrap();
        let constant =
            format!("{});", lines[random.usize(..lines.len())].rsplit(' ').next().unwrap().trim_end_matches(");"));
        let verdicts = |path: &str| {
            repo.edit("Mend", path, &format!(" {constant}"), " limit);");
            ["classic", "semantic", "auto"].map(|algorithm| repo.verdict(&["--algorithm", algorithm]))
        };
        let plain = verdicts(path);
        repo.git(&["reset", "-q", "--hard", "HEAD^"]);
        repo.edit("Tidy", path, " = ", "\t=  ");
        repo.git(&["mv", path, "renamed.c"]);
        repo.commit("Rename", &[]);
        assert_eq!(verdicts("renamed.c"), plain, "seed {seed}");
    }
}

#[test]
fn octopus_and_criss_cross_merges_with_changes_of_their_own() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("a.c", METER)]);
    for (branch, from, to) in
        [("one", "sum = 0", "sum = 1"), ("two", "whole / count", "whole % count"), ("three", "meter.h", "gauge.h")]
    {
        repo.git(&["checkout", "-qb", branch, "main"]);
        repo.edit(branch, "a.c", from, to);
    }
    repo.git(&["checkout", "-qb", "left", "one"]);
    repo.step(&["merge", "-q", "two"]);
    repo.git(&["checkout", "-qb", "right", "two"]);
    repo.git(&["merge", "-q", "--no-commit", "one"]);
    repo.edit("Merge with a change", "a.c", "return sum", "return -sum");
    repo.git(&["checkout", "-q", "main"]);
    repo.commit("Elsewhere", &[("b.c", "int b;\n")]);
    repo.step(&["merge", "-q", "left", "right", "three"]);
    assert_agrees_with_git(&repo, "b", &[], "octopus");
}

#[test]
fn a_second_root_merged_as_a_subtree() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("main.c", "int main;\n")]);
    repo.git(&["checkout", "-q", "--orphan", "library"]);
    repo.git(&["rm", "-rfq", "."]);
    repo.commit("Library", &[("a.c", METER)]);
    repo.edit("Library change", "a.c", "sum = 0", "sum = 1");
    repo.git(&["checkout", "-q", "main"]);
    repo.git(&["merge", "-q", "-s", "ours", "--no-commit", "--allow-unrelated-histories", "library"]);
    repo.git(&["read-tree", "--prefix=lib/", "-u", "library"]);
    repo.commit("Merge the library", &[]);
    assert_agrees_with_git(&repo, "b", &[], "subtree");
}

#[test]
fn whitespace_ignored_commits_and_moves() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("a.c", METER), ("b.c", "int other;\n")]);
    repo.edit("Change", "a.c", "whole / count", "whole % count");
    repo.edit("Indent", "a.c", "\t", "    ");
    assert_agrees_with_git(&repo, "classic", &["-w"], "whitespace");

    let ignored = repo.edit("Rename", "a.c", "index", "position");
    repo.git(&["config", "blame.ignoreRevsFile", &repo.outside("ignored", &ignored)]);
    assert_agrees_with_git(&repo, "classic", &["-w"], "ignored");

    let content = repo.read("a.c");
    let (top, average) = content.split_at(content.find("int average").unwrap());
    repo.commit("Move", &[("a.c", top), ("b.c", &format!("int other;\n{average}"))]);
    assert_agrees_with_git(&repo, "classic", &["-w", "-M", "-C"], "moved");
}
