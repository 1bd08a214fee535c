//! Before the commit: the index, the work tree, patches, trailers and the hook.

use serde_json::json;

use crate::sandbox::{METER, Sandbox, run};

/// The fix is in the work tree only.
fn unstaged() -> (Sandbox, String) {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    repo.git(&["reset", "-q", "HEAD^"]);
    (repo, culprit)
}

#[test]
fn the_index_and_the_work_tree() {
    let (repo, culprit) = unstaged();
    repo.szz(&["--staged"]).fails(128, "nothing is staged");
    repo.git(&["config", "core.autocrlf", "true"]);
    repo.write("src/meter.c", repo.read("src/meter.c").replace('\n', "\r\n"));
    let record = repo.json(&["--worktree", "--algorithm=b"]);
    assert_eq!((&record["fix"]["id"], &record["verdict"]), (&json!(null), &json!([culprit])));
    repo.git(&["add", "-A"]);
    repo.write("src/meter.c", "unstaged\n");
    assert!(
        repo.git(&["-C", "src", "szz", "--staged", "-m", "Mend it"])
            .starts_with(&format!("fix (staged) Mend it\n\n  {}", &culprit[..7]))
    );
    repo.cloned(&["--bare"]).szz(&["--staged"]).fails(128, "must be run in a work tree");
}

#[test]
fn patches_as_tools_and_people_write_them() {
    let (repo, culprit) = unstaged();
    let diff = repo.git_with(&["diff"], "").ok();
    let plain = diff.replace("--- a/src/meter.c", "--- src/meter.c.orig\t2020-01-01").replace("+++ b/", "+++ ");
    let utf16: Vec<u8> = format!("\u{feff}{diff}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (coloured, padded) = (repo.git_with(&["diff", "--color"], "").ok(), diff.replace('\n', " \n"));
    repo.git(&["mv", "src/meter.c", "gauge.c"]);
    let renaming = repo.git_with(&["diff", "HEAD"], "").ok();
    for patch in [
        diff.as_bytes(),
        plain.as_bytes(),
        diff.replace('\n', "\r\n").as_bytes(),
        diff.replace("@@ -3,", "@@ -9,").as_bytes(),
        &utf16,
        coloured.as_bytes(),
        padded.as_bytes(),
        renaming.as_bytes(),
    ] {
        let run = repo.szz_with(&["--patch", "-", "--format=json", "--algorithm=b"], patch);
        assert_eq!(run.records().first().map(|record| &record["verdict"]), Some(&json!([culprit])), "{run:?}");
    }
    repo.szz_with(&["--patch=-"], diff.replace("sum = 0", "other")).fails(128, "the hunk at line 5 fits nowhere");
    repo.szz_with(&["--patch=-"], "hello\n").fails(128, "no changes to text files");
}

#[test]
fn a_mail_brings_its_message_and_its_base() {
    let (repo, culprit) = unstaged();
    let first = repo.git(&["rev-parse", "HEAD^"]);
    repo.commit(&format!("Ménd the loop\n\nFixes: {}", &first[..12]), &[]);
    repo.edit("Follow on", "src/meter.c", "!=", "<");
    let series = repo.outside("series.mbox", repo.git_with(&["format-patch", "--stdout", "-2"], "").ok());
    let record = repo.json(&["--patch", &series]);
    assert_eq!((&record["fix"]["subject"], &record["verdict"]), (&json!("Ménd the loop"), &json!([first])));
    assert_eq!(repo.verdict(&["--patch", &series, "--no-declared", &culprit]), [culprit]);
}

#[test]
fn the_trailer_is_printed_only_when_it_can_be_trusted() {
    let (repo, culprit) = unstaged();
    repo.git(&["add", "-A"]);
    let trailer = format!("Fixes: {} (\"Count from one\")", &culprit[..12]);
    assert_eq!(repo.szz(&["--staged", "--trailer"]).ok(), format!("{trailer}\n"));
    assert_eq!(
        repo.git(&["-c", "szz.trailer=Follow-up to %H (100%%)", "szz", "--staged", "--trailer"]),
        format!("Follow-up to {culprit} (100%)")
    );
    let commit = |options: &str| {
        run(
            repo.command("sh").args([
                "-c",
                &format!("t=$(git szz --staged --trailer {options}); git commit -qm Mend ${{t:+--trailer=\"$t\"}}"),
            ]),
            "",
        )
    };
    commit("").ok();
    assert_eq!(repo.git(&["log", "-1", "--format=%b"]), trailer);

    repo.write(
        "src/meter.c",
        METER.replace("index < count", "index != count").replace("\treturn whole", "\tcheck(count);\n\treturn whole"),
    );
    repo.git(&["add", "-A"]);
    commit("--algorithm=classic").fails(0, "warning: no trailer: confidence is low");
    assert_eq!(repo.git(&["log", "-1", "--format=%B"]), "Mend");
}

#[test]
fn the_hook_offers_a_comment_and_never_blocks() {
    let (repo, culprit) = unstaged();
    std::fs::create_dir_all(repo.dir.join(".git/hooks")).unwrap();
    std::fs::copy(
        concat!(env!("CARGO_MANIFEST_DIR"), "/docs/prepare-commit-msg"),
        repo.dir.join(".git/hooks/prepare-commit-msg"),
    )
    .unwrap();
    // What the editor was shown. The message that results is always just the subject.
    let commit = |args: &[&str]| {
        let shown = run(repo.command("git").args(args).args(["-qam", "Mend"]).env("GIT_EDITOR", "cat"), "").ok();
        assert_eq!(repo.git(&["log", "-1", "--format=%B"]), "Mend");
        repo.git(&["reset", "-q", "HEAD^"]);
        shown
    };
    assert!(commit(&["commit", "-ev"]).contains(&format!("\n# Fixes: {}", &culprit[..12])));
    assert!(commit(&["-c", "core.commentChar=;", "commit", "-e"]).contains("\n; Fixes: "));
    assert_eq!(commit(&["commit"]), "");
    assert!(!commit(&["-c", "szz.algorithm=broken", "commit", "-e"]).contains("Fixes"));
}

#[test]
fn a_hunk_with_short_counts_is_refused() {
    let (repo, _) = unstaged();
    let diff = repo.git_with(&["diff"], "").ok().replace("@@ -3,7 +3,7 @@", "@@ -3,4 +3,3 @@");
    repo.szz_with(&["--patch=-"], diff).fails(128, "the hunk at line 5 has more lines than its header counts");
}

#[test]
fn a_copy_in_a_patch_leaves_its_source_alone() {
    let (repo, _) = unstaged();
    repo.write("src/gauge.c", repo.read("src/meter.c"));
    repo.git(&["checkout", "-q", "src/meter.c"]);
    repo.git(&["add", "-A"]);
    let diff = repo.git_with(&["diff", "--cached", "-C", "-C"], "").ok();
    assert!(diff.contains("copy from src/meter.c"));
    assert_eq!(repo.szz_with(&["--patch=-", "--format=json"], diff).records()[0]["reason"], "the fix only adds files");
}
