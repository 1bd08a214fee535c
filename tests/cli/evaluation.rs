//! `git szz eval`

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Fixes that declare their culprits. In every fourth, the declared one is not the one that blame names.
fn history(fixes: usize) -> (Sandbox, Vec<[String; 2]>) {
    let repo = Sandbox::new();
    repo.commit("Start", &[]);
    let labelled = (0..fixes).map(|number| {
        let (path, code) = (format!("f{number}.c"), |value: u8| {
            format!("int get_{number}(void)\n{{\n\treturn limit + {value};\n}}\n")
        });
        let older = repo.commit(&format!("Add getter {number}"), &[(&path, &code(0))]);
        let newer = repo.commit(&format!("Raise limit {number}"), &[(&path, &code(1))]);
        let culprit = if number % 4 == 0 { older } else { newer };
        [repo.commit(&format!("Mend\n\nFixes: {}", &culprit[..12]), &[(&path, &code(2))]), culprit]
    });
    let labelled = labelled.collect();
    (repo, labelled)
}

fn figures(repo: &Sandbox, args: &[&str]) -> Vec<Value> {
    repo.szz(&[&["eval", "--format=json"], args].concat()).records()
}

#[test]
fn declared_fixes_are_scored_with_the_answer_hidden() {
    let (repo, labelled) = history(8);
    let rows = figures(&repo, &["--algorithm=b,auto", "--misses"]);
    for field in ["precision", "recall", "f1", "macro_f1", "top1"] {
        assert_eq!(rows[0][field], 0.75, "{field}");
    }
    assert_eq!(rows[0]["misses"][1]["fix"], labelled[0][0]);
    assert!(rows[1]["top1"].as_f64() < Some(1.0) && rows[1]["top3"] == 1.0, "{:#}", rows[1]);
    assert_eq!(figures(&repo, &["HEAD~6.."])[0]["fixes"], 2);

    let list: Vec<Value> =
        labelled.iter().map(|[fix, culprit]| json!({"fix_commit_hash": fix, "bug_commit_hash": [culprit]})).collect();
    assert_eq!(
        figures(&repo, &["--algorithm=b", "--input", &repo.outside("in.json", json!(list).to_string())])[0]["f1"],
        0.75
    );
    assert!(
        repo.szz(&["eval"])
            .ok()
            .contains("\nb              8      0.750   0.750  0.750     0.750  0.750  0.750    0.750\n")
    );
    repo.szz(&["eval", "HEAD~1..HEAD~1"]).fails(128, "no fix with a known culprit");
    repo.szz(&["eval", "--fit=weights.json"]).fails(128, "fitting needs 20");
}

#[test]
fn fitted_weights_are_the_same_each_time_and_work_through_the_setting() {
    let (repo, _) = history(20);
    let probability = || repo.json(&["--no-declared"])["candidates"][0]["probability"].clone();
    let built_in = probability();
    repo.szz(&["eval", "--fit=one.json", "-j1"]).ok();
    let rows = figures(&repo, &["--fit=two.json", "--cross-validate"]);
    assert!(repo.read("one.json") == repo.read("two.json"));
    assert_eq!((&rows[0]["algorithm"], &rows[0]["fixes"]), (&json!("refitted"), &json!(20)));
    repo.write(".git-szz.toml", "weights = 'one.json'\n");
    assert_ne!(probability(), built_in);
    repo.write(".git-szz.toml", format!("weights = '{}'\n", repo.outside("outside.json", repo.read("one.json"))));
    repo.szz(&[]).fails(128, "the project has no such file");
    repo.szz(&["--weights", &repo.outside("later.json", r#"{"version": 2}"#)]).fails(128, "has version 2");
}

#[test]
fn labels_are_made_from_a_clone_and_read_back() {
    let (repo, mut labelled) = history(4);
    let printed = repo.szz(&["eval", "--labels=a/b", "-n3"]);
    labelled.sort();
    let label = |[fix, culprit]: &[String; 2]| json!({"repo_name": "a/b", "fix_commit_hash": fix, "bug_commit_hash": [culprit]});
    assert_eq!(printed.records(), labelled[..3].iter().map(label).collect::<Vec<_>>());
    assert_eq!(figures(&repo, &["--input", &repo.outside("labels.jsonl", printed.stdout)])[0]["fixes"], 3);
}

#[test]
fn eval_runs_the_methods_of_the_main_command() {
    let (repo, _) = history(20);
    let scores = |row: &Value| ["f1", "top1", "top3", "confidence"].map(|field| row[field].clone());
    let vulnerable = repo.szz(&["eval", "--format=json", "--algorithm=semantic", "--vulnerability"]);
    assert!(vulnerable.stderr.contains("--vulnerability changes nothing under semantic"), "{vulnerable:#?}");
    assert_eq!(scores(&vulnerable.records()[0]), scores(&figures(&repo, &["--algorithm=semantic"])[0]));

    let validated = repo.szz(&["eval", "--format=json", "--cross-validate", "--algorithm=auto"]);
    let row = |name: &str| validated.records().into_iter().find(|row| row["algorithm"] == name).unwrap();
    assert_eq!(scores(&row("not refitted")), scores(&row("auto")));
    assert!(validated.stderr.contains("fewer than 80 fixes"), "{validated:#?}");
}
