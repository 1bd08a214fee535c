//! Batches: lists in, datasets out, and runs that are cut short.

use serde_json::{Value, json};

use crate::random::History;
use crate::sandbox::{Sandbox, sorted};

#[test]
fn a_bad_entry_becomes_an_error_record_and_the_rest_run() {
    let repo = Sandbox::new();
    let [_, culprit, fix] = repo.simple_bug();
    let run = repo.szz_with(
        &["--stdin", "--format=json"],
        format!("nonsense\n@{{upstream}}\n{}\n{fix}\n", repo.git(&["log", "--oneline", "-1"])),
    );
    run.fails(1, "error: <stdin>:1: bad revision 'nonsense'");
    let records = run.records();
    assert_eq!(
        records.iter().map(|record| record["status"].as_str().unwrap()).collect::<Vec<_>>(),
        ["error", "error", "found", "found"]
    );
    assert_eq!((&records[0]["fix"]["id"], &records[3]["verdict"]), (&Value::Null, &json!([culprit])));
}

#[test]
fn pyszz_in_and_out_over_several_clones() {
    let (one, two) = (Sandbox::new(), Sandbox::new());
    two.wait(100);
    let ([first, _, fix_one], [_, culprit_two, fix_two]) = (one.simple_bug(), two.simple_bug());
    let repos = one.home().join("repos");
    std::fs::create_dir_all(repos.join("org/empty")).unwrap();
    std::os::unix::fs::symlink(&one.dir, repos.join("org/one")).unwrap();
    std::os::unix::fs::symlink(two.dir.join(".git"), repos.join("org/two.git")).unwrap();
    let input = json!([
        {"id": 1, "repo_name": "org/two", "fix_commit_hash": &fix_two[..9], "extra": {"kept": [1.5, null]}},
        {"repo_name": "org/one", "fix_commit_hash": fix_one, "earliest_issue_date": "2020-01-02T18:00:00"},
        {"repo_name": "org/empty", "fix_commit_hash": fix_one},
        {"repo_name": "../repo", "fix_commit_hash": fix_one},
    ]);
    let file = one.outside("in.json", serde_json::to_string_pretty(&input).unwrap());
    let run = one
        .git_with(&["-C", "..", "szz", "--repos=repos", "--input", &file, "--format=pyszz", "--algorithm=classic"], "");
    run.fails(1, "bad repo_name '../repo'");
    let output: Vec<Value> = serde_json::from_str(&run.stdout).unwrap();
    let mut expected = input[0].clone();
    expected["inducing_commit_hash"] = json!([culprit_two]);
    assert_eq!(output[0], expected);
    assert_eq!(output[1]["inducing_commit_hash"], json!([first]));
    assert!(output[2]["szz_error"].as_str().unwrap().contains("not a git repository"));
}

#[test]
fn csv_holds_no_formula() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    repo.git(&["commit", "-q", "--amend", "-m", "=HYPERLINK(\"x\", \"y\")"]);
    let output = repo.szz(&["--format=csv"]).ok();
    let row: std::collections::BTreeMap<String, String> =
        csv::Reader::from_reader(output.as_bytes()).deserialize().next().unwrap().unwrap();
    assert_eq!(
        (&*row["subject"], &row["culprits"], &*row["lifetime_days"]),
        ("'=HYPERLINK(\"x\", \"y\")", &culprit, "1")
    );
}

fn batch() -> (Sandbox, String) {
    let repo = History::new(3, true).repo;
    let fixes = repo.outside("fixes", repo.git(&["rev-list", "HEAD"]));
    (repo, fixes)
}

#[test]
fn threads_and_shards_change_nothing() {
    let (repo, fixes) = batch();
    let run = |option: &str| repo.szz(&["--input", &fixes, "--format=json", "--explain", option]).ok();
    let whole = run("-j1");
    assert_eq!(run("-j8"), whole);
    let shards = ["1/3", "2/3", "3/3"].map(|share| run(&format!("--shard={share}"))).concat();
    assert_eq!(sorted(shards.lines()), sorted(whole.lines()));
    repo.szz(&["--shard=0/3"]).fails(129, "from 1 to <n>");
}

#[test]
fn resuming_from_any_byte_gives_the_bytes_of_an_unbroken_run() {
    let (repo, fixes) = batch();
    repo.git(&["config", "szz.select.prefix", "[13579]$"]);
    let file = repo.outside("out", "");
    for format in ["--format=json", "--format=csv", "--format=pyszz"] {
        for choice in [&["--input", &fixes][..], &["--since=1990-01-01"]] {
            let run = |extra: &[&str]| repo.szz(&[choice, &[format, "--algorithm=b", "-o", &file], extra].concat());
            let unbroken = run(&[]);
            let whole = std::fs::read(&file).unwrap();
            let line_end = whole.iter().position(|&byte| byte == b'\n').unwrap();
            for cut in [0, 1, line_end, line_end + 1, whole.len() / 2, whole.len() - 1, whole.len()] {
                std::fs::write(&file, &whole[..cut]).unwrap();
                let resumed = run(&["--resume"]);
                assert_eq!((resumed.status, &resumed.stderr), (0, &unbroken.stderr), "{format} {choice:?} at {cut}");
                assert!(std::fs::read(&file).unwrap() == whole, "{format} {choice:?} at {cut}");
            }
        }
    }
}

#[test]
fn resuming_refuses_another_runs_file_and_leaves_it_whole() {
    let (repo, fixes) = batch();
    let file = repo.outside("out", "");
    for format in ["--format=json", "--format=csv", "--format=pyszz"] {
        let run =
            |extra: &[&str]| repo.szz(&[&["--input", &fixes, format, "--algorithm=b", "-o", &file], extra].concat());
        run(&[]).ok();
        let whole = std::fs::read(&file).unwrap();
        run(&["--resume", "--algorithm=ag"]).fails(128, "written with other options");
        run(&["--resume", "--shard=2/2"]).fails(128, "holds other fixes");
        assert!(std::fs::read(&file).unwrap() == whole);
    }
    repo.szz(&["--format=json", "--resume", "-o", &repo.outside("notes", "my notes")]).fails(128, "not a record");
    repo.szz(&["--resume", "-o", &file]).fails(129, "--resume needs --format");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_fatal_and_named() {
    let (repo, fixes) = batch();
    repo.szz(&["--input", &fixes, "--format=json", "-o", "/dev/full"])
        .fails(128, "could not write '/dev/full': No space left");
}

#[test]
fn progress_goes_to_standard_error_on_request() {
    let (repo, fixes) = batch();
    assert!(repo.szz(&["--input", &fixes, "--algorithm=b", "--progress"]).stderr.contains("Tracing fixes: 100%"));
    assert_eq!(repo.szz(&["--input", &fixes, "--algorithm=b"]).stderr, "");
}

#[test]
fn formatting_commits_are_suggested_for_the_ignore_file() {
    let repo = Sandbox::new();
    repo.simple_bug();
    let indent = repo.edit("Indent", "src/meter.c", "\t", "  ");
    repo.commit(
        "Indent and change",
        &[("src/meter.c", &repo.read("src/meter.c").replace("  ", "\t").replace("sum = 0", "sum = 5"))],
    );
    repo.edit("Mend", "src/meter.c", "!=", "<");
    let suggestion = repo.szz(&["--suggest-ignore-revs"]).ok();
    assert_eq!(suggestion, format!("# Indent (2020-01-05; stepped past for 1 fix)\n{indent}\n"));
    repo.write(".git-blame-ignore-revs", suggestion);
    assert_eq!(repo.szz(&["--suggest-ignore-revs"]).ok(), "");
}

#[test]
fn the_summary_and_the_page_count_commits_files_and_releases_but_not_people() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    repo.git(&["tag", "v1.0", &culprit]);
    repo.git(&["commit", "-q", "--amend", "-m", "fix: </script><img src=x onerror=alert(1)>"]);
    let summary = repo.szz(&["--summary", "--strict", "--since=2020-01-01"]).ok();
    for part in [" a day to a week ", &culprit[..7], " src/meter.c ", " v1.0 ", "1 fix, 1 traced to 1 commit"] {
        assert!(summary.contains(part), "no {part:?} in {summary}");
    }
    assert!(!summary.contains("Test"));
    let page = repo.szz(&["--format=html", "--since=2020-01-01"]).ok();
    assert!(
        page.contains(&culprit)
            && !page.contains("<img")
            && !page.contains("src=\"http")
            && page.contains("Content-Security-Policy")
    );
}
