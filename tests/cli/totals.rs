//! The summary and the page, and reports from saved results.

use serde_json::{Value, json};

use crate::sandbox::{METER, Sandbox};

/// A bug and its fix in each of `count` files, with a release after the bugs.
fn bugs(count: usize) -> Sandbox {
    let (repo, names) = (Sandbox::new(), (0..count).map(|number| format!("m{number}.c")));
    repo.commit("feat: start", &[("README", "meters\n")]);
    repo.git(&["tag", "v0.9"]);
    for name in names.clone() {
        repo.commit(
            &format!("feat: add {name}"),
            &[(&name, &format!("int {}(void)\n{{\n\treturn 1 / 0;\n}}\n", &name[..2]))],
        );
    }
    repo.git(&["tag", "v1.0"]);
    for name in names {
        repo.wait(20);
        repo.edit(&format!("fix: {name}"), &name, "/ 0", "/ 2");
    }
    repo
}

fn embedded(page: &str, class: &str) -> Vec<Value> {
    let opening = format!("<script type=\"application/json\" class=\"{class}\">");
    let data = page.lines().filter_map(|line| line.strip_prefix(&opening)?.strip_suffix("</script>"));
    data.map(|text| serde_json::from_str(text).unwrap()).collect()
}

#[test]
fn shards_in_any_order_give_what_one_trace_gives() {
    let repo = bugs(5);
    let shard = |share: &str| repo.outside(&share[..1], repo.szz(&["v0.9..", "--format=json", "--shard", share]).ok());
    let (one, two) = (shard("1/2"), shard("2/2"));
    let saved = |output: &str| repo.szz(&["--results", &two, &one, output]);
    for output in ["--summary", "--dataset"] {
        let traced = repo.szz(&["--until=HEAD", output]).ok();
        assert!(!saved(output).stderr.contains("warning"));
        assert_eq!(saved(output).ok(), traced, "{output}");
    }
    let without_options = |table: String| -> Vec<String> {
        table.lines().map(|line| line.split(',').filter(|cell| !cell.starts_with("v1-")).collect()).collect()
    };
    assert_eq!(
        without_options(saved("--format=csv").ok()),
        without_options(repo.szz(&["v0.9..", "--format=csv"]).ok())
    );
    let traced = repo.szz(&["v0.9..", "--format=html"]).ok();
    assert_eq!(embedded(&saved("--format=html").ok(), "fix"), embedded(&traced, "fix"));

    let twice = repo.szz(&["--results", &one, &two, &one, "--summary"]);
    assert!(twice.stdout.contains(" 5 fixes, ") && twice.stderr.contains("3 of the records repeat one"), "{twice:?}");
    assert!(repo.szz(&["--results", &one, "--dataset"]).stderr.contains("the results lack 2 fixes of this range"));
    assert!(repo.szz(&["--results", &one, &two, "--summary", "--", "m1.c"]).ok().contains(" 1 fix, "));
    assert!(repo.szz(&["HEAD~2..", "--results", &one, &two, "--summary"]).ok().contains(" 2 fixes, "));
}

#[test]
fn results_need_no_repository_but_for_releases_and_the_dataset() {
    let (repo, elsewhere) = (bugs(2), Sandbox::new());
    elsewhere.commit("Start", &[]);
    let file = repo.outside("all.jsonl", repo.szz(&["v0.9..", "--format=json"]).ok());
    let run = elsewhere.szz(&["--results", &file, "--summary"]);
    assert!(run.stdout.contains(" m1.c ") && !run.stdout.contains("v1.0"), "{run:?}");
    assert!(run.stderr.contains("nothing is said of releases"));
    elsewhere.szz(&["--results", &file, "--dataset"]).fails(128, "which is not in this repository");
}

#[test]
fn a_record_of_the_first_release_is_read() {
    let repo = bugs(1);
    let mut record = repo.json(&[]);
    for name in ["culprit_paths", "culprit_lines", "later_edits", "arrival"] {
        record["candidates"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|one| drop(one.as_object_mut().unwrap().remove(name)));
    }
    record["fix"].as_object_mut().unwrap().retain(|name, _| !["probability", "reason"].contains(&name.as_str()));
    let file = repo.outside("old.jsonl", format!("{record:#}"));
    assert_eq!(repo.szz(&["--results", &file, "--summary"]).ok(), repo.szz(&["--summary"]).ok());
}

#[test]
fn results_that_cannot_be_trusted_are_refused() {
    let repo = bugs(2);
    let whole = repo.szz(&["v0.9..", "--format=json"]).ok();
    for (content, complaint) in [
        (whole[..whole.len() - 40].to_owned(), "bad:2: the last record is cut short"),
        (whole.replace("\"schema\":1", "\"schema\":2"), "bad:1: this record has schema 2"),
        (format!("{whole}{{\"fix\": 1}}\n"), "bad:3: this is not a record of git szz"),
        (repo.szz(&["v0.9..", "--format=csv"]).ok(), "bad:1: this is not JSON"),
        (repo.szz(&["v0.9..", "--list", "--format=json"]).ok(), "the results come from --list"),
    ] {
        repo.szz(&["--results", &repo.outside("bad", content), "--summary"]).fails(128, complaint);
    }
    let file = repo.outside("all.jsonl", &whole);
    repo.szz(&["--results", &file]).fails(129, "--results needs");
    assert_ne!(repo.szz(&["--results", &file, "--summary", "-o", &file]).status, 0);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), whole);
}

#[test]
fn the_summary_is_not_padded_with_ties_or_guesses() {
    let repo = bugs(5);
    let summary = repo.szz(&["--summary", "v0.9.."]).ok();
    assert!(summary.contains("brought most\n 5 commits with 1 each\n") && summary.contains(" v1.0 | 5 "), "{summary}");
    repo.commit("fix: two at once", &[("m0.c", "int m0;\n"), ("m1.c", "int m1;\n")]);
    let guessed = |more: &[&str]| repo.szz(&[&["--summary", "--algorithm=b", "v0.9.."], more].concat()).ok();
    assert!(guessed(&[]).contains("6 fixes, 5 traced") && guessed(&[]).contains("Not counted: 1 answer below medium"));
    assert!(guessed(&["--min-confidence=low"]).contains("6 fixes, 6 traced"));
}

#[test]
fn a_bug_is_charged_to_the_release_that_first_shipped_it() {
    let repo = Sandbox::new();
    repo.commit("feat: start", &[("a.c", METER), ("b.c", "int b;\n")]);
    repo.git(&["branch", "stable"]);
    let picked = repo.edit("feat: count from one", "a.c", "index < count", "index <= count");
    repo.edit("feat: give b a value", "b.c", "int b;", "int b = 1 / 0;");
    repo.edit("fix: b, before any release", "b.c", "/ 0", "/ 2");
    repo.git(&["checkout", "-q", "stable"]);
    repo.step(&["cherry-pick", &picked]);
    repo.git(&["tag", "v1.0.1"]);
    repo.git(&["checkout", "-q", "main"]);
    repo.commit("chore: release", &[]);
    repo.git(&["tag", "v2.0"]);
    repo.edit("fix: stop before the end", "a.c", "index <= count", "index != count");
    let summary = repo.szz(&["--summary", "--until=HEAD"]).ok();
    assert!(summary.contains("shipped most\n v1.0.1 | 1 +\n 1 bug was in no release\n"), "{summary}");
}

#[test]
fn a_fix_that_the_starting_release_had_as_a_backport_is_not_counted() {
    let repo = bugs(3);
    repo.git(&["checkout", "-qb", "stable", "v1.0"]);
    repo.step(&["cherry-pick", "main~1"]);
    repo.edit("[1.0] fix: m0.c", "m0.c", "/ 0", "/ 2");
    repo.git(&["tag", "v1.1"]);
    for range in [&["v1.1..main"][..], &["--since=v1.1", "main"]] {
        let summary = repo.szz(&[&["--summary"], range].concat()).ok();
        assert!(
            summary.contains(" 1 fix, 1 traced") && summary.contains("Not counted: 2 more fixes that"),
            "{summary}"
        );
    }
}

#[test]
fn the_page_says_what_it_is_about_and_when_bugs_came_and_went() {
    let repo = bugs(3);
    repo.git(&["remote", "add", "origin", "https://user:secret@example.invalid/acme/meters.git"]);
    let page = repo.szz(&["--format=html", "--since=v0.9", "--algorithm=classic"]).ok();
    let summary = &embedded(&page, "summary")[0];
    assert_eq!((&summary["repository"], &summary["method"]), (&json!("acme/meters"), &json!("classic")));
    assert!(summary["range"].as_str().unwrap().starts_with("since v0.9 (HEAD was ") && !page.contains("secret"));
    assert_eq!(summary["version"], env!("CARGO_PKG_VERSION"));
    let sizes =
        |period: &Value| json!([period["label"], period["introduced"].as_array().unwrap().len(), period["fixed"]]);
    let trend: Vec<Value> = summary["trend"].as_array().unwrap().iter().map(sizes).collect();
    assert_eq!(json!(trend), json!([["2020-01", 3, [2]], ["2020-02", 0, [1]], ["2020-03", 0, [0]]]));
    let bins = &summary["charts"][0]["bars"];
    assert_eq!(
        json!([bins[2]["label"], bins[2]["fixes"], bins[3]["fixes"]]),
        json!(["a week to a month", [2], [1, 0]])
    );
}

#[test]
fn unsure_answers_count_in_how_long_bugs_lived() {
    let repo = bugs(2);
    repo.wait(800);
    repo.commit("fix: two at once", &[("m0.c", "int m0;\n"), ("m1.c", "int m1;\n")]);
    let summary = |more: &[&str]| repo.szz(&[&["--summary", "--algorithm=b", "v0.9.."], more].concat()).ok();
    assert!(summary(&[]).contains("1 to 3 years       | 1") && summary(&[]).contains("3 fixes, 2 traced"));
    assert!(summary(&["--min-confidence=medium"]).contains("1 to 3 years       | 0"));
}

#[test]
fn totals_of_incomplete_results_get_a_warning() {
    let repo = bugs(3);
    let shard = repo.outside("shard", repo.szz(&["v0.9..", "--format=json", "--shard=1/2"]).ok());
    repo.szz(&["v0.9..", "--results", &shard, "--summary"]).fails(0, "the results lack 1 fix of this range");
    repo.szz(&["--results", &shard, "--format=html"]).fails(0, "the results lack 1 fix between");
    assert_eq!(repo.szz(&["HEAD^..", "--results", &shard, "--summary"]).stderr, "");
}
