//! Checks the digest in each record's `options`, by which `--resume` knows its own files.

use std::collections::BTreeMap;

use expect_test::expect;

use crate::sandbox::Sandbox;

/// Returns a repository with a bug, and with one file of each kind that the command lines below read.
fn project() -> Sandbox {
    let repo = Sandbox::new();
    repo.simple_bug();
    repo.write("issues.csv", "number,created\n12,2020-01-03\n13,2020-01-04\n");
    repo.write("reordered-issues.csv", "number,created\n13,2020-01-04\n12,2020-01-03\n");
    repo.write("later-issues.csv", "number,created\n12,2020-01-04\n13,2020-01-04\n");
    repo.write("dated.csv", "fix,reported\nHEAD,2020-01-03\n");
    repo.write("advisory.json", r#"{"id": "OSV-1", "summary": "Overread", "published": "2020-02-01T00:00:00Z"}"#);
    repo.write("advisory.txt", "The meter reads too far.\n");
    repo.write("trace.txt", "src/meter.c:6:9: error: too far\n");
    repo
}

/// Returns the digest of a command line whose arguments hold no spaces.
#[track_caller]
fn digest(repo: &Sandbox, arguments: &str) -> String {
    let run = repo.szz(&Vec::from_iter(["--format=json"].into_iter().chain(arguments.split_whitespace())));
    let records = run.records();
    records.first().unwrap_or_else(|| panic!("{arguments}: {run:?}"))["options"].as_str().unwrap().to_owned()
}

/// A change here makes `--resume` refuse the files that this release has written. That is right when answers change, as
/// after a refit. Then raise `RELEASE_MARKER`, unless that was done since the last release, and run this test with
/// `UPDATE_EXPECT=1`.
#[test]
fn the_digest_is_pinned() {
    let repo = project();
    let lines = [
        "",
        "--algorithm=b --top=2 --explain --releases --tags=v* -- src",
        "--input dated.csv --issues issues.csv --no-declared --ignore-rev HEAD~2",
        "--advisory advisory.json HEAD HEAD~1 --releases",
        "-L 6,7:src/meter.c --good HEAD~2 -m overread HEAD~1",
        "--list --strict --all-commits",
    ]
    .map(|arguments| format!("{} [{arguments}]\n", digest(&repo, arguments)));
    expect![[r#"
        v1-993ab25ce3460003 []
        v1-f3ab8c79f18f0003 [--algorithm=b --top=2 --explain --releases --tags=v* -- src]
        v1-3a1276f045e80003 [--input dated.csv --issues issues.csv --no-declared --ignore-rev HEAD~2]
        v1-0d38b238d2c10003 [--advisory advisory.json HEAD HEAD~1 --releases]
        v1-f801c6114e060003 [-L 6,7:src/meter.c --good HEAD~2 -m overread HEAD~1]
        v1-68ef9ccb33260003 [--list --strict --all-commits]
    "#]]
    .assert_eq(&lines.concat());
}

#[test]
fn whatever_can_change_a_record_changes_the_digest() {
    let repo = project();
    let weights = format!("--weights {}/tests/stored/0.2.0/weights.json", env!("CARGO_MANIFEST_DIR"));
    #[rustfmt::skip]
    let command_lines = [
        "", "--list", "--fixes-of HEAD~1", "--top=2", "--explain", "--releases", "--min-confidence=high", "--strict",
        "--no-strict", "--all-commits", "-- src", "--extensions=c", "--tags=v*", "--branches=main", "--algorithm=b",
        "--vulnerability", "--no-declared", "--ignore-rev HEAD~2", "--assume HEAD~2", &weights, "--no-date-filter",
        "--reported=2020-01-03", "--input dated.csv", "--issues issues.csv", "--issues later-issues.csv",
        "--advisory advisory.json HEAD", "--advisory advisory.txt", "-L 6,6:src/meter.c", "-L 6,7:src/meter.c",
        "-L 6,7:src/meter.c HEAD~1", "-L 6,7:src/meter.c -m overread", "-L 6,7:src/meter.c --good HEAD~2",
        "--trace trace.txt",
    ];
    let mut seen = BTreeMap::new();
    for arguments in command_lines {
        assert_eq!(seen.insert(digest(&repo, arguments), arguments), None, "{arguments}");
    }
    let settings = [
        ("horizon", "7"),
        ("graphDepth", "7"),
        ("paths.tests", "checks/"),
        ("select.threshold", "0.7"),
        ("llm.model", "m"),
    ];
    for (name, value) in settings {
        repo.git(&["config", &format!("szz.{name}"), value]);
        assert_eq!(seen.insert(digest(&repo, ""), name), None, "{name}");
    }
    repo.git(&["config", "szz.select.weights", "selection.json"]);
    for text in ["one text", "another text"] {
        repo.write("selection.json", text);
        assert_eq!(seen.insert(digest(&repo, ""), text), None, "{text}");
    }
}

#[test]
fn what_changes_no_record_leaves_the_digest_alone() {
    let repo = project();
    for arguments in ["HEAD~1", "-j2", "--progress", "--shard=1/2", "HEAD~2.."] {
        assert_eq!(digest(&repo, arguments), digest(&repo, ""), "{arguments}");
    }
    assert_eq!(digest(&repo, "--issues issues.csv"), digest(&repo, "--issues reordered-issues.csv"));
}

#[test]
fn a_file_that_a_later_release_began_is_not_resumed() {
    let repo = project();
    let own = digest(&repo, "");
    let (hash, marker) = own.split_at(own.len() - 4);
    let later = format!("{hash}{:04x}", u16::from_str_radix(marker, 16).unwrap() + 1);
    let record = repo.szz(&["--format=json"]).ok().replace(&own, &later);
    let file = repo.outside("out.jsonl", &record);
    repo.szz(&["--format=json", "--resume", "-o", &file]).fails(128, "a later release of git szz began it");
    assert_eq!(std::fs::read_to_string(file).unwrap(), record);
}
