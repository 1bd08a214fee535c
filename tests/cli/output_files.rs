//! `-o` and `--resume` lose nothing.

use std::fs::{read, read_to_string, write};

use crate::sandbox::{Sandbox, run};

#[test]
fn no_input_is_overwritten_under_any_name() {
    let repo = Sandbox::new();
    let [_, _, fix] = repo.simple_bug();
    let refuses = |args: &[&str], name: &str| {
        let before = repo.read(name);
        repo.szz(args).fails(128, "will not overwrite");
        assert_eq!(repo.read(name), before, "{args:?}");
    };
    let patch = repo.git(&["format-patch", "--stdout", "-1"]);
    for (option, text) in [
        ("--input", &*fix),
        ("--issues", "[]"),
        ("--advisory", "A flaw"),
        ("--patch", &patch),
        ("--trace", "src/meter.c:6:2: error: bad"),
        ("--ignore-revs-file", &fix),
        ("--weights", include_str!("../../src/data/weights/fixes.json")),
    ] {
        repo.write("file", text);
        refuses(&[option, "file", "-o", "src/../file"], "file");
    }
    repo.write("file", repo.szz(&["--format=json"]).ok());
    for mode in ["--summary", "--dataset"] {
        refuses(&["--results=file", mode, "-o", "file"], "file");
    }
    refuses(&["--run=true", "--carry=file", "-o", "file"], "file");
    repo.write("file", &fix);
    for mode in ["--check", "--backport=HEAD^", "--dataset"] {
        refuses(&["--input=file", mode, "-o", "file"], "file");
    }
    refuses(&["eval", "--selection", "--input=file", "--fit=file"], "file");
    std::os::unix::fs::symlink("file", repo.dir.join("soft")).unwrap();
    std::fs::hard_link(repo.dir.join("file"), repo.dir.join("hard.options")).unwrap();
    refuses(&["--input=file", "-o", "soft"], "file");
    refuses(&["--input=file", "-o", "hard.options"], "file");
    refuses(&["--input=file", "-o", "hard", "--format=pyszz"], "file");
    refuses(&["eval", "--input=file", "--fit=file"], "file");
    run(repo.command("sh").args(["-c", "git szz --stdin -o file <file"]), "").fails(128, "as standard input");
    repo.git(&["config", "--add", "blame.ignoreRevsFile", "file"]);
    repo.write(".git-szz.toml", "top = 2\n");
    repo.write(".git-blame-ignore-revs", "# None yet\n");
    for name in ["file", ".git-szz.toml", ".git-blame-ignore-revs", ".git/config"] {
        refuses(&["-o", name], name);
    }
    repo.write("src/meter.c", repo.read("src/meter.c").replace("!=", "<"));
    refuses(&["--worktree", "-o", "src/meter.c"], "src/meter.c");
}

#[test]
fn only_a_run_with_a_result_replaces_the_old_output() {
    let repo = Sandbox::new();
    let [_, culprit, fix] = repo.simple_bug();
    let old = repo.outside("old", "yesterday's report\n");
    for format in ["--format=text", "--format=json", "--format=csv", "--format=pyszz", "--summary"] {
        assert_eq!(repo.szz(&["--assume", &fix, &culprit, format, "-o", &old]).status, 128);
        assert_eq!(repo.git_with(&["-c", "szz.select.prefix=(", "szz", "HEAD^..", format, "-o", &old], "").status, 128);
        assert_eq!(read_to_string(&old).unwrap(), "yesterday's report\n", "{format}");
    }
    assert_eq!(repo.szz(&["--assume", &fix, &culprit, "-o", "new"]).status, 128);
    assert!(!repo.dir.join("new").exists());
    repo.szz(&["HEAD..", "-o", &old]).ok();
    assert_eq!(read_to_string(&old).unwrap(), "");
}

#[test]
fn a_dash_is_standard_output() {
    let repo = Sandbox::new();
    repo.simple_bug();
    assert_eq!(repo.szz(&["-o", "-"]).ok(), repo.szz(&[]).ok());
    repo.szz(&["-o", "-", "--resume", "--format=json"]).fails(129, "--resume needs a file");
    assert!(!repo.dir.join("-").exists());
}

#[test]
fn resuming_leaves_a_foreign_file_whole() {
    let repo = Sandbox::new();
    let [_, _, fix] = repo.simple_bug();
    let own = |args: &[&str]| repo.szz(args).ok();
    let foreign = [
        format!(r#"[{{"fix_commit_hash": "{fix}"}}]"#),
        format!("[\n {{\"fix_commit_hash\": \"{fix}\"}}]"),
        r#"{"schema": "mine"}"#.to_owned(),
        r#"{"schema":1,"rows":[]}"#.to_owned(),
        "[]".to_owned(),
        "repo,fix,note".to_owned(),
        own(&["--format=json", "--top=1"]).trim_end().to_owned(),
        own(&["--format=json"]) + "my note",
        own(&["--format=pyszz"]) + "my note\n",
    ];
    for format in ["--format=json", "--format=csv", "--format=pyszz"] {
        for text in &foreign {
            let file = repo.outside("file", text);
            repo.szz(&[format, "--resume", "-o", &file]).fails(128, "cannot resume");
            assert_eq!(&read_to_string(&file).unwrap(), text);
        }
    }
}

#[test]
fn resuming_refuses_records_of_a_date_since_corrected_and_takes_added_rows() {
    let repo = Sandbox::new();
    let [_, culprit, fix] = repo.simple_bug();
    let (list, file) = (repo.outside("list", ""), repo.outside("out", ""));
    for format in ["--format=json", "--format=csv", "--format=pyszz"] {
        let run = |rows: &str, resume: &str| {
            write(&list, format!("fix,reported\n{rows}")).unwrap();
            repo.szz(&["--input", &list, format, "--algorithm=b", "-o", &file, resume])
        };
        let longer = format!("{fix},2020-01-02\n{culprit},\n");
        run(&longer, "--no-resume").ok();
        let whole = read(&file).unwrap();
        run(&format!("{fix},2020-01-02\n"), "--no-resume").ok();
        run(&format!("{fix},2020-01-04\n"), "--resume").fails(128, "other options or report dates");
        run(&longer, "--resume").ok();
        assert!(read(&file).unwrap() == whole, "{format}");
    }
}
