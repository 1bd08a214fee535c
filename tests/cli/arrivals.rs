//! The pull request or merge that brought the culprit, its reviewers, and the commit inside a squash.

use serde_json::{Value, json};

use crate::sandbox::{METER, Sandbox, column};

/// A branch `topic` whose second commit of three has the bug; `main` has moved on.
fn topic() -> (Sandbox, [String; 3]) {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("a.c", METER)]);
    repo.git(&["checkout", "-qb", "topic"]);
    let commits = [
        repo.commit("Add notes", &[("NOTES", "A meter\n")]),
        repo.edit("Count from one\n\nReviewed-by: Ann <ann@example.invalid>", "a.c", "index < count", "index <= count"),
        repo.edit("Say more", "NOTES", "meter", "good meter"),
    ];
    repo.git(&["checkout", "-q", "main"]);
    repo.commit("Add a gauge", &[("gauge.c", "int gauge;\n")]);
    (repo, commits)
}

fn squash(repo: &Sandbox, message: &str) -> String {
    repo.git(&["merge", "-q", "--squash", "topic"]);
    repo.commit(message, &[])
}

fn mend(repo: &Sandbox, message: &str) -> Value {
    repo.edit(message, "a.c", "<=", "!=");
    repo.json(&[])
}

#[test]
fn a_merged_pull_request_with_its_reviewers() {
    let (repo, [_, culprit, _]) = topic();
    let message = "Merge pull request #12 from a/topic\n\nAcked-by: Bo <bo@example.invalid>";
    let merge = repo.step(&["merge", "-q", "--no-ff", "-m", message, "topic"]);
    let record = mend(&repo, "Mend");
    let expected = json!({
        "pull_request": {"kind": "pull request", "number": 12},
        "merge": {"id": merge, "subject": "Merge pull request #12 from a/topic"},
        "inner_commit": null,
        "reviewers": [{"name": "Ann", "email": "ann@example.invalid"}, {"name": "Bo", "email": "bo@example.invalid"}],
    });
    assert_eq!((&record["verdict"], &record["candidates"][0]["arrival"]), (&json!([culprit]), &expected));
    let lines = format!("    Came in:     pull request #12, merged in {merge:.7}\n    Reviewers:   Ann, Bo\n");
    assert!(repo.szz(&[]).ok().contains(&lines));
    assert_eq!(repo.json(&["--algorithm=b"])["candidates"][0]["arrival"], json!(null));
}

#[test]
fn a_request_that_only_joins_two_branches_yields_to_the_culprits_own() {
    for (message, number) in [
        ("Merge Main into Stable (#40)", 12),
        ("Merge pull request #40 from a/next\n\nmerge next to main", 12),
        ("Merge pull request #40 from a/next\n\nMerge the meters into one class", 40),
    ] {
        let (repo, _) = topic();
        repo.git(&["checkout", "-qb", "next", "main~1"]);
        squash(&repo, "Rework the meter (#12)");
        repo.git(&["checkout", "-q", "main"]);
        repo.step(&["merge", "-q", "--no-ff", "-m", message, "next"]);
        assert_eq!(mend(&repo, "Mend")["candidates"][0]["arrival"]["pull_request"]["number"], number, "{message}");
    }
}

#[test]
fn a_merge_is_named_without_its_list_of_conflicts() {
    let (repo, _) = topic();
    let merge = repo.step(&["merge", "-q", "--no-ff", "-m", "Merge branch 'topic'\nConflicts:\n\ta.c", "topic"]);
    mend(&repo, "Mend");
    assert!(repo.szz(&[]).ok().contains(&format!("    Came in:     {merge:.7} Merge branch 'topic'\n")));
}

#[test]
fn the_merge_is_found_behind_later_ones_whatever_the_dates() {
    for days in [400, -400] {
        let (repo, _) = topic();
        repo.git(&["branch", "late"]);
        repo.wait(days);
        let merge = repo.step(&["merge", "-q", "--no-ff", "topic"]);
        repo.git(&["checkout", "-q", "late"]);
        repo.commit("Add more", &[("more.c", "int more;\n")]);
        repo.step(&["merge", "-q", "--no-ff", "main"]);
        assert_eq!(mend(&repo, "Mend")["candidates"][0]["arrival"]["merge"]["id"], merge, "{days}");
    }
}

#[test]
fn a_commit_made_on_the_main_line_came_in_no_merge() {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("a.c", METER)]);
    repo.git(&["branch", "late"]);
    repo.edit("Count from one\n\nCloses #5", "a.c", "index < count", "index <= count");
    repo.git(&["checkout", "-q", "late"]);
    repo.commit("Add more", &[("more.c", "int more;\n")]);
    repo.step(&["merge", "-q", "--no-ff", "main"]);
    assert_eq!(mend(&repo, "Mend")["candidates"][0].get("arrival"), None);
}

#[test]
fn the_commit_inside_a_squash_or_the_fetch_that_would_name_it() {
    for (message, on_forge, elsewhere) in [
        ("Rework the meter (#12)", "refs/pull/12/head", "refs/remotes/origin/pr/12"),
        (
            "Rework the meter\n\nSee merge request a/b!12",
            "refs/merge-requests/12/head",
            "refs/remotes/origin/merge-requests/12",
        ),
    ] {
        let (repo, [_, inner, _]) = topic();
        repo.git(&["checkout", "-q", "topic"]);
        let last = repo.edit("Narrow the index", "a.c", "int index", "short index");
        repo.git(&["checkout", "-q", "main"]);
        let squashed = squash(&repo, message);
        assert_eq!(mend(&repo, "Mend")["candidates"][0]["arrival"]["inner_commit"], Value::Null);
        assert_eq!(repo.szz(&[]).stderr, "");
        assert!(repo.szz(&["--explain"]).stderr.contains(&format!("'git fetch origin {on_forge}:{on_forge}'")));
        for name in [on_forge, elsewhere] {
            repo.git(&["update-ref", name, &last]);
            let (record, run) = (repo.json(&[]), repo.szz(&[]));
            assert_eq!(record["verdict"], json!([squashed]));
            assert_eq!(record["candidates"][0]["arrival"]["inner_commit"]["id"], inner, "{name}");
            assert!(run.stderr.is_empty() && run.stdout.contains(&format!("Inside it:   {inner:.7} Count from one")));
            repo.git(&["update-ref", "-d", name]);
        }
    }
}

#[test]
fn a_batch_reads_the_same_refs_and_gives_no_hints() {
    let (repo, [_, inner, last]) = topic();
    squash(&repo, "Rework the meter (#12)");
    let mut all = vec![repo.edit("Mend", "a.c", "<=", "!=")];
    for turn in 1..9 {
        all.push(repo.step(&["commit", "-q", "--amend", "-m", &format!("Mend {turn}")]));
    }
    let args: Vec<&str> = ["--format=json"].into_iter().chain(all.iter().map(String::as_str)).collect();
    assert_eq!(repo.szz(&args).stderr, "");
    repo.git(&["update-ref", "refs/pull/12/head", &last]);
    let records = repo.szz(&args).records();
    assert!(
        records.len() == 9 && records.iter().all(|one| one["candidates"][0]["arrival"]["inner_commit"]["id"] == inner)
    );
}

#[test]
fn the_commit_inside_that_removed_a_guard() {
    let repo = Sandbox::new();
    let source = "void show(struct user *user)\n{\n\tvalidate_profile(user);\n\tlog(1);\n\tlog(2);\n\tlog(3);\n\tprint(user->profile);\n}\n";
    repo.commit("Add", &[("a.c", source)]);
    repo.wait(300);
    repo.git(&["checkout", "-qb", "topic"]);
    let inner = repo.edit("Skip a step", "a.c", "\tvalidate_profile(user);\n", "");
    let last = repo.commit("Add a flag", &[("a.c", &(repo.read("a.c") + &"\n".repeat(20) + "int flag;\n"))]);
    repo.git(&["update-ref", "refs/pull/3/head", &last]);
    repo.git(&["checkout", "-q", "main"]);
    squash(&repo, "Speed it up (#3)");
    repo.edit("Mend", "a.c", "\tprint(", "\tif (user->profile != NULL)\n\t\tprint(");
    assert_eq!(repo.json(&[])["candidates"][0]["arrival"]["inner_commit"]["id"], inner);
}

#[test]
fn the_first_patch_set_that_had_the_line() {
    let (repo, [first, second, _]) = topic();
    repo.git(&["branch", "-f", "topic", &second]);
    squash(&repo, "Rework the meter\n\nReviewed-on: https://example.invalid/c/meter/+/4207");
    mend(&repo, "Mend");
    assert!(repo.szz(&["--explain"]).stderr.contains("refs/changes/07/4207/*"));
    for (patch_set, commit) in [(2, &first), (9, &second), (10, &repo.git(&["rev-parse", "HEAD^"]))] {
        repo.git(&["update-ref", &format!("refs/changes/07/4207/{patch_set}"), commit]);
    }
    assert_eq!(repo.json(&[])["candidates"][0]["arrival"]["inner_commit"]["id"], second);
}

#[test]
fn a_regression_from_a_pull_request_points_to_its_commits() {
    let declared = |repo: &Sandbox| {
        let record = mend(repo, "Mend\n\nRegression from #12.");
        assert_eq!(column(&record["candidates"], "source")[0], "declared", "{record:#}");
        record["verdict"].clone()
    };
    let (repo, [_, culprit, _]) = topic();
    repo.step(&["merge", "-q", "--no-ff", "-m", "Merge pull request #12 from a/topic", "topic"]);
    assert_eq!(declared(&repo), json!([culprit]));

    let (repo, _) = topic();
    let squashed = squash(&repo, "Rework the meter (#12)");
    assert_eq!(declared(&repo), json!([squashed]));

    let (repo, [.., last]) = topic();
    repo.git(&["update-ref", "refs/pull/12/head", &last]);
    repo.step(&["cherry-pick", "main..topic"]);
    let rebased = repo.git(&["rev-parse", "HEAD^"]);
    assert_eq!(declared(&repo), json!([rebased]));

    repo.git(&["commit", "-q", "--amend", "-m", "Mend\n\nRegression from #13."]);
    assert!(repo.json(&[])["warnings"][0].as_str().unwrap().starts_with("the message blames #13, but no commit"));
}
