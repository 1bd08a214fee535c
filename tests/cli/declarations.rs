//! What a fix's message says of its cause, when it is right and when it is not.

use serde_json::{Value, json};

use crate::sandbox::{METER, Sandbox, column, strings};

/// The culprit, then a commit that has nothing to do with the bug, and the fix.
fn mended() -> (Sandbox, String, String) {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("a.c", METER)]);
    let culprit = repo.edit("Count the values from one", "a.c", "index < count", "index <= count");
    let bystander = repo.commit("Describe the gauge", &[("NOTES", "A gauge\n")]);
    repo.edit("Mend", "a.c", "<=", "!=");
    (repo, culprit, bystander)
}

fn with_message(repo: &Sandbox, message: &str, args: &[&str]) -> Value {
    repo.git(&["commit", "-q", "--amend", "-m", message]);
    repo.json(args)
}

fn warnings(record: &Value) -> String {
    strings(&record["warnings"]).join("\n")
}

#[test]
fn where_hash_and_subject_disagree_the_code_decides_and_we_warn() {
    let (repo, culprit, bystander) = mended();
    for trailer in [
        format!("{bystander:.12} (\"Count the values from one\")"),
        format!("{bystander:.12} (\"count the values\n from one.\")"),
        format!("{culprit:.12} (\"Describe the gauge\")"),
        "abcdef012345 (\"Count the values from one\")".to_owned(),
        "abcdef012345 (\"Count the values fr...\")".to_owned(),
        format!("{culprit:.12} (\"No such subject\")"),
    ] {
        let record = with_message(&repo, &format!("Mend\n\nFixes: {trailer}"), &[]);
        assert_eq!(record["verdict"], json!([culprit]), "{trailer}");
        assert!(warnings(&record).contains("the subject that it quotes"), "{trailer}: {record:#}");
    }
    for trailer in ["(\"Count the values from one\")", "(see the list)", ""] {
        assert_eq!(warnings(&with_message(&repo, &format!("Mend\n\nFixes: {culprit:.12} {trailer}"), &[])), "");
    }
}

#[test]
fn a_declared_culprit_that_the_code_contradicts_gets_a_warning() {
    let (repo, culprit, bystander) = mended();
    let record = with_message(&repo, &format!("Fix {bystander:.12}"), &[]);
    assert_eq!(record["verdict"], json!([bystander]));
    let warning = format!("the message blames {bystander:.12}, but the code points to {culprit:.12}");
    assert!(warnings(&record).starts_with(&warning), "{record:#}");
}

#[test]
fn inference_alone_does_not_see_the_quoted_subject() {
    let (repo, _, bystander) = mended();
    let others = |trailer: String| {
        let record = with_message(&repo, &format!("Mend\n\nFixes: {trailer}"), &[]);
        (record["candidates"][0]["evidence"].clone(), record["candidates"][1]["probability"].clone())
    };
    assert_eq!(others(format!("{bystander:.12} (\"Describe the gauge\")")), others(format!("{bystander:.12}")));
}

#[test]
fn history_is_not_blame() {
    let (repo, culprit, bystander) = mended();
    let record = with_message(&repo, &format!("Mend\n\nThe gauge was introduced in commit {bystander:.12}."), &[]);
    assert_eq!((&record["verdict"], &record["candidates"][0]["source"]), (&json!([culprit]), &json!("blame")));
}

#[test]
fn a_squashed_feature_that_mentions_a_revert_is_no_revert() {
    let (repo, culprit, _) = mended();
    let message = format!("feat: add a limit (#9)\n\n* Add it\n\n* Revert \"Try\"\n\nThis reverts commit {culprit}.");
    let record = with_message(&repo, &message, &[]);
    assert!(warnings(&record).is_empty() && !column(&record["candidates"], "source").contains(&"revert".into()));
    assert_eq!(repo.szz(&["--list", "--since=HEAD^"]).ok(), "");
}

#[test]
fn a_trailer_names_an_original_only_if_others_will_have_it() {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("a.c", METER)]);
    repo.git(&["checkout", "-qb", "draft"]);
    let draft = repo.edit("Count from one", "a.c", "index < count", "index <= count");
    repo.git(&["checkout", "-q", "main"]);
    repo.commit("Add notes", &[("NOTES", "A meter\n")]);
    let copy = repo.step(&["cherry-pick", "-x", &draft]);
    repo.edit("Mend", "a.c", "<=", "!=");
    let trailer = |id: &str| format!("Fixes: {id:.12} (\"Count from one\")\n");
    assert_eq!((repo.verdict(&[]), repo.szz(&["--trailer"]).ok()), (vec![draft.clone()], trailer(&copy)));
    repo.git(&["tag", "-am", "Release", "v1", "draft"]);
    assert_eq!(repo.szz(&["--trailer"]).ok(), trailer(&draft));
    repo.git(&["tag", "-d", "v1"]);
    repo.git(&["branch", "-qD", "draft"]);
    assert_eq!((repo.verdict(&[]), repo.szz(&["--trailer"]).ok()), (vec![copy.clone()], trailer(&copy)));
}
