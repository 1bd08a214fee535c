//! What users stored with a release still opens whole. tests/stored/0.1.0 holds what that release wrote, or read, in the
//! repository of `released`; only the weights were fitted to another.

use serde_json::Value;

use crate::sandbox::Sandbox;

const RUNS: [(&str, &[&str]); 3] = [
    ("records.jsonl", &["--format=json", "--explain", "--releases"]),
    ("records.csv", &["--format=csv", "--releases"]),
    ("pyszz.json", &["--format=pyszz", "--algorithm=ma"]),
];

fn path(name: &str) -> String {
    format!("{}/tests/stored/0.1.0/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn sample(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

fn released() -> (Sandbox, [String; 3]) {
    let repo = Sandbox::new();
    let commits = repo.simple_bug();
    repo.git(&["tag", "v1.0", &commits[1]]);
    repo.git(&["tag", "v1.1", &commits[2]]);
    (repo, commits)
}

/// Every field of `then` is in `now`, with a value of the same kind.
#[track_caller]
fn assert_keeps_fields(then: &Value, now: &Value, place: &str) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => then.iter().for_each(|(name, then)| {
            let place = format!("{place}.{name}");
            assert_keeps_fields(then, now.get(name).unwrap_or_else(|| panic!("{place} is gone")), &place);
        }),
        (Value::Array(then), Value::Array(now)) => {
            then.iter().zip(now).for_each(|(then, now)| assert_keeps_fields(then, now, place));
        }
        (Value::Null, _) | (_, Value::Null) => {}
        _ => assert_eq!(std::mem::discriminant(then), std::mem::discriminant(now), "{place}"),
    }
}

#[track_caller]
fn assert_lines_keep_fields(name: &str, now: &[Value]) {
    assert_eq!(sample(name).lines().count(), now.len());
    for (then, now) in sample(name).lines().zip(now) {
        assert_keeps_fields(&serde_json::from_str(then).unwrap(), now, name);
    }
}

#[test]
fn results_are_resumed_with_a_warning_and_no_record_is_lost() {
    let (repo, _) = released();
    for (name, options) in RUNS {
        let (whole, list) = (sample(name), path("fixes.csv"));
        let ends: Vec<usize> = whole.match_indices('\n').map(|(at, _)| at + 1).collect();
        for (kept, torn) in [(ends[1], 0), (ends[1], 30), (whole.len(), 0)] {
            let file = repo.outside(name, &whole[..kept + torn]);
            repo.outside("pyszz.json.options", sample("pyszz.json.options"));
            let resume =
                |more: &[&str]| repo.szz(&[&["--input", &list, "--resume", "-o", &file], options, more].concat());
            resume(&["--algorithm=b", "--shard=2/2"]).fails(128, "cannot resume");
            resume(&[]).fails(1, "warning: an earlier release began");
            let resumed = std::fs::read_to_string(&file).unwrap();
            assert!(resumed.starts_with(&whole[..kept]) && resumed.lines().count() == ends.len(), "{resumed}");
            resume(&[]).fails(1, "warning: an earlier release began");
            if kept < whole.len() {
                resume(&["--reported=2030-01-01"]).fails(128, "cannot resume");
            }
            assert_eq!(std::fs::read_to_string(&file).unwrap(), resumed);
        }
    }
    let file = repo.outside("out", sample("records.jsonl"));
    repo.szz(&["--input", &path("fixes.csv"), "--format=json", "--algorithm=b", "--resume", "-o", &file])
        .fails(128, "'algorithm' has changed");
}

#[test]
fn results_are_read_as_lists_of_fixes() {
    let (repo, _) = released();
    let fixes = |name: &str| {
        let records = repo.szz(&["--input", &path(name), "--list", "--format=json"]).records();
        records.iter().map(|record| record["fix"].clone()).collect::<Vec<_>>()
    };
    let listed = fixes("fixes.csv");
    assert_eq!((listed.len(), &listed[0]["reported"]), (4, &Value::from("2020-01-03T23:59:59Z")));
    RUNS.iter().for_each(|(name, _)| assert_eq!(fixes(name), listed, "{name}"));
}

#[test]
fn records_keep_their_fields_and_columns() {
    let (repo, _) = released();
    let run = |options: &[&str]| repo.szz(&[&["--input", &path("fixes.csv")], options].concat());
    assert_lines_keep_fields("records.jsonl", &run(RUNS[0].1).records());
    assert!(run(RUNS[1].1).stdout.starts_with(sample("records.csv").lines().next().unwrap()));
    assert_eq!(run(RUNS[2].1).stdout.replace(&path("fixes.csv"), "../list.csv"), sample("pyszz.json"));
}

#[test]
fn graphs_and_evaluations_keep_their_fields() {
    let (repo, [first, _, fix]) = released();
    assert_lines_keep_fields("graph.json", &repo.szz(&["graph", "--format=json"]).records());
    assert_eq!(repo.szz(&["graph"]).ok(), sample("graph.dot"));
    let known = repo.outside("known.csv", format!("fix,culprit\n{fix},{first}\n"));
    assert_lines_keep_fields(
        "evaluation.jsonl",
        &repo.szz(&["eval", "--input", &known, "--format=json", "--misses"]).records(),
    );
}

#[test]
fn weights_rank() {
    let (repo, [_, culprit, _]) = released();
    let run = repo.szz(&["--weights", &path("weights.json"), "--format=json"]);
    assert_eq!(run.stderr, "");
    let best = &run.records()[0]["candidates"][0];
    assert_eq!(best["id"], culprit);
    assert_ne!(best["probability"], repo.json(&[])["candidates"][0]["probability"]);
}

#[test]
fn every_committed_setting_is_known() {
    let (repo, [_, culprit, fix]) = released();
    repo.write(".git-szz.toml", sample("git-szz.toml"));
    repo.write("weights.json", sample("weights.json"));
    let run = repo.szz(&["v1.0.."]);
    assert!(!run.stderr.contains("warning"), "{run:?}");
    assert_eq!(run.ok(), format!("{} Stop before the end <- {} medium, affects v1.0\n", &fix[..7], &culprit[..7]));
    assert_eq!(repo.szz(&["--trailer"]).ok(), format!("Follow-up to {}\n", &culprit[..12]));
    let listing = repo.szz(&["--list-settings"]).ok();
    assert_eq!(
        listing.matches("(from file '.git-szz.toml')").count(),
        sample("git-szz.toml").matches(" = ").count() - 1
    );
}
