//! Checks that what users stored with a release still opens whole.
//!
//! Each folder of tests/stored holds what one release wrote, or read, in the repository of `sample_history`. Only the
//! weights were fitted to other histories. The model replies that 0.2.0 cached are those of 0.1.0 to the byte, so they
//! are kept once, and providers.rs tests them.

use serde_json::Value;

use crate::sandbox::Sandbox;

/// A release whose files are kept, by the name of its folder.
#[derive(Clone, Copy)]
struct Release {
    version: &'static str,
}

const SECOND: Release = Release { version: "0.2.0" };
const RELEASES: [Release; 2] = [Release { version: "0.1.0" }, SECOND];

const JSON_OPTIONS: &[&str] = &["--format=json", "--explain", "--releases"];
const CSV_OPTIONS: &[&str] = &["--format=csv", "--releases"];
const PYSZZ_OPTIONS: &[&str] = &["--format=pyszz", "--algorithm=ma"];
/// Each file of results, with the options under which it was made from fixes.csv.
const RUNS: [(&str, &[&str]); 3] =
    [("records.jsonl", JSON_OPTIONS), ("records.csv", CSV_OPTIONS), ("pyszz.json", PYSZZ_OPTIONS)];

impl Release {
    fn path(self, name: &str) -> String {
        format!("{}/tests/stored/{}/{name}", env!("CARGO_MANIFEST_DIR"), self.version)
    }

    fn sample(self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    fn assert_lines_keep_fields(self, name: &str, now: &[Value]) {
        assert_eq!(self.sample(name).lines().count(), now.len());
        for (then, now) in self.sample(name).lines().zip(now) {
            assert_keeps_fields(&serde_json::from_str(then).unwrap(), now, name);
        }
    }
}

/// Returns the repository of the samples, with its first commit, its culprit and its fix.
fn sample_history() -> (Sandbox, [String; 3]) {
    let repo = Sandbox::new();
    let commits = repo.simple_bug();
    repo.git(&["tag", "v1.0", &commits[1]]);
    repo.git(&["tag", "v1.1", &commits[2]]);
    (repo, commits)
}

/// Asserts that every field of `then` is in `now`, with a value of the same kind.
#[track_caller]
fn assert_keeps_fields(then: &Value, now: &Value, place: &str) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            for (name, then) in then {
                let place = format!("{place}.{name}");
                assert_keeps_fields(then, now.get(name).unwrap_or_else(|| panic!("{place} is gone")), &place);
            }
        }
        (Value::Array(then), Value::Array(now)) => {
            for (then, now) in then.iter().zip(now) {
                assert_keeps_fields(then, now, place);
            }
        }
        (Value::Null, _) | (_, Value::Null) => {}
        _ => assert_eq!(std::mem::discriminant(then), std::mem::discriminant(now), "{place}"),
    }
}

/// Resumes a file of results that was cut after two lines, in the middle of the third, and not at all.
fn assert_resumes(repo: &Sandbox, release: Release, name: &str, options: &[&str]) {
    let whole = release.sample(name);
    let list = release.path("fixes.csv");
    let line_ends: Vec<usize> = whole.match_indices('\n').map(|(at, _)| at + 1).collect();
    for (kept, torn) in [(line_ends[1], 0), (line_ends[1], 30), (whole.len(), 0)] {
        let file = repo.outside(name, &whole[..kept + torn]);
        repo.outside("pyszz.json.options", release.sample("pyszz.json.options"));
        let resume = |more: &[&str]| repo.szz(&[&["--input", &list, "--resume", "-o", &file], options, more].concat());
        resume(&["--algorithm=b", "--shard=2/2"]).fails(128, "cannot resume");
        resume(&[]).fails(1, "warning: an earlier release began");
        let resumed = std::fs::read_to_string(&file).unwrap();
        assert!(resumed.starts_with(&whole[..kept]) && resumed.lines().count() == line_ends.len(), "{resumed}");
        resume(&[]).fails(1, "warning: an earlier release began");
        if kept < whole.len() {
            resume(&["--reported=2030-01-01"]).fails(128, "cannot resume");
        }
        assert_eq!(std::fs::read_to_string(&file).unwrap(), resumed);
    }
}

#[test]
fn results_are_resumed_with_a_warning_and_no_record_is_lost() {
    let (repo, _) = sample_history();
    for release in RELEASES {
        for (name, options) in RUNS {
            assert_resumes(&repo, release, name, options);
        }
        let file = repo.outside("out", release.sample("records.jsonl"));
        repo.szz(&["--input", &release.path("fixes.csv"), "--format=json", "--algorithm=b", "--resume", "-o", &file])
            .fails(128, "'algorithm' has changed");
    }
}

#[test]
fn the_results_of_a_range_are_resumed() {
    let (repo, _) = sample_history();
    let whole = SECOND.sample("range.jsonl");
    let first_record = whole.split_inclusive('\n').next().unwrap();
    let file = repo.outside("out", first_record);
    repo.szz(&["--format=json", "--all-commits", "--resume", "-o", &file]).fails(0, "an earlier release began");
    let resumed = std::fs::read_to_string(&file).unwrap();
    assert!(resumed.starts_with(first_record) && resumed.lines().count() == whole.lines().count(), "{resumed}");
}

#[test]
fn results_are_read_as_lists_of_fixes() {
    let (repo, _) = sample_history();
    for release in RELEASES {
        let fixes = |name: &str| {
            let records = repo.szz(&["--input", &release.path(name), "--list", "--format=json"]).records();
            records.iter().map(|record| record["fix"].clone()).collect::<Vec<_>>()
        };
        let listed = fixes("fixes.csv");
        assert_eq!((listed.len(), &listed[0]["reported"]), (4, &Value::from("2020-01-03T23:59:59Z")));
        for (name, _) in RUNS {
            assert_eq!(fixes(name), listed, "{name}");
        }
    }
}

#[test]
fn saved_results_give_the_table_and_the_datasets_that_their_release_wrote() {
    let (repo, _) = sample_history();
    let table = repo.szz(&["--format=csv", "--results", &SECOND.path("records.jsonl")]).stdout;
    assert_eq!(table.lines().count(), SECOND.sample("records.csv").lines().count());
    let dataset = |format: &str| repo.szz(&["--dataset", format, "--results", &SECOND.path("range.jsonl")]);
    let rows = dataset("--format=csv").ok();
    assert_eq!(rows.lines().count(), SECOND.sample("dataset.csv").lines().count());
    // Later releases may add columns, at the end.
    for (then, now) in SECOND.sample("dataset.csv").lines().zip(rows.lines()) {
        assert!(now.starts_with(then), "{now}");
    }
    SECOND.assert_lines_keep_fields("dataset.jsonl", &dataset("--format=json").records());
}

#[test]
fn records_keep_their_fields_and_columns() {
    let (repo, _) = sample_history();
    for release in RELEASES {
        let list = release.path("fixes.csv");
        let run = |options: &[&str]| repo.szz(&[&["--input", &list], options].concat());
        release.assert_lines_keep_fields("records.jsonl", &run(JSON_OPTIONS).records());
        assert!(run(CSV_OPTIONS).stdout.starts_with(release.sample("records.csv").lines().next().unwrap()));
        assert_eq!(run(PYSZZ_OPTIONS).stdout.replace(&list, "../list.csv"), release.sample("pyszz.json"));
    }
}

#[test]
fn graphs_and_evaluations_keep_their_fields() {
    let (repo, [first, _, fix]) = sample_history();
    let known = repo.outside("known.csv", format!("fix,culprit\n{fix},{first}\n"));
    for release in RELEASES {
        release.assert_lines_keep_fields("graph.json", &repo.szz(&["graph", "--format=json"]).records());
        assert_eq!(repo.szz(&["graph"]).ok(), release.sample("graph.dot"));
        let scores = repo.szz(&["eval", "--input", &known, "--format=json", "--misses"]).records();
        release.assert_lines_keep_fields("evaluation.jsonl", &scores);
    }
}

#[test]
fn weights_rank() {
    let (repo, [_, culprit, _]) = sample_history();
    for release in RELEASES {
        let run = repo.szz(&["--weights", &release.path("weights.json"), "--format=json"]);
        assert_eq!(run.stderr, "");
        let best = &run.records()[0]["candidates"][0];
        assert_eq!(best["id"], culprit);
        assert_ne!(best["probability"], repo.json(&[])["candidates"][0]["probability"]);
    }
}

/// The weights were fitted to a history in which every fix frobnicates and every feature polishes.
#[test]
fn selection_weights_select() {
    let (repo, _) = sample_history();
    let fix = repo.edit("frobnicate it", "src/meter.c", "sum = 0", "sum = 1");
    repo.edit("polish it", "src/meter.c", "sum = 1", "sum = 2");
    let selected = || repo.szz(&["--list", "--format=json", "v1.1.."]).records();
    assert_eq!(selected().len(), 0);
    repo.git(&["config", "szz.select.weights", &SECOND.path("selection-weights.json")]);
    assert_eq!(Vec::from_iter(selected().iter().map(|record| record["fix"]["id"].clone())), [fix]);
}

/// The stored search was interrupted after two of its three runs.
#[test]
fn an_interrupted_search_carries_on_from_its_journal() {
    let (repo, [_, culprit, _]) = sample_history();
    repo.outside("hook", r#"echo >> "$HOME/runs""#);
    let search = || {
        let runs = repo.outside("runs", "");
        assert_eq!(repo.verdict(&["--run", r#"sh "$HOME/hook"; ! grep "<= count" src/meter.c"#]), [culprit.as_str()]);
        std::fs::read_to_string(runs).unwrap().lines().count()
    };
    // The name of a search's folder depends on where the repository is, so a first search has to make it.
    let runs_of_whole_search = search();
    let folder = repo.home().join(".cache/git-szz/runs").read_dir().unwrap().next().unwrap().unwrap().path();
    for file in std::fs::read_dir(SECOND.path("search")).unwrap().flatten() {
        std::fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
    assert_eq!(search(), runs_of_whole_search - 2);
}

#[test]
fn every_committed_setting_is_known() {
    for release in RELEASES {
        let (repo, [_, culprit, fix]) = sample_history();
        repo.write(".git-szz.toml", release.sample("git-szz.toml"));
        repo.write("weights.json", release.sample("weights.json"));
        repo.write("selection-weights.json", SECOND.sample("selection-weights.json"));
        let run = repo.szz(&["v1.0.."]);
        assert!(!run.stderr.contains("warning"), "{run:?}");
        assert_eq!(run.ok(), format!("{} Stop before the end <- {} medium, affects v1.0\n", &fix[..7], &culprit[..7]));
        assert_eq!(repo.szz(&["--trailer"]).ok(), format!("Follow-up to {}\n", &culprit[..12]));
        let listing = repo.szz(&["--list-settings"]).ok();
        // Every line of the file but that of its version is a setting.
        assert_eq!(
            listing.matches("(from file '.git-szz.toml')").count(),
            release.sample("git-szz.toml").matches(" = ").count() - 1
        );
    }
}
