//! Behaving like part of git.

use std::process::Stdio;

use serde_json::json;

use crate::sandbox::{Sandbox, run};

#[test]
fn the_text_report() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    repo.git(&["reset", "-q", "--hard", "HEAD^"]);
    let indent = repo.edit("Indent", "src/meter.c", "\tfor", "  for");
    let fix = repo.edit("Stop before the end", "src/meter.c", "<=", "!=");
    let (fix, culprit, indent) = (&fix[..7], &culprit[..7], &indent[..7]);
    let report = format!(
        "fix {fix} Stop before the end

  {culprit} Count from one (2020-01-03, Test)
    Confidence:  medium
    Found by:    tracing past what plain blame names
    Blamed from: src/meter.c:6
    Evidence:    wrote an earlier form of the line that the fix changes
    Filters:     whitespace ✓  comment ✓
    Skipped:     {indent} Indent (whitespace)
"
    );
    let classic = |option: &str| repo.szz(&["--algorithm=classic", option]).ok();
    assert_eq!(classic("HEAD"), report);
    assert_eq!(classic("--oneline"), format!("{fix} Stop before the end <- {culprit} medium\n"));
    assert!(
        classic("--explain").contains(&format!(
            "    {indent} Indent (skipped: whitespace)\n    {culprit} Count from one (wrote it)\n\n"
        ))
    );
    let hunk = repo.git(&["show", "--format=", culprit]);
    let lines = hunk.split_once("@@\u{20}\n").map_or_else(|| hunk.split_once("@@\n").unwrap().1, |parts| parts.1);
    assert!(classic("-p").trim_end().ends_with(lines), "{}", classic("-p"));
}

#[test]
fn json_has_every_promised_field() {
    let repo = Sandbox::new();
    let [_, culprit, fix] = repo.simple_bug();
    let mut record = repo.json(&["--algorithm=classic"]);
    record.as_object_mut().unwrap().remove("options");
    let expected = json!({
        "schema": 1, "version": env!("CARGO_PKG_VERSION"), "algorithm": "classic",
        "fix": {
            "id": fix, "subject": "Stop before the end", "author": "Test", "author_email": "test@example.invalid",
            "date": "2020-01-04T12:00:00Z", "selected_by": "argument", "issues": ["#12"], "reported": null,
            "probability": null, "reason": null,
        },
        "status": "found", "reason": null, "verdict": [culprit],
        "candidates": [{
            "id": culprit, "subject": "Count from one", "author": "Test", "author_email": "test@example.invalid",
            "date": "2020-01-03T12:00:00Z", "picked_as": null, "confidence": "medium", "probability": null,
            "source": "blame", "classic_szz_hit": true, "boundary": false, "lines": [{"path": "src/meter.c", "line": 6}],
            "culprit_paths": ["src/meter.c"], "culprit_lines": [{"path": "src/meter.c", "line": 6}], "later_edits": [],
            "filters": {"whitespace": true, "comment": true, "date": null},
            "evidence": [{"kind": "blame", "text": "last changed the line that the fix changes"}],
        }],
        "skipped": [], "warnings": [], "bisect": null,
    });
    assert_eq!(record, expected);
}

#[test]
fn display_settings_change_the_look_and_never_the_answer() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    repo.commit("Map", &[(".mailmap", "Mapped <test@example.invalid>\n")]);
    let with = |settings: &[&str], options: &[&str]| {
        let settings: Vec<&str> = settings.iter().flat_map(|setting| ["-c", setting]).collect();
        repo.git(&[&settings[..], &["szz", "HEAD^"], options].concat())
    };
    let look = [
        "core.abbrev=11",
        "log.date=iso",
        "log.mailmap=false",
        "color.ui=always",
        "color.diff.commit=bold #ff8800",
        "diff.algorithm=patience",
        "diff.renames=false",
    ];
    assert!(with(&[], &[]).contains(&format!("  {} Count from one (2020-01-03, Mapped)", &culprit[..7])));
    assert!(with(&look, &[]).contains(&format!(
        "\x1b[38;2;255;136;0;1m{}\x1b[0m Count from one (2020-01-03 12:00:00 +0000, Test)",
        &culprit[..11]
    )));
    assert!(!with(&["color.ui=always", "color.szz=false"], &[]).contains('\x1b'));
    assert!(!with(&look, &["--no-color"]).contains('\x1b'));
    assert!(with(&[], &["--color", "--no-abbrev"]).contains(&format!("\x1b[33m{culprit}")));
    assert_eq!(with(&look, &["--format=json"]), with(&[], &["--format=json"]));
    assert!(repo.cloned(&["--bare"]).szz(&["HEAD^"]).ok().contains("Mapped"));
    for format in
        ["default", "iso", "iso-strict", "rfc", "short", "raw", "unix", "local", "relative", "human", "format:%d.%m.%y"]
    {
        let option = format!("--date={format}");
        let gits = repo.git(&["log", "-1", "--format=%ad", &option, &culprit]).replace("+00:00", "Z");
        assert!(with(&[], &[&option]).contains(&format!("({gits}, ")), "{format}: {gits}");
    }
}

#[test]
fn gits_rarer_display_values() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    assert!(repo.git(&["-c", "core.abbrev=", "szz"]).contains(&culprit));
    let line = "git -P -c log.date=auto:unix szz";
    assert!(run(repo.command("sh").args(["-c", line]), "").ok().contains("(2020-01-03, Test)"));
    assert!(run(repo.command("script").args(["-qec", line, "/dev/null"]), "").ok().contains("1578052800"));
}

#[test]
fn the_binary_lists_its_settings() {
    let repo = Sandbox::new();
    repo.write(".git-szz.toml", "top = 'many'\ntpo = 3\n");
    repo.git(&["config", "szz.llm.keyEnv", "pasted-secret"]);
    let run = repo.szz(&["--list-settings"]);
    run.fails(0, "unknown setting 'tpo' in file '.git-szz.toml'; 'git szz --list-settings'");
    assert!(run.stdout.contains("szz.top\n    The default for --top.\n    = many  (from file '.git-szz.toml')\n"));
    assert!(run.stdout.contains("szz.llm.keyEnv (git config only)") && !run.stdout.contains("pasted-secret"));
    assert!(repo.git(&["-C", "..", "szz", "--list-settings"]).contains("= auto  (from the defaults)"));
    assert!(repo.szz(&["-h"]).ok().contains("--list-settings"));
}

#[test]
fn an_option_without_effect_says_so() {
    let repo = Sandbox::new();
    repo.simple_bug();
    for (options, warning) in [
        ("--releases --format=pyszz", "--releases has no effect with --format=pyszz"),
        ("--releases --trailer", "--releases has no effect with --trailer"),
        ("--tags=v* --list --format=pyszz", "--tags has no effect with --list"),
        ("-p --format=json", "--show-patch has no effect with --format=json"),
        ("--explain --oneline", "--explain has no effect with --oneline"),
        ("--ignore-rev=HEAD^ --algorithm=ma", "--ignore-rev has no effect with --algorithm=ma"),
        ("--assume=HEAD^ --algorithm=b", "--algorithm has no effect with --assume"),
        ("--list --oneline", "--oneline has no effect with --list"),
        ("-Lsrc/meter.c:6 --all-commits", "--all-commits has no effect with -L"),
        ("--min-confidence=high", "--min-confidence has no effect with --format=text"),
        ("--strict", "--strict has no effect outside a range"),
    ] {
        let run = repo.szz(&options.split(' ').collect::<Vec<_>>());
        assert_eq!((run.status, run.stderr), (0, format!("warning: {warning}\n")));
    }
    repo.szz(&["--backport=HEAD^", "--todo", "--color"]).fails(0, "--color has no effect with --todo");
    repo.szz(&["--check", "--releases"]).fails(0, "--releases has no effect with --check");
    assert!(repo.szz(&["eval", "--fresh"]).stderr.starts_with("warning: --fresh has no effect without --fit"));
    repo.git(&["config", "szz.showPatch", "true"]);
    assert_eq!(repo.szz(&["--format=csv", "--explain", "--no-explain", "--color=never", "--no-abbrev"]).stderr, "");
}

#[test]
fn explain_names_the_entries_of_an_ignore_list_that_match_no_commit() {
    let repo = Sandbox::new();
    let [first, ..] = repo.simple_bug();
    repo.write(".git-blame-ignore-revs", format!("{first}\n# Squashed since\n{}\n", "1".repeat(40)));
    assert_eq!(repo.szz(&[]).stderr, "");
    let warning =
        format!(".git-blame-ignore-revs:3: {} matches no single commit, so it ignores nothing", "1".repeat(40));
    assert_eq!(repo.szz(&["--explain"]).stderr, format!("warning: {warning}\n"));
}

#[test]
fn settings_weakest_first() {
    let repo = Sandbox::new();
    repo.simple_bug();
    let algorithm = |args: &[&str]| repo.json(args)["algorithm"].clone();
    assert_eq!(algorithm(&[]), "auto");
    repo.write(".git-szz.toml", "algorithm = 'b'\noneline = true\njobs = 3\n");
    assert_eq!(algorithm(&[]), "b");
    assert!(repo.szz(&[]).stderr.contains("ignoring 'jobs' in file '.git-szz.toml'"));
    assert_eq!((repo.szz(&[]).ok().lines().count(), repo.szz(&["--no-oneline"]).ok().lines().count() > 1), (1, true));
    repo.git(&["config", "szz.algorithm", "v"]);
    assert_eq!((algorithm(&[]), algorithm(&["--algorithm=ag"])), (json!("v"), json!("ag")));
    for (text, complaint) in [
        ("top = 'many'", "bad config value 'many' for 'szz.top' in file '.git-szz.toml'"),
        ("\ntop = ", ".git-szz.toml:2:"),
        ("version = 2", "has version 2"),
    ] {
        repo.write(".git-szz.toml", text);
        repo.szz(&[]).fails(128, complaint);
    }
}

#[test]
fn any_folder_and_gits_own_options() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    let git_dir = format!("--git-dir={}", repo.dir.join(".git").display());
    for args in [
        &["-C", "src", "szz", "--", "meter.c"][..],
        &["-C", "src", "szz", "--", ":/src", ":!x"],
        &["-C", ".git", "szz"],
        &["-C", "..", &git_dir, "szz"],
    ] {
        assert!(repo.git(args).contains(&culprit[..7]), "{args:?}");
    }
    assert!(repo.git(&["-C", "src", "szz", "--", "src"]).contains("no file that the pathspec matches"));
    repo.git_with(&["-C", "..", "szz"], "").fails(128, "fatal: not a git repository");
}

#[test]
fn errors_and_exit_codes() {
    let repo = Sandbox::new();
    repo.szz(&[]).fails(128, "fatal: your current branch does not have any commits yet");
    repo.simple_bug();
    repo.szz(&["nonsense"]).fails(128, "fatal: bad revision 'nonsense'");
    repo.szz(&["HEAD:src"]).fails(128, "is a tree, not a commit");
    repo.szz(&["src"]).fails(128, "hint: to trace only that path");
    repo.szz(&["--nonsense"]).fails(129, "--nonsense");
    assert!(!repo.szz(&["-x"]).stderr.contains("-- -x"));
    repo.szz(&["--onelin"]).fails(129, "a similar argument exists: '--oneline'");
    repo.szz(&["--date=nonsense"]).fails(128, "unknown date format");
    assert!(!run(repo.command("git").args(["szz", "src"]).env("GIT_ADVICE", "0"), "").stderr.contains("hint:"));
    assert!(repo.szz(&["-h"]).ok().starts_with("usage: git szz"));
    repo.git(&["branch", "setup"]);
    assert_eq!(repo.verdict(&["heads/setup"]), repo.verdict(&[":/Stop before"]));
}

#[test]
fn a_closed_pipe_is_silent() {
    let repo = Sandbox::new();
    repo.simple_bug();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = repo.command(crate::sandbox::BINARY).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(141), &b""[..]));
}

#[test]
fn a_terminal_gets_colour_and_the_pager() {
    let repo = Sandbox::new();
    repo.simple_bug();
    repo.git(&["config", "core.pager", "sed \"s/^/$LESS:/\""]);
    let on_terminal = |line: &str| run(repo.command("script").args(["-qec", line, "/dev/null"]), "").ok();
    assert!(on_terminal("git szz").starts_with("FRX:\x1b[33mfix "));
    assert!(on_terminal("git -p szz").starts_with("FRX:\x1b[33mfix "));
    assert!(on_terminal("git -P szz").starts_with("\x1b[33mfix "));
    assert!(on_terminal("NO_COLOR=1 git -c pager.szz=false szz").starts_with("fix "));
}

#[test]
fn nothing_in_the_repository_is_written() {
    let repo = Sandbox::new();
    repo.simple_bug();
    repo.write("src/meter.c", repo.read("src/meter.c").replace("sum = 0", "sum = 1"));
    let state = || run(repo.command("find").args([".", "-type", "f", "-printf", "%p %s %T@\n"]), "").ok();
    let before = state();
    for args in [&["-p", "--explain"][..], &["--since=2020-01-01"], &["--worktree", "--releases"]] {
        repo.szz(args).ok();
    }
    assert_eq!(state(), before);
}
