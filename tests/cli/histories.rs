//! Odd commits, paths and files, and the limits.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde_json::json;

use crate::sandbox::{METER, Sandbox, strings};
use crate::tracer::assert_agrees_with_git;

#[track_caller]
fn assert_methods_name(repo: &Sandbox, culprit: &str) {
    for algorithm in ["auto", "classic", "semantic", "graph", "ma"] {
        assert_eq!(repo.verdict(&["--algorithm", algorithm]), [culprit], "{algorithm}");
    }
}

/// Commits the index with exactly these header lines and message.
fn raw_commit(repo: &Sandbox, rest: &[u8]) -> String {
    repo.git(&["add", "-A"]);
    let object = [format!("tree {}\nparent {}\n", repo.git(&["write-tree"]), repo.head()).as_bytes(), rest].concat();
    let id =
        repo.git_with(&["hash-object", "-w", "-t", "commit", "--literally", "--stdin"], object).ok().trim().to_owned();
    repo.git(&["update-ref", "HEAD", &id]);
    id
}

#[test]
fn authors_dates_and_encodings_that_git_tolerates() {
    for (header, author, date) in [
        (
            &b"author Nobody 1500000000 +0000\ncommitter Nobody 1500000000 +0000\n"[..],
            "Nobody",
            json!("2017-07-14T02:40:00Z"),
        ),
        (b"author A <a@b>\ncommitter A <a@b>\n", "A", json!(null)),
        (b"author A <> 99999999999999999999 +9999\ncommitter A <> -1 +0000\n", "A", json!(null)),
        (
            b"author Zo\xeb <a@b> 0 +0100\ncommitter A <a@b> 0 +0000\nencoding ISO-8859-1\n",
            "Zo\u{eb}",
            json!("1970-01-01T01:00:00+01:00"),
        ),
        (
            b"author \x93\xfa <a@b> 0 +0000\ncommitter A <a@b> 0 +0000\nencoding Shift_JIS\n",
            "\u{65e5}",
            json!("1970-01-01T00:00:00Z"),
        ),
    ] {
        let repo = Sandbox::new();
        repo.commit("Start", &[("a.c", METER)]);
        repo.write("a.c", METER.replace("index < count", "index <= count"));
        let culprit = raw_commit(&repo, &[header, b"\nCount from one\n"].concat());
        repo.edit("fix: mend", "a.c", "<=", "!=");
        assert_methods_name(&repo, &culprit);
        let best =
            &repo.json(&["--strict", "--since=2019-01-01", "--reported=2021-01-01", "--releases"])["candidates"][0];
        assert_eq!((&best["id"], &best["author"], &best["date"]), (&json!(culprit), &json!(author), &date));
        for option in ["--explain", "--summary", "--format=html", "--format=csv"] {
            repo.szz(&[option]).ok();
        }
    }
}

#[test]
fn a_message_is_decoded_as_its_commit_declares() {
    let repo = Sandbox::new();
    repo.commit("Start", &[]);
    for rest in [
        &b"\nna\xc3\xafve\n\nA stray \xe9\n"[..],
        b"encoding latin-1\n\nna\xefve\n",
        b"encoding unknown\n\nna\xc3\xafve\n",
    ] {
        raw_commit(&repo, &[b"author A <a@b> 0 +0000\ncommitter A <a@b> 0 +0000\n", rest].concat());
        assert_eq!(repo.json(&["--list"])["fix"]["subject"], "naïve");
    }
}

#[test]
fn paths_of_any_bytes() {
    for (name, quoted) in [
        (&b"a b.c"[..], "a b.c"),
        (b"q\"'.c", r#""q\"'.c""#),
        (b"new\nline.c", r#""new\nline.c""#),
        (b"caf\xe9.c", r#""caf\351.c""#),
        (b"-n.c", "-n.c"),
    ] {
        let (repo, name) = (Sandbox::new(), OsStr::from_bytes(name));
        let commit = |text: String| {
            repo.write(name, text);
            repo.commit("Change", &[])
        };
        commit(METER.into());
        let culprit = commit(METER.replace("index < count", "index <= count"));
        repo.write(name, METER.replace("index < count", "index != count"));
        assert_eq!(repo.verdict(&["--worktree"]), [culprit.as_str()]);
        assert_eq!(
            repo.szz_with(&["--patch=-", "--format=json"], repo.git(&["diff"]) + "\n").records()[0]["verdict"],
            json!([culprit])
        );
        repo.commit("Mend", &[]);
        assert_methods_name(&repo, &culprit);
        assert!(repo.szz(&["-p"]).ok().contains(&format!("Blamed from: {quoted}:6")), "{quoted}");
    }
}

#[test]
fn line_endings_and_lines_that_look_like_a_diff() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("a.c", "int a;\n--count;\n++count;\nlast();"), (".gitattributes", "*.c -diff\n")]);
    let culprit = repo.edit("Change", "a.c", "--count;\n++count;\nlast();", "--count, x;\n++count, y;\nlast(z);");
    assert_agrees_with_git(&repo, "b", &[], "no final newline");
    repo.edit("Convert", "a.c", "\n", "\r\n");
    repo.commit("Terminate", &[("a.c", &(repo.read("a.c") + "\r\n"))]);
    repo.write("a.c", "int a;\r\n--count, u;\r\n++count, v;\r\nlast(w);\r\n");
    assert_eq!(
        repo.szz_with(&["--patch=-", "--format=json"], repo.git_with(&["diff", "--text"], "").ok()).records()[0]["verdict"],
        json!([culprit])
    );
    repo.commit("Mend", &[]);
    assert_methods_name(&repo, &culprit);
}

#[test]
fn modes_links_and_a_file_that_becomes_a_folder() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("a.c", METER), ("thing", "one\n"), ("link", "target")]);
    let culprit = repo.edit("Count from one", "a.c", "index < count", "index <= count");
    repo.git(&["update-index", "--chmod=+x", "a.c"]);
    repo.step(&["commit", "-qm", "Mode"]);
    repo.git(&["rm", "-q", "thing", "link"]);
    std::os::unix::fs::symlink("target", repo.dir.join("link")).unwrap();
    repo.commit("Reshape", &[("thing/inner", "two\n"), ("thing.c", "int t;\n")]);
    repo.commit("Empty", &[]);
    assert_agrees_with_git(&repo, "b", &[], "modes and types");
    repo.edit("Mend", "a.c", "<=", "!=");
    assert_methods_name(&repo, &culprit);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let (repo, hostile) = (Sandbox::new(), "\x1b]0;x\x07\x1b[2J\u{9b}\u{202e}\x08");
    let path = format!("a{hostile}.c");
    repo.commit("Start", &[(&path, METER)]);
    repo.git(&["tag", "v1\u{9b}"]);
    repo.write(&path, METER.replace("sum = 0", &format!("sum = f(\"{hostile}\")")));
    raw_commit(
        &repo,
        format!("author A{hostile} <a@b> 1 +0000\ncommitter A <a@b> 1 +0000\n\nEvil{hostile}\n").as_bytes(),
    );
    repo.git(&["tag", "v2\u{9b}"]);
    repo.commit(
        &format!("fix: {hostile}"),
        &[(&path, &METER.replace("sum = 0", "sum = 2")), (".git-szz.toml", "\"\\u001b[2J\" = 1\n")],
    );
    for args in [
        &["-p", "--explain", "--releases"][..],
        &["--oneline"],
        &["--list", "HEAD~.."],
        &["--summary"],
        &["--trailer"],
        &["--format=json", "--explain"],
        &["--format=csv"],
        &["--format=osv"],
        &["--format=html"],
        &["graph"],
        &[hostile],
    ] {
        let run = repo.szz(args);
        let shown = run.stdout + &run.stderr;
        assert!(
            !shown.is_empty() && !shown.contains(['\x1b', '\x07', '\x08', '\u{9b}', '\u{202e}']),
            "{args:?}: {shown:?}"
        );
    }
}

#[test]
fn past_a_limit_the_tool_falls_back_and_says_which() {
    let repo = Sandbox::new();
    let files = |version: u8| {
        repo.write("huge.c", vec![b'0' + version; 33 << 20]);
        repo.write("long.js", format!("x = [{}{version}];\n", "1,".repeat(2 << 20)));
        repo.write("deep.c", format!("int x = {}{version}{};\n", "(".repeat(1500), ")".repeat(1500)));
    };
    files(1);
    let first = repo.commit("Start", &[]);
    files(2);
    repo.commit("Mend", &[]);
    let record = repo.json(&[]);
    assert_eq!(record["verdict"], json!([first]));
    let warnings = strings(&record["warnings"]).join("\n");
    for warning in
        ["huge.c was not traced: the limit for a file is 32 MiB", "long.js could not be parsed", "deep.c is nested"]
    {
        assert!(warnings.contains(warning), "{warnings}");
    }

    (0..1010).for_each(|number| repo.write(format!("many/{number}.c"), format!("int v = {number};\n")));
    let many = repo.commit("Many", &[]);
    (0..1010).for_each(|number| repo.write(format!("many/{number}.c"), format!("int v = {number} + 1;\n")));
    repo.commit("Mend", &[]);
    let record = repo.json(&[]);
    assert_eq!(record["verdict"], json!([many]));
    assert!(strings(&record["warnings"])[0].starts_with("10 files were not traced"));
}
