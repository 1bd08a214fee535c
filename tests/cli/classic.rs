//! `classic`: reverts, filters, ignored commits, report dates, cherry-picks and insertions.

use serde_json::{Value, json};

use crate::sandbox::{METER, Sandbox, column, skip_reason, sorted, strings};

fn classic(repo: &Sandbox, args: &[&str]) -> Value {
    repo.json(&[&["--algorithm=classic"], args].concat())
}

fn with_culprit() -> (Sandbox, String, String) {
    let repo = Sandbox::new();
    let first = repo.commit("Add the meter", &[("a.c", METER)]);
    let culprit = repo.edit("Count from one", "a.c", "index < count", "index <= count");
    (repo, first, culprit)
}

#[test]
fn whitespace_comments_and_file_renames_are_stepped_past() {
    let (repo, _, culprit) = with_culprit();
    let indent = repo.edit("Indent", "a.c", "\t", "  ");
    let comment = repo.edit("Explain", "a.c", "index++)", "index++) /* each */");
    repo.git(&["mv", "a.c", "b.c"]);
    repo.edit("Rename", "b.c", "int average", "// mean\nint average");
    repo.commit(
        "Mend",
        &[("b.c", &repo.read("b.c").replace("<=", "!=").replace("// mean\n", "").replace("  return", "\treturn"))],
    );
    let record = classic(&repo, &[]);
    assert_eq!(column(&record["candidates"], "id"), [culprit]);
    assert_eq!((skip_reason(&record, &indent), skip_reason(&record, &comment)), (Some("whitespace"), Some("comment")));
    let candidate = &record["candidates"][0];
    assert_eq!((&candidate["source"], &candidate["classic_szz_hit"]), (&json!("reroute"), &json!(false)));
    assert_eq!(candidate["lines"], json!([{"path": "b.c", "line": 6}]));
    assert_eq!(candidate["filters"], json!({"whitespace": true, "comment": true, "date": null}));
}

#[test]
fn the_ignore_file_needs_no_set_up_and_forgives_how_people_write_it() {
    let (repo, _, culprit) = with_culprit();
    let sweep = repo.edit("Sweep", "a.c", "index++", "++index");
    let listing = format!("\u{feff}# sweeps\r\n  {} the sweep\r\n{}\r\n", sweep[..10].to_uppercase(), "0".repeat(40));
    repo.commit("List it", &[(".git-blame-ignore-revs", &listing)]);
    repo.edit("Mend", "a.c", "<=", "!=");
    for repo in [&repo, &repo.cloned(&["--bare"])] {
        let record = classic(repo, &[]);
        assert_eq!(
            (strings(&record["verdict"]), skip_reason(&record, &sweep)),
            (vec![culprit.clone()], Some("ignore-revs"))
        );
    }
    assert_eq!(classic(&repo, &["--no-ignore-revs"])["verdict"], json!([sweep]));
    assert_eq!(classic(&repo, &["--ignore-revs-file="])["verdict"], json!([sweep]));
    assert_eq!(classic(&repo, &["--no-ignore-revs", "--ignore-rev", "HEAD~2"])["verdict"], json!([culprit]));
    repo.git(&["config", "blame.ignoreRevsFile", "absent"]);
    assert_eq!(repo.szz(&["HEAD", "HEAD~2"]).stderr.matches("could not open 'absent'").count(), 1);
    repo.szz(&["--ignore-revs-file=absent"]).fails(128, "could not read 'absent'");
}

#[test]
fn a_line_that_an_ignored_commit_added_stays_with_it() {
    let (repo, ..) = with_culprit();
    let sweep = repo.edit("Sweep", "a.c", "\treturn sum;", "\tclamp(&sum, 9);\n\treturn sum;");
    repo.edit("Mend", "a.c", "9", "99");
    let record = classic(&repo, &["--ignore-rev", &sweep]);
    assert_eq!(record["verdict"], json!([sweep]));
    assert!(column(&record["candidates"][0]["evidence"], "kind").contains(&"ignore-revs".into()));
}

#[test]
fn a_commit_after_the_report_is_traced_through() {
    let (repo, _, culprit) = with_culprit();
    repo.wait(10);
    let late = repo.edit("Attempt", "a.c", "index = 0", "index = 1");
    repo.edit("Mend", "a.c", "<=", "!=");
    for algorithm in ["classic", "semantic", "auto"] {
        let record = repo.json(&["--algorithm", algorithm, "--reported=2020-01-03"]);
        assert_eq!(
            (&record["verdict"], skip_reason(&record, &late)),
            (&json!([culprit]), Some("after-report")),
            "{algorithm}"
        );
        assert_eq!(record["candidates"][0]["filters"]["date"], true);
    }
    assert_eq!(
        classic(&repo, &["--reported=2019-01-01"])["reason"],
        "the fixed lines were written after the bug was reported"
    );
}

#[test]
fn a_cherry_pick_leads_along_its_chain() {
    let (repo, first, original) = with_culprit();
    repo.git(&["checkout", "-qb", "one", &first]);
    repo.step(&["cherry-pick", "-x", &original]);
    repo.git(&["checkout", "-qb", "two", &first]);
    repo.step(&["cherry-pick", "one"]);
    let message = format!(
        "Count from one\n\ncommit {} upstream.\n(cherry picked from commit {})",
        repo.git(&["rev-parse", "one"]),
        "f".repeat(40)
    );
    let copy = repo.step(&["commit", "-q", "--amend", "-m", &message]);
    repo.edit("Mend", "a.c", "<=", "!=");
    let record = classic(&repo, &[]);
    assert_eq!((&record["verdict"], &record["candidates"][0]["picked_as"]), (&json!([original]), &json!(copy)));
    assert_eq!(repo.verdict(&["--algorithm=b"]), [copy]);
}

#[test]
fn an_insertion_blames_its_surroundings_with_low_confidence() {
    let (repo, ..) = with_culprit();
    let division = repo.edit("Round", "a.c", "whole / count", "(whole + 1) / count");
    repo.edit("Guard", "a.c", "\treturn (whole", "\tif (!count)\n\t\treturn 0;\n\treturn (whole");
    let best = &classic(&repo, &[])["candidates"][0];
    assert_eq!(
        (&best["id"], &best["source"], &best["confidence"]),
        (&json!(division), &json!("context"), &json!("low"))
    );
    assert_eq!(repo.json(&["--algorithm=b"])["reason"], "the fix only adds lines");
}

#[test]
fn reverts_are_checked_against_the_diff() {
    let (repo, first, culprit) = with_culprit();
    let other = repo.edit("Round", "a.c", "whole / count", "(whole + 1) / count");
    let answer = |message: &str, undone: &[&str]| {
        repo.git(&[&["revert", "-n"], undone].concat());
        repo.commit(message, &[]);
        let record = classic(&repo, &[]);
        repo.git(&["reset", "-q", "--hard", "HEAD^"]);
        (
            sorted(strings(&record["verdict"])),
            record["candidates"][0]["source"].clone(),
            record["warnings"].as_array().unwrap().len(),
        )
    };
    let reverted = |ids: &[&str], warnings| (sorted(ids.iter().map(|id| id.to_string())), json!("revert"), warnings);
    assert_eq!(answer(&format!("Back out\n\nThis reverts commit {culprit}."), &[&culprit]), reverted(&[&culprit], 0));
    assert_eq!(answer("Revert \"Count from one\" (#7)", &[&culprit]), reverted(&[&culprit], 0));
    assert_eq!(answer("Mend", &[&culprit]), reverted(&[&culprit], 0));
    assert_eq!(
        answer(&format!("Back out\n\nThis reverts commit {other}."), &[&other, &culprit]),
        reverted(&[&other, &culprit], 0)
    );
    assert_eq!(answer(&format!("Back out\n\nThis reverts commit {other}."), &[&culprit]), reverted(&[&culprit], 1));

    repo.step(&["revert", &culprit]);
    assert_eq!(classic(&repo, &[])["candidates"][0]["confidence"], "high");
    assert_eq!(classic(&repo, &["--no-declared"])["candidates"][0]["source"], "blame");
    repo.step(&["revert", "HEAD"]);
    assert_eq!(classic(&repo, &[])["reason"], "the commit reapplies a reverted change, so it is not a fix");
    repo.edit("Mend", "a.c", "<=", "!=");
    assert_eq!(repo.verdict(&[]), [culprit], "a reapplied line belongs to its first author, not to {first}");
}

#[test]
fn tests_and_docs_are_anchors_only_when_they_are_the_whole_fix() {
    let (repo, _, culprit) = with_culprit();
    let extras = repo.commit(
        "Extras",
        &[("tests/t.c", "int expected = 1;\n"), ("NEWS", "old\n"), ("gen.c", "// @generated\nint g = 1;\n")],
    );
    let changed = [("tests/t.c", "int expected = 2;\n"), ("NEWS", "new\n"), ("gen.c", "// @generated\nint g = 2;\n")];
    repo.write("a.c", repo.read("a.c").replace("<=", "!="));
    repo.commit("Mend", &changed);
    assert_eq!(column(&classic(&repo, &[])["candidates"], "id"), [culprit.as_str()]);
    assert_eq!(classic(&repo, &["--", "tests"])["verdict"], json!([extras]));
    assert_eq!(classic(&repo, &["--", "nothing"])["reason"], "the fix changes no file that the pathspec matches");
    repo.write(".git-szz.toml", "[paths]\nsource = ['tests/']\n");
    assert_eq!(sorted(column(&classic(&repo, &[])["candidates"], "id")), sorted([culprit, extras]));
}

#[test]
fn each_way_of_having_no_candidate_has_its_reason() {
    let (repo, first, _) = with_culprit();
    let reason = |fix: String| {
        ["classic", "auto"].map(|algorithm| repo.json(&["--algorithm", algorithm, &fix])["reason"].clone())
    };
    assert_eq!(reason(first), ["the fix is a first commit, so nothing came before it"; 2]);
    assert_eq!(reason(repo.commit("Empty", &[])), ["the fix changes no file's content"; 2]);
    assert_eq!(reason(repo.commit("New", &[("b.bin", "\0\x01")])), ["the fix only adds files"; 2]);
    assert_eq!(
        reason(repo.commit("Binary", &[("b.bin", "\0\x02")])),
        ["the fix changes only binary or oversized files"; 2]
    );
    let only_classic = |reason: &str| [json!(reason), json!(null)];
    assert_eq!(
        reason(repo.edit("Comment", "a.c", "\treturn sum;", "  return sum; // all")),
        only_classic("the fix changes only comments, blank lines or whitespace")
    );
    repo.git(&["mv", "a.c", "z.c"]);
    assert_eq!(reason(repo.commit("Rename", &[])), only_classic("the fix only renames files or changes their modes"));
}

#[test]
fn a_merge_is_compared_with_its_first_parent() {
    let (repo, _, culprit) = with_culprit();
    repo.git(&["checkout", "-qb", "topic"]);
    repo.edit("Mend", "a.c", "<=", "!=");
    repo.git(&["checkout", "-q", "main"]);
    repo.step(&["merge", "-q", "--no-ff", "topic"]);
    assert_eq!(repo.verdict(&[]), [culprit]);
    assert!(repo.szz(&[]).ok().contains("note: the fix is a merge; it was compared with its first parent"));
}
