//! What a backport plan says of each pick is what `git cherry-pick` then does.

use std::os::unix::fs::PermissionsExt;

use fastrand::Rng;

use crate::sandbox::{Sandbox, run, sorted, strings};

const ATTRIBUTES: [&str; 4] = ["*.txt merge=union\n", "*.txt binary\n", "a* -merge\n", "*.txt merge=text\n"];

/// Returns the lines of a file, which no other file shares.
fn lines(random: &mut Rng) -> String {
    let mark = random.u32(..);
    (0..8).map(|line| format!("line {line} of {mark}\n")).collect()
}

/// Changes the work tree in one of the ways on which merges differ.
fn change_something(repo: &Sandbox, random: &mut Rng) {
    let listing = repo.git(&["ls-files", "*.txt"]);
    let file = random.choice(listing.lines().collect::<Vec<_>>()).unwrap();
    let (folder, _) = file.split_once('/').unwrap();
    let fresh = format!("{}/n{}.txt", ["one", "two", folder][random.usize(..3)], random.u8(..3));
    match random.u8(..16) {
        0 => repo.write(&fresh, lines(random)),
        1 => repo.write(&fresh, ""),
        2 if listing.lines().count() > 2 => drop(repo.git(&["rm", "-qf", file])),
        3 | 4 => drop(repo.git_with(&["mv", file, &fresh], "")),
        5 => drop(repo.git(&["mv", folder, &format!("moved{}", random.u16(..))])),
        6 => std::fs::set_permissions(repo.dir.join(file), PermissionsExt::from_mode(0o755)).unwrap(),
        7 => repo.write(format!("{}/.gitattributes", [".", folder][random.usize(..2)]), ATTRIBUTES[random.usize(..4)]),
        _ => {
            let mut lines: Vec<String> = repo.read(file).lines().map(|line| format!("{line}\n")).collect();
            let start = random.usize(..=lines.len());
            let end = lines.len().min(start + random.usize(..2));
            lines.splice(start..end, [format!("new {}\n", random.u32(..))]);
            repo.write(file, lines.concat());
        }
    }
    repo.git(&["add", "-A"]);
}

/// Follows the plan for a random history, and returns how many of its picks applied and how many conflicted.
fn follow_random_plan(seed: u64, settings: &[&str]) -> [usize; 2] {
    let (mut random, repo) = (Rng::with_seed(seed), Sandbox::new());
    for name in ["one/a.txt", "one/b.txt", "two/c.txt"] {
        repo.write(name, lines(&mut random));
    }
    let start = repo.commit("Start", &[("two/empty.txt", "")]);
    for step in 0..10 {
        (0..2).for_each(|_| change_something(&repo, &mut random));
        repo.commit(&format!("Mend {step}\n\nFixes: {start}"), &[]);
    }
    repo.git(&["checkout", "-qb", "stable", &start]);
    (0..4).for_each(|_| change_something(&repo, &mut random));
    repo.commit("Drift", &[]);
    repo.git(&["checkout", "-q", "main"]);
    let plan = repo.git_with(&[settings, &["szz", "--format=json", "--backport", "stable"]].concat(), "");
    assert_eq!(plan.status, 0, "seed {seed}: {plan:?}");
    repo.git(&["checkout", "-q", "stable"]);
    let [mut applied, mut conflicted] = [0, 0];
    for record in plan.records().iter().filter(|record| record["backport"]["status"] == "needed") {
        let pick =
            repo.git_with(&[settings, &["cherry-pick", "-n", record["fix"]["id"].as_str().unwrap()]].concat(), "");
        let conflicts = strings(&record["backport"]["conflicts"]);
        let unmerged = repo.git(&["diff", "--name-only", "--diff-filter=U"]);
        assert_eq!(conflicts.is_empty(), pick.status == 0, "seed {seed}: {record}\n{pick:?}");
        // A conflict between a file and a folder is named after the side that git moves out of the way.
        if !unmerged.is_empty() && !unmerged.contains('~') {
            assert_eq!(conflicts, sorted(unmerged.lines().map(str::to_owned)), "seed {seed}");
        }
        if record["backport"]["clean"] == true {
            assert_eq!(pick.status, 0, "seed {seed}: {record}");
            repo.git(&["commit", "-qm", "Pick"]);
            applied += 1;
        }
        conflicted += usize::from(pick.status != 0);
        repo.git(&["reset", "-q", "--hard"]);
    }
    [applied, conflicted]
}

#[test]
fn on_random_histories_every_clean_pick_and_every_conflict_is_gits() {
    let seeds = std::env::var("PICK_SEEDS").map_or(8, |count| count.parse().unwrap());
    let counts: Vec<[usize; 2]> = (0..seeds).map(|seed| follow_random_plan(seed, &[])).collect();
    let [applied, conflicted] = [0, 1].map(|kind| counts.iter().map(|count| count[kind]).sum::<usize>());
    println!("{applied} picks applied and {conflicted} conflicted");
    assert!(applied >= 10 && conflicted >= 10, "{counts:?}");
}

#[test]
fn the_settings_of_a_merge_are_obeyed() {
    let settings =
        ["merge.renames=false", "merge.directoryRenames=true", "diff.algorithm=myers", "merge.renormalize=true"];
    for (seed, setting) in (100..).zip(settings) {
        assert_ne!(follow_random_plan(seed, &["-c", setting]), [0, 0]);
    }
}

/// Returns a repository whose one fix changes the last line of `notes.txt`, while the branch has changed the first.
fn two_edits(attributes: &str) -> Sandbox {
    let repo = Sandbox::new();
    let start = repo.commit("Start", &[("notes.txt", "a\nb\nc\nd\ne\n"), (".gitattributes", attributes)]);
    repo.git(&["checkout", "-qb", "stable"]);
    repo.edit("Drift", "notes.txt", "a", "A");
    repo.git(&["checkout", "-q", "main"]);
    repo.edit(&format!("Mend\n\nFixes: {start}"), "notes.txt", "e", "E");
    repo
}

#[test]
fn no_merge_driver_or_filter_is_run() {
    let repo = two_edits("*.txt merge=own filter=own\n");
    let trace = repo.home().join("ran");
    let command = format!("touch {}; cat", trace.display());
    repo.git(&["config", "--global", "merge.own.driver", &command]);
    repo.git(&["config", "--global", "filter.own.smudge", &command]);
    for setting in ["merge.renormalize=true".to_owned(), format!("merge.own.driver={command}")] {
        let text = repo.git(&["-c", &setting, "szz", "--backport", "stable"]);
        assert!(text.contains("conflicts in notes.txt, unless your merge driver settles that"), "{text}");
    }
    assert!(!trace.exists());
}

#[test]
fn a_git_without_the_new_merge_tree_gives_the_same_answers() {
    for (attributes, is_clean) in [("", true), ("*.txt binary\n", false)] {
        let repo = two_edits(attributes);
        let real = run(repo.command("sh").args(["-c", "command -v git"]), "").ok();
        let old = repo
            .outside("git", format!("#!/bin/sh\n[ \"$1\" = merge-tree ] && exit 129\nexec {} \"$@\"\n", real.trim()));
        std::fs::set_permissions(old, PermissionsExt::from_mode(0o755)).unwrap();
        let script = "PATH=$HOME:$PATH exec git-szz --backport stable --format=json";
        let records = run(repo.command("sh").args(["-c", script]), "").records();
        assert_eq!(records[0]["backport"]["clean"], is_clean);
    }
}

#[test]
fn a_partial_clone_fetches_what_a_merge_reads_and_no_temporary_folder_stays() {
    let origin = two_edits("");
    let clone = origin.cloned(&["--filter=blob:none", "--no-checkout"]);
    let temporary = clone.home().join("tmp");
    std::fs::create_dir(&temporary).unwrap();
    let mut plan = clone.command("git");
    plan.args(["szz", "--backport", "origin/stable", "--format=json"]).env("TMPDIR", &temporary);
    assert_eq!(run(&mut plan, "").records()[0]["backport"]["clean"], true);
    assert_eq!(std::fs::read_dir(temporary).unwrap().count(), 0);
}
