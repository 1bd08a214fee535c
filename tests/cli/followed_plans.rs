//! A backport plan is safe to follow, and can be triaged.

use serde_json::{Value, json};

use crate::sandbox::{METER, Sandbox};

/// Returns a repository whose branch `stable` is at its first commit, and a trailer that blames that commit.
fn forked(files: &[(&str, &str)]) -> (Sandbox, String) {
    let repo = Sandbox::new();
    let start = repo.commit("Start", &[&[("meter.c", METER)], files].concat());
    repo.git(&["branch", "stable"]);
    (repo, format!("\n\nFixes: {start}"))
}

fn on_stable(repo: &Sandbox, work: impl FnOnce() -> String) {
    repo.git(&["checkout", "-q", "stable"]);
    work();
    repo.git(&["checkout", "-q", "main"]);
}

fn entry(repo: &Sandbox, id: &str, args: &[&str]) -> Value {
    let run = repo.szz(&[&["--format=json", "--backport", "stable"], args].concat());
    let record = run.records().into_iter().find(|record| record["fix"]["id"] == id);
    record.unwrap_or_else(|| panic!("{id} is not in {run:?}"))["backport"].clone()
}

fn picks(repo: &Sandbox, args: &[&str]) -> Vec<String> {
    let list = repo.szz(&[&["--backport", "stable", "--todo=cherry-pick"], args].concat()).stdout;
    list.lines().map(str::to_owned).collect()
}

fn text(repo: &Sandbox) -> String {
    repo.szz(&["--backport", "stable"]).ok()
}

#[test]
fn a_pick_depends_on_what_defines_the_names_that_it_uses() {
    for (name, definition) in [
        ("clamp(count)", "int clamp(int count)\n{\n\treturn count;\n}\n"),
        ("MOST", "#define MOST 9\n"),
        ("limits->most", "struct limits {\n\tint most;\n};\n"),
    ] {
        let (repo, fixes) = forked(&[("other.c", "struct limits *limits;\n")]);
        let helper = repo.commit("feat: add a helper", &[("util.h", definition)]);
        repo.commit("Comment", &[("util.h", &format!("/* Helpers. */\n{definition}"))]);
        let fix = repo.edit(&format!("Stop early{fixes}"), "meter.c", "index < count", &format!("index < {name}"));
        let pick = entry(&repo, &fix, &[]);
        assert_eq!(
            [&pick["clean"], &pick["conflicts"], &pick["depends_on"]],
            [&json!(false), &json!([]), &json!([helper])]
        );
        assert_eq!(
            (&pick["dependencies"][0]["kind"], &pick["clean_after_dependencies"]),
            (&json!("definition"), &json!(true))
        );
        assert!(text(&repo).contains("which the branch lacks; it applies after what it depends on"));
    }
}

#[test]
fn an_import_or_a_variable_that_came_earlier_is_a_dependency_too() {
    let code = "package a\n\nimport (\n\t\"fmt\"\n\t\"lib/errors/codes\"\n)\n\nfunc run() error {\n\tfirst()\n\tsecond()\n\tthird()\n\treturn fmt.Errorf(\"x\")\n}\n";
    for (anchor, added, used) in
        [("\t\"fmt\"\n", "\t\"errors\"\n", "errors.New(\"x\")"), ("\tfirst()\n", "\terr := open()\n", "err")]
    {
        let (repo, fixes) = forked(&[("a.go", code), ("b.go", "package a\n\nimport \"errors\"\n\nvar err error\n")]);
        let earlier = repo.edit("Prepare", "a.go", anchor, &format!("{added}{anchor}"));
        let fix = repo.edit(&format!("Return the cause{fixes}"), "a.go", "fmt.Errorf(\"x\")", used);
        assert_eq!(entry(&repo, &fix, &["--strict"])["depends_on"], json!([earlier]), "{used}");
    }
}

#[test]
fn a_pick_that_removes_an_import_depends_on_what_removed_its_other_uses() {
    let steps = "\tone()\n\ttwo()\n\tthree()\n";
    let go = format!("package a\n\nimport (\n\t\"fmt\"\n)\n\nfunc run() {{\n\tfmt.first()\n{steps}\tOTHER()\n}}\n");
    let python = format!("import fmt\n\n\ndef run():\n\tfmt.first()\n{steps}\tOTHER()\n");
    for (path, code, import) in [("a.go", &go, "\t\"fmt\"\n"), ("a.py", &python, "import fmt\n")] {
        for (other, is_use) in [("fmt.last", true), ("page.fmt", false)] {
            let (repo, fixes) = forked(&[(path, &code.replace("OTHER", other))]);
            let earlier = repo.edit("Simplify", path, other, "finish");
            repo.write(path, repo.read(path).replace(import, ""));
            let fix = repo.edit(&format!("Start in silence{fixes}"), path, "fmt.first", "start");
            let expected = if is_use { json!([earlier]) } else { json!([]) };
            assert_eq!(entry(&repo, &fix, &["--strict"])["depends_on"], expected, "{path} {other}");
            assert_eq!(text(&repo).contains("removes the import of fmt, which the branch still uses"), is_use);
        }
    }
}

#[test]
fn a_pick_depends_on_a_new_header_unless_the_branch_includes_one_of_that_name() {
    for (other, is_lacked) in [("int other;\n", true), ("#include <lib/limits.h>\n", false)] {
        let (repo, fixes) = forked(&[("old.h", "int clamp(int count);\n"), ("other.c", other)]);
        std::fs::create_dir(repo.dir.join("lib")).unwrap();
        repo.git(&["mv", "old.h", "lib/limits.h"]);
        let moved = repo.commit("Move the header", &[]);
        let includes = "#include <stdlib.h>\n#include \"../lib/limits.h\"\n";
        let fix = repo.commit(&format!("Declare it{fixes}"), &[("meter.c", &format!("{includes}{METER}"))]);
        assert_eq!(entry(&repo, &fix, &[])["depends_on"], if is_lacked { json!([moved]) } else { json!([]) });
        assert_eq!(text(&repo).contains("uses lib/limits.h, which the branch lacks; it applies after"), is_lacked);
    }
}

#[test]
fn a_name_of_a_library_or_one_that_only_moved_is_no_dependency() {
    let clamp = "int clamp(int count)\n{\n\treturn count;\n}\n";
    let (repo, fixes) = forked(&[("old.c", &format!("int kept;\n{clamp}"))]);
    repo.commit(
        "Move",
        &[("old.c", "int kept;\n"), ("new.c", &format!("{clamp}int f(void)\n{{\n\treturn labs(1);\n}}\n"))],
    );
    let fix = repo.edit(&format!("Stop early{fixes}"), "meter.c", "index < count", "index < clamp(labs(count))");
    assert_eq!(picks(&repo, &[]), [fix]);
}

#[test]
fn a_prerequisite_is_picked_with_its_follow_up_and_noautosel_is_obeyed() {
    let (repo, fixes) = forked(&[]);
    let first = repo.commit("Prepare", &[("setup.c", "int ready = 0;\n")]);
    let mended = repo.edit(&format!("Be ready\n\nFixes: {first}"), "setup.c", "0", "1");
    let tag = format!("\nCc: <stable@example.invalid> # 1.x: {}: Prepare", &first[..9]);
    let fix = repo.edit(&format!("Start at one{fixes}{tag}"), "meter.c", "sum = 0", "sum = 1");
    let tag = "\nCc: <stable+noautosel@example.invalid> # too risky";
    let risky = repo.edit(&format!("Round{fixes}{tag}"), "meter.c", "whole / count", "whole % count");
    assert_eq!(picks(&repo, &[]), [&*first, &mended, &fix]);
    assert_eq!(picks(&repo, &[&fix]), [&*first, &mended, &fix]);
    assert_eq!(entry(&repo, &fix, &[])["depends_on"], json!([first]));
    let refused = entry(&repo, &risky, &[]);
    assert!(refused["status"] == "rejected" && refused["reason"].as_str().unwrap().ends_with("too risky"), "{refused}");
    on_stable(&repo, || repo.edit("Drift", "meter.c", "int index", "long index"));
    assert!(picks(&repo, &[]).is_empty());
}

#[test]
fn a_series_of_reverts_is_taken_whole_or_not_at_all() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("meter.c", METER), ("docs/meter.rst", "Sums.\n")]);
    repo.write("docs/meter.rst", "Sums all.\n");
    let bad = repo.edit("Count one more", "meter.c", "index < count", "index <= count");
    let repair = repo.edit("Fix the bound", "meter.c", "index <= count", "index <= count - 1");
    repo.git(&["branch", "stable"]);
    let first = repo.step(&["revert", &repair]);
    repo.commit("Add a tool", &[("tool.c", "int tool;\n")]);
    let second = repo.step(&["revert", &bad]);
    assert_eq!(picks(&repo, &[&first]), [&*first, &second]);
    assert_eq!(entry(&repo, &first, &[])["reason"], format!("it has the culprit {repair}"));

    on_stable(&repo, || repo.commit("Reword", &[("docs/meter.rst", "Adds all up.\n")]));
    assert!(picks(&repo, &[]).is_empty());
    assert_eq!(entry(&repo, &first, &[])["waits_for"], json!([second]));
    assert!(text(&repo).contains("after what it depends on, only documentation conflicts"));
}

#[test]
fn a_fix_waits_for_a_follow_up_that_names_it() {
    let (repo, fixes) = forked(&[]);
    let fix = repo.edit(&format!("Start at one{fixes}"), "meter.c", "sum = 0", "sum = 1");
    repo.edit("Round", "meter.c", "whole / count", "whole % count");
    let follow_up = repo.edit(&format!("Take the one off\n\nFixes: {fix}"), "meter.c", "whole %", "(whole - 1) %");
    assert!(picks(&repo, &[]).is_empty());
    assert_eq!(entry(&repo, &fix, &[])["waits_for"], json!([follow_up]));
}

#[test]
fn a_reverted_dependency_is_flagged_and_a_changelog_drags_in_nothing() {
    let (repo, fixes) = forked(&[("NEWS", "- Start\n")]);
    repo.write("NEWS", "- Scale\n- Start\n");
    let feature = repo.edit("Scale", "meter.c", "values[index];", "values[index] * 2;");
    let fix = repo.edit(&format!("Stop early{fixes}"), "meter.c", "index < count", "index < count - 1");
    repo.write("NEWS", "- Round\n- Scale\n- Start\n");
    let noted = repo.edit(&format!("Round{fixes}"), "meter.c", "whole / count", "whole % count");
    repo.write("NEWS", "- Round\n- Start\n");
    let revert = repo.edit(&format!("Revert \"Scale\"\n\nThis reverts commit {feature}."), "meter.c", " * 2;", ";");
    assert_eq!(entry(&repo, &fix, &[])["dependencies"][0]["reverted_by"], revert);
    let pick = entry(&repo, &noted, &[]);
    assert_eq!(
        [&pick["conflicts"], &pick["only_docs"], &pick["depends_on"]],
        [&json!(["NEWS"]), &json!(true), &json!([])]
    );
    let text = text(&repo);
    assert!(
        text.contains("(upstream reverted it in ") && text.contains("conflicts only in documentation (NEWS)\n"),
        "{text}"
    );
}

#[test]
fn a_pull_request_counts_by_the_title_in_its_merge() {
    for (title, is_fix) in [("fix: the sum is too low", true), ("feat: fix the start at one", false)] {
        let (repo, _) = forked(&[]);
        repo.git(&["checkout", "-qb", "topic"]);
        let commits = [
            repo.commit("Notes", &[("notes.c", "int noted;\n")]),
            repo.edit("wip", "meter.c", "sum = 0", "sum = 2"),
            repo.edit("More", "meter.c", "sum = 2", "sum = 1"),
        ];
        repo.git(&["checkout", "-q", "main"]);
        repo.step(&["merge", "--no-ff", "-m", &format!("Merge pull request #7 from a/topic\n\n{title}"), "topic"]);
        assert_eq!(picks(&repo, &["--strict"]), if is_fix { &commits[..] } else { &[] });
    }
}

#[test]
fn the_list_obeys_the_comment_character_and_can_name_the_originals() {
    let (repo, fixes) = forked(&[]);
    let fix = repo.edit(&format!("Start at $(touch ran) '{fixes}"), "meter.c", "sum = 0", "sum = 1");
    repo.edit(&format!("Round{fixes}"), "meter.c", "whole / count", "whole % count");
    on_stable(&repo, || repo.edit("Drift", "meter.c", "int whole", "long whole"));
    repo.git(&["config", "core.commentChar", ";"]);
    let list = repo.szz(&["--backport", "stable", "--todo=rebase-x"]).ok();
    assert!(list.contains("\n; needed, but conflicts in meter.c"), "{list}");
    let list = repo.outside("todo", list);
    repo.git(&["checkout", "-q", "stable"]);
    repo.git(&["-c", &format!("sequence.editor=cp {list}"), "rebase", "-qi", "HEAD"]);
    assert!(repo.git(&["log", "-1", "--format=%b"]).ends_with(&format!("(cherry picked from commit {fix})")));
    assert!(!repo.dir.join("ran").exists());
}

#[test]
fn each_fix_says_why_it_is_one_and_guesses_stand_apart() {
    let (repo, fixes) = forked(&[]);
    let guess = repo.edit("Start at one", "meter.c", "sum = 0", "sum = 1");
    let stated = repo.edit(&format!("Round{fixes}"), "meter.c", "whole / count", "whole % count");
    let all = ["--all-commits", "stable..main"];
    let [guessed, named] = [&guess, &stated].map(|id| entry(&repo, id, &all));
    assert_eq!(
        [&guessed["guess"], &named["guess"], &named["why"]],
        [&json!(true), &json!(false), &json!("names its culprit")]
    );
    let show = |more: &[&str]| repo.szz(&[&["--backport", "stable"], &all[..], more].concat());
    let report = show(&[]);
    let (before, after) = report.stdout.split_once("Guesses.").unwrap();
    assert!(
        before.contains("Round") && after.contains("Start at one") && report.stderr.contains("(1 guess)"),
        "{report:?}"
    );
    let list = show(&["--todo"]).ok();
    assert!(list.contains("Start at one [guess: ") && list.contains("Round [names its culprit]"), "{list}");
}

#[test]
fn a_link_to_a_report_is_only_a_guess_that_the_commit_is_a_fix() {
    let link = "Reported-at: https://example.invalid/browse/METER-7";
    for (start, is_guess) in [
        ("Add a way to start at one\n\n", true),
        ("Fix the start\n\n", false),
        ("Start at one\n\nThis is CVE-2099-0001.\n\n", false),
        ("Start at one\n\nCc: stable@example.invalid\n", false),
    ] {
        let (repo, _) = forked(&[]);
        let commit = repo.edit(&format!("{start}{link}"), "meter.c", "sum = 0", "sum = 1");
        assert_eq!(entry(&repo, &commit, &[])["guess"], is_guess, "{start}");
        assert_eq!(text(&repo).contains("links to a report"), is_guess, "{start}");
    }
}

#[test]
fn release_notes_drag_in_no_feature() {
    let (repo, fixes) = forked(&[("RELEASE_NOTES.txt", "Start\n")]);
    repo.commit("Add a tool", &[("tool.c", "int tool;\n"), ("RELEASE_NOTES.txt", "Tool\nStart\n")]);
    repo.write("RELEASE_NOTES.txt", "Sum\nTool\nStart\n");
    let fix = repo.edit(&format!("Start at one{fixes}"), "meter.c", "sum = 0", "sum = 1");
    let pick = entry(&repo, &fix, &[]);
    assert_eq!([&pick["only_docs"], &pick["depends_on"]], [&json!(true), &json!([])]);
}

#[test]
fn a_fresh_clone_is_told_the_name_under_which_it_has_the_branch() {
    let (origin, _) = forked(&[]);
    origin.cloned(&[]).szz(&["--backport", "stable"]).fails(128, "did you mean 'origin/stable'?");
}

#[test]
fn a_branch_keeps_a_file_of_rejected_commits() {
    let (repo, fixes) = forked(&[]);
    let fix = repo.edit(&format!("Start at one{fixes}"), "meter.c", "sum = 0", "sum = 1");
    repo.edit(&format!("Start at two\n\nFixes: {fix}"), "meter.c", "sum = 1", "sum = 2");
    let reject = |lines: &str| on_stable(&repo, || repo.commit("Triage", &[(".git-szz-rejected", lines)]));
    reject(&format!("version 1\n# For 1.0.1\n\n{} changes the output\r\n0123456789abcdef\n", &fix[..10]));
    let run = repo.szz(&["--backport", "stable"]);
    assert!(run.stdout.starts_with("rejected ") && run.stdout.contains("rejected: changes the output\n"), "{run:?}");
    assert!(
        run.stderr.contains("rejected:5: 0123456789abcdef is no commit") && run.stderr.contains("1 rejected"),
        "{run:?}"
    );
    assert!(picks(&repo, &[]).is_empty());
    reject(&format!("\u{feff}# For 1.0.1\r{fix}\r"));
    assert!(picks(&repo, &[]).is_empty());
    reject("the first one\n");
    repo.szz(&["--backport", "stable"]).fails(128, ".git-szz-rejected:1: the line does not start with");
    reject("version 2\n");
    repo.szz(&["--backport", "stable"]).fails(128, "reads only version 1");
}

#[test]
fn a_saved_plan_reads_as_a_fresh_one() {
    let (repo, fixes) = forked(&[]);
    repo.edit("Fix the start", "meter.c", "sum = 0", "sum = 1");
    repo.edit("Widen", "meter.c", "int whole", "long whole");
    repo.edit(&format!("Round{fixes}"), "meter.c", "whole / count", "whole % count");
    let json = repo.szz(&["--backport", "stable", "--format=json"]).ok();
    let show = |file: &str, more: &[&str]| repo.szz(&[&["--backport", "stable", "--results", file], more].concat());
    let saved = repo.outside("plan.jsonl", &json);
    for format in [&[][..], &["--oneline"], &["--todo"], &["--todo=cherry-pick"]] {
        assert_eq!(show(&saved, format).ok(), repo.szz(&[&["--backport", "stable"], format].concat()).ok());
    }
    assert!(show(&repo.outside("part", json.lines().last().unwrap()), &[]).stderr.contains("lack some picks"));
    show(&repo.outside("plain", repo.szz(&["--format=json"]).ok()), &[]).fails(128, "not a backport plan");
    show(&saved, &["--strict"]).fails(129, "shown whole");
    repo.szz(&["--backport", "main", "--results", &saved]).fails(128, "a plan for 'stable', not for 'main'");
    on_stable(&repo, || repo.commit("Release", &[("VERSION", "1\n")]));
    assert!(show(&saved, &["--todo"]).stderr.contains("has moved since"));
}

#[test]
fn the_report_dates_of_a_list_count() {
    let (repo, fixes) = forked(&[]);
    let fix = repo.edit(&format!("Start at one{fixes}"), "meter.c", "sum = 0", "sum = 1");
    let list =
        repo.outside("fixes.json", json!([{"fix_commit_hash": fix, "earliest_issue_date": "2020-01-02"}]).to_string());
    let reported = repo.json(&["--input", &list])["fix"]["reported"].clone();
    assert!(reported.is_string());
    for action in ["--backport", "--fixes-of"] {
        assert_eq!(repo.json(&[action, "stable", "--input", &list])["fix"]["reported"], reported);
    }
}

#[test]
fn a_pick_that_breaks_the_build_is_shown_with_the_compilers_line() {
    let (repo, fixes) = forked(&[]);
    let fix = repo.edit(&format!("Start at one{fixes}"), "meter.c", "sum = 0", "sum = 1");
    for line in ["./meter.go:4:2: undefined: one", "meter.c:4:2: error: no such name"] {
        let build = format!("grep -q 'sum = 0' meter.c || {{ echo 'a.c:1:1: warning: old'; echo '{line}'; false; }}");
        assert_eq!(entry(&repo, &fix, &["--run", &build])["failure"]["complaint"], line);
    }
}

#[test]
fn a_command_names_the_picks_that_break_it_in_few_runs() {
    let files: Vec<String> = (0..16).map(|number| format!("part{number}.c")).collect();
    let sound = |file: &str| format!("int {} = 0;\n", file.replace('.', "_"));
    let contents: Vec<String> = files.iter().map(|file| sound(file)).collect();
    let (repo, fixes) = forked(&files.iter().zip(&contents).map(|(file, text)| (&**file, &**text)).collect::<Vec<_>>());
    let mend = |number: usize| {
        let value = if [2, 5, 11].contains(&number) { "= -1" } else { "= 1" };
        repo.edit(&format!("Mend {number}{fixes}"), &files[number], "= 0", value)
    };
    let ids: Vec<String> = (0..16).map(mend).collect();
    let repaired = repo.edit(&format!("Repair\n\nFixes: {}", ids[2]), &files[2], "= -1", "= 2");
    let follow_up = repo.edit(&format!("Explain\n\nFixes: {}", ids[11]), &files[11], "int", "long");

    let run = repo.szz(&["--backport", "stable", "--format=json", "--run", "! grep -n -e -1 *.c"]);
    let with = |field: &str, holds: fn(&Value) -> bool| -> Vec<String> {
        let records = run.records().into_iter().filter(|record| holds(&record["backport"][field]));
        records.map(|record| record["fix"]["id"].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!((run.status, with("failure", Value::is_object)), (1, vec![ids[5].clone(), ids[11].clone()]), "{run:?}");
    let picked = with("clean", |clean| clean == true);
    assert!(picked.len() == 15 && picked.contains(&repaired) && !picked.contains(&follow_up), "{run:?}");
    assert!(run.stderr.matches("\nrun ").count() < 16, "{}", run.stderr);

    assert!(repo.szz(&["--backport", "stable", "--run", "true"]).stderr.contains("plan's 18 picks (1 run)"));
    repo.szz(&["--backport", "stable", "--run", "false"]).fails(128, "fails on the branch as it is");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}
