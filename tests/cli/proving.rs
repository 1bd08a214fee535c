//! Tests of `--run`, which turns a ranking into a proof by running a command at old commits.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::{BINARY, METER, Sandbox, column, run, sorted, strings};

/// This command fails at exactly the commits that have the meter's bug.
const IN_BOUNDS: &str = "! grep 'index <= count' src/meter.c";

/// Makes this many commits that have nothing to do with the bug, and returns their ids.
fn unrelated_commits(repo: &Sandbox, count: usize) -> Vec<String> {
    (0..count).map(|_| repo.commit("Note", &[("notes", &repo.clock.get().to_string())])).collect()
}

fn outcome_name(record: &Value) -> &str {
    record["proof"]["outcome"].as_str().unwrap()
}

/// Returns the name of a proof's outcome, and the commits that it leaves.
fn outcome(record: &Value) -> (&str, Vec<String>) {
    (outcome_name(record), strings(&record["proof"]["commits"]))
}

/// Returns the `outcome` of a search that proved this commit.
fn proved(id: &str) -> (&'static str, Vec<String>) {
    ("proved", vec![id.to_owned()])
}

/// Returns every file below a folder, with its content.
fn snapshot(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut paths: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(snapshot(&path));
        } else {
            files.push((path.clone(), std::fs::read(path).unwrap()));
        }
    }
    files
}

/// Tells whether any search has left its scratch work tree behind.
fn has_work_tree(repo: &Sandbox) -> bool {
    let mut searches = std::fs::read_dir(repo.home().join(".cache/git-szz/runs")).unwrap();
    searches.any(|search| search.unwrap().path().join("work").exists())
}

/// Tells whether the process whose id is in this file still exists.
fn is_running(id_file: &Path) -> bool {
    Path::new("/proc").join(std::fs::read_to_string(id_file).unwrap().trim()).exists()
}

#[test]
fn a_likely_culprit_is_proved_in_four_runs_and_the_repository_is_untouched() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("src/meter.c", METER)]);
    let before = unrelated_commits(&repo, 3);
    repo.git(&["tag", "v1"]);
    let culprit = repo.edit("Count from one", "src/meter.c", "index < count", "index <= count");
    repo.git(&["tag", "v2"]);
    let after = unrelated_commits(&repo, 3);
    repo.write("tests/bounds.sh", format!("git describe --tags --always && {IN_BOUNDS}"));
    let fix = repo.edit("Stop", "src/meter.c", "index <= count", "index != count");
    repo.git(&["bisect", "start", "--no-checkout", "HEAD", "v1"]);
    repo.write("notes", "unsaved");
    let untouched = snapshot(&repo.dir);

    let arguments = ["szz", "--format=json", "--releases", "--run", "git branch -f mine; sh tests/bounds.sh"];
    let done = run(repo.command("git").args(arguments).env("GIT_DIR", repo.dir.join(".git")), "");
    let record = &done.records()[0];
    assert_eq!((outcome(record), strings(&record["verdict"])), (proved(&culprit), vec![culprit.clone()]));
    let runs = &record["proof"]["runs"];
    let best = &record["candidates"][0];
    assert_eq!(column(runs, "commit")[..2], [fix, after[2].clone()]);
    assert_eq!(sorted(column(runs, "commit")[2..].to_vec()), sorted([culprit.clone(), before[2].clone()]));
    assert_eq!((&best["confidence"], &best["releases"]["affected"]), (&json!("high"), &json!(["v2"])));
    assert!(strings(&record["proof"]["output"]).contains(&"v2".to_owned()), "{record}");
    assert!(column(runs, "log").iter().all(|log| Path::new(log).is_file()));
    assert!(done.stderr.contains("8 commits left; the search gives"), "{}", done.stderr);
    assert!(snapshot(&repo.dir) == untouched && !has_work_tree(&repo));

    let text = repo.cloned(&["--bare"]).szz(&["--run", "sh tests/bounds.sh"]).ok();
    for line in
        ["high (proved)", "proved in 4 runs", "Carried:     tests/bounds.sh", "| \tfor (int index = 0; index <= count"]
    {
        assert!(text.contains(line), "{line}: {text}");
    }
    let partial = repo.cloned(&["--filter=blob:none", "--no-checkout"]);
    assert_eq!(outcome(&partial.json(&["--run", "sh tests/bounds.sh"])), proved(&culprit));
}

#[test]
fn a_bug_that_became_reachable_on_a_branch_is_reported_with_its_older_lines() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("src/meter.c", METER)]);
    let writer = repo.edit("Count from one", "src/meter.c", "index < count", "index <= count");
    repo.git(&["checkout", "-qb", "side"]);
    unrelated_commits(&repo, 2);
    let switch = repo.commit("Turn it on", &[("on", "")]);
    unrelated_commits(&repo, 2);
    repo.git(&["checkout", "-q", "main"]);
    repo.commit("Ready", &[("ready", "")]);
    let merge = repo.step(&["merge", "-q", "--no-edit", "side"]);
    repo.edit(&format!("Stop\n\nFixes: {writer}"), "src/meter.c", "index <= count", "index != count");

    let test = format!("! test -e on || {IN_BOUNDS}");
    let record = repo.json(&["--run", &test]);
    assert_eq!((outcome(&record), &record["proof"]["written"]), (proved(&switch), &json!(writer)));
    assert!(strings(&record["warnings"])[0].contains("not where the test begins to fail"));
    assert_eq!(repo.szz(&["--run", &test, "--trailer"]).ok(), format!("Fixes: {} (\"Turn it on\")\n", &switch[..12]));
    let text = repo.szz(&["--run", &format!("! test -e ready || {test}")]).ok();
    assert!(text.contains(&format!("{} made the test fail, but an older commit wrote", &merge[..7])), "{text}");
    assert!(text.contains("passes at each of its parents") && text.contains("Count from one"), "{text}");
}

#[test]
fn a_command_that_does_not_tell_the_bug_stops_the_search() {
    let repo = Sandbox::new();
    repo.simple_bug();
    repo.szz(&["--run", "echo broken; false"]).fails(128, "does not pass with the fix (exit 1)");
    repo.szz(&["--run", "true"]).fails(128, "passes without the fix");
    repo.szz(&["--run", "./absent.sh"]).fails(128, "--carry <path>");
    repo.szz(&["--run", &format!("{IN_BOUNDS} || exit 125")]).fails(128, "cannot test the code without the fix");
    repo.szz(&["--run", &format!("{IN_BOUNDS} || exit 139")]).fails(128, "exited with 139");
    repo.szz(&["--run", IN_BOUNDS, "--fails-with", "other"]).fails(128, "does not match --fails-with");
    repo.szz(&["--run", IN_BOUNDS, "--carry", "absent"]).fails(128, "there is no file 'absent'");
    repo.szz(&["--run", "true", "HEAD~2..HEAD"]).fails(129, "--run takes one fix");
    repo.szz(&["--run", "true", "--run-timeout", "soon"]).fails(129, "expected a number of seconds");
    repo.szz(&["--repeat", "2"]).fails(129, "--run");
    assert!(!has_work_tree(&repo));
    repo.commit("Set", &[(".git-szz.toml", "version = 1\nrun = \"touch ~/ran\"\n")]);
    repo.szz(&["HEAD^"]);
    assert!(!repo.home().join("ran").exists());
}

#[test]
fn commits_that_cannot_be_tested_give_outcomes_short_of_a_proof() {
    let repo = Sandbox::new();
    unrelated_commits(&repo, 2);
    let born = repo.commit("Add the meter", &[("src/meter.c", &METER.replace("index < count", "index <= count"))]);
    let next = repo.commit("Build it", &[("Makefile", "")]);
    unrelated_commits(&repo, 1);
    repo.edit("Stop", "src/meter.c", "index <= count", "index != count");

    let test = format!("cat src/meter.c >/dev/null && {IN_BOUNDS}");
    let record = repo.json(&["--run", &test, "--fails-with", r"^\s+for "]);
    assert_eq!(
        (outcome(&record), strings(&record["verdict"])),
        (("fails-throughout", vec![born.clone()]), vec![born.clone()])
    );
    assert_eq!(record["candidates"][0]["confidence"], "medium");
    assert!(repo.szz(&["--run", &test]).ok().contains("No such file"));
    let test = format!("test -e src || echo 'ImportError: no meter'; {test}");
    assert!(repo.szz(&["--run", &test]).stderr.contains("(exit 1, ImportError) than where the bug shows (exit 1)"));

    let late = repo.json(&["--run", &format!("test -e Makefile || exit 125; {IN_BOUNDS}")]);
    assert_eq!(
        (outcome(&late), strings(&late["verdict"])),
        (("fails-throughout", vec![next.clone()]), vec![born.clone()])
    );

    let test = format!("test -e src || exit 0; test -e Makefile || exit 125; {IN_BOUNDS}");
    assert_eq!(outcome(&repo.json(&["--run", &test])), ("one-of", vec![next, born]));
    assert!(repo.szz(&["--run", &test]).ok().contains("one of 2 commits"));
    assert_eq!(repo.szz(&["--run", &test, "--trailer"]).ok(), "");

    let record = repo.cloned(&["--depth=5"]).json(&["--run", IN_BOUNDS]);
    assert_eq!((outcome_name(&record), &record["warnings"]), ("proved", &json!([])));
    let record = repo.cloned(&["--depth=3"]).json(&["--run", IN_BOUNDS]);
    assert_eq!((outcome_name(&record), &record["candidates"][0]["confidence"]), ("fails-throughout", &json!("low")));
}

#[test]
fn an_uncommitted_fix_is_tested_with_its_modes_and_binary_files() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("src/meter.c", METER)]);
    let culprit = repo.edit("Count from one", "src/meter.c", "index < count", "index <= count");
    repo.write("src/meter.c", METER.replace("index < count", "index != count"));
    repo.write("src/new.c", "");
    repo.write("tests/data", b"\0\x01");
    repo.write("tests/check", format!("#!/bin/sh\ntest -s tests/data || exit 125\ngrep -q '!=' src/meter.c || ! test -e src/new.c || exit 125\n{IN_BOUNDS}\n"));
    run(repo.command("chmod").args(["+x", "tests/check"]), "").ok();
    repo.git(&["add", "."]);
    let patch = repo.outside("fix.diff", repo.git_with(&["diff", "--cached", "--binary"], "").ok());
    let untouched = snapshot(&repo.dir);
    for how in ["--staged", "--worktree", &format!("--patch={patch}")] {
        let record = repo.json(&["--run", "tests/check", how]);
        assert_eq!(
            (outcome(&record), &record["proof"]["runs"][0]["commit"]),
            (proved(&culprit), &Value::Null),
            "{how}"
        );
        assert_eq!(strings(&record["proof"]["carried"]), ["tests/check", "tests/data"]);
    }
    assert!(snapshot(&repo.dir) == untouched);
    let record = repo.json(&["--run", IN_BOUNDS, "--staged", "--no-carry", "--carry", "tests/data"]);
    assert_eq!(strings(&record["proof"]["carried"]), ["tests/data"]);
}

#[test]
fn with_no_fix_it_searches_from_lines_or_from_a_good_commit() {
    let repo = Sandbox::new();
    let first = repo.commit("Start", &[("src/meter.c", METER)]);
    unrelated_commits(&repo, 2);
    let culprit = repo.edit("Count from one", "src/meter.c", "index < count", "index <= count");
    unrelated_commits(&repo, 2);
    repo.write("repro/check.sh", IN_BOUNDS);
    for clue in [["-L", "src/meter.c:6"], ["--good", &first]] {
        let record = repo.json(&[&["--run", "sh repro/check.sh", "--carry", "repro"], &clue[..]].concat());
        assert_eq!(outcome(&record), proved(&culprit));
    }
    repo.szz(&["--run", IN_BOUNDS, "--good", "HEAD^"]).fails(128, "does not pass at --good");
    repo.szz(&["--run", "no-such-command", "-L", "src/meter.c:6"]).fails(128, "could not run the command");
}

#[test]
fn flaky_tests_are_repeated_and_hangs_are_ended() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    let flaky = format!("if rm ../flip; then {IN_BOUNDS}; else touch ../flip; fi");
    let record = repo.json(&["--run", &flaky, "--repeat", "2"]);
    assert_eq!((outcome(&record), &record["proof"]["runs_for_a_pass"]), (proved(&culprit), &json!(6)));

    let hang = format!("{IN_BOUNDS} || {{ setsid sleep 600 & echo $! >~/daemon; sleep 600; }}");
    let record = repo.json(&["--run", &hang, "--run-timeout", "2s"]);
    assert_eq!((outcome(&record), &record["proof"]["runs"][1]["timed_out"]), (proved(&culprit), &json!(true)));
    assert!(!is_running(&repo.home().join("daemon")));
}

#[test]
fn an_interrupted_search_carries_on_without_repeating_a_run() {
    let repo = Sandbox::new();
    let [first, culprit, fix] = repo.simple_bug();
    let test = format!(
        "if test $(git rev-parse HEAD) = {first} && mkdir ~/once; then sleep 600 & echo $! >~/id; mv ~/id ~/sleeper; wait; fi
         git rev-parse HEAD >>~/runs; {IN_BOUNDS}"
    );
    let mut search = repo.command(BINARY).args(["--run", &test]).stderr(Stdio::null()).spawn().unwrap();
    while !repo.home().join("sleeper").exists() {
        assert!(search.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    repo.szz(&["--run", &test]).fails(128, "already running");
    run(repo.command("sh").args(["-c", &format!("kill -INT {}", search.id())]), "").ok();
    assert_eq!(search.wait().unwrap().code(), Some(130));
    assert!(!is_running(&repo.home().join("sleeper")) && !has_work_tree(&repo));

    let runs = || std::fs::read_to_string(repo.home().join("runs")).unwrap();
    assert_eq!(outcome(&repo.json(&["--run", &test])), proved(&culprit));
    assert_eq!(runs(), format!("{fix}\n{culprit}\n{first}\n"));
    repo.json(&["--run", &test]);
    assert_eq!(runs().lines().count(), 6, "a finished search is not reused");
}

#[test]
fn one_work_tree_serves_every_run_and_a_changed_file_never_looks_unchanged() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("limit.py", "LIMIT = 1\n"), ("still", "")]);
    let culprit = repo.edit("Raise", "limit.py", "1", "2");
    repo.edit("Lower", "limit.py", "2", "0");
    let test = "stat -c '%Y %s' limit.py >>built; stat -c %y still >>ages; cp built ages ~; ! grep 2 limit.py";
    assert_eq!(outcome(&repo.json(&["--run", test])), proved(&culprit));
    let distinct = |name: &str| {
        std::fs::read_to_string(repo.home().join(name))
            .unwrap()
            .lines()
            .collect::<std::collections::BTreeSet<_>>()
            .len()
    };
    assert_eq!((distinct("built"), distinct("ages")), (3, 1));
}

#[test]
fn a_file_that_the_clone_lacks_is_left_out_with_a_warning() {
    let repo = Sandbox::new();
    repo.commit("Add a font", &[("font.otf", "large")]);
    let [_, culprit, _] = repo.simple_bug();
    let blob = repo.git(&["rev-parse", "HEAD:font.otf"]);
    std::fs::remove_file(repo.dir.join(".git/objects").join(&blob[..2]).join(&blob[2..])).unwrap();
    let record = repo.json(&["--run", IN_BOUNDS]);
    assert_eq!(outcome(&record), proved(&culprit));
    assert!(strings(&record["warnings"]).iter().any(|warning| warning.contains("lacks: font.otf")), "{record}");
}

#[test]
fn submodules_follow_each_commit() {
    let library = Sandbox::new();
    let repo = Sandbox::new();
    let sound = library.commit("Start", &[("state", "sound")]);
    let broken = library.commit("Break", &[("state", "broken")]);
    repo.commit("Start", &[("lib/state", "copied")]);
    repo.git(&["rm", "-rq", "lib"]);
    repo.git(&["-c", "protocol.file.allow=always", "submodule", "add", "-q", library.dir.to_str().unwrap(), "lib"]);
    let move_to = |commit: &str| {
        repo.git(&["-C", "lib", "checkout", "-q", commit]);
        repo.commit("Move the library", &[])
    };
    let culprit = move_to(&broken);
    unrelated_commits(&repo, 1);
    move_to(&sound);
    let test = "test -e lib/state || exit 125; ! grep broken lib/state";
    assert_eq!(outcome(&repo.json(&["--run", test])), proved(&culprit));
    let bare = repo.cloned(&["--bare"]);
    bare.szz(&["--run", test]).fails(128, "the submodule lib was left empty");
    bare.git(&["config", "protocol.file.allow", "always"]);
    bare.szz(&["--run", test]).fails(128, "allow fetching it with --fetch-submodules");
    assert_eq!(outcome(&bare.json(&["--run", test, "--fetch-submodules"])), proved(&culprit));
}
