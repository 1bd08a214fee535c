//! `--issues`: which row of an export a commit cites, and what the row says.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const REPORTED: &str = "2020-01-02T00:00:00Z";

/// The record of a fix with this message.
fn record(repo: &Sandbox, message: &str, export: &str) -> Value {
    repo.git(&["commit", "-q", "--amend", "-m", &format!("Stop before the end\n\n{message}")]);
    repo.json(&["--algorithm=classic", "--issues", &repo.outside("export", export.replace("DATE", REPORTED))])
}

fn is_dated(repo: &Sandbox, message: &str, export: &str) -> bool {
    record(repo, message, export)["fix"]["reported"] == REPORTED
}

fn fixed() -> Sandbox {
    let repo = Sandbox::new();
    repo.simple_bug();
    repo
}

#[test]
fn each_trackers_export() {
    let repo = fixed();
    for export in [
        r#"[{"id":"I_kw","number":7,"createdAt":"DATE","labels":[{"name":"bug"}]}]"#,
        r#"[[{"number":6,"pull_request":{}}],[{"number":7,"created_at":"DATE","type":null}],[]]"#,
        r#"[{"total_count":1,"items":[{"number":7,"created_at":"DATE"}]}]"#,
        r#"[{"data":{"repository":{"issues":{"nodes":[{"number":7,"createdAt":"DATE","labels":{"nodes":[{"name":"bug"}]}}]}}}}]"#,
        r#"[{"id":99,"iid":7,"created_at":"DATE","labels":["type::bug"],"type":"ISSUE"}]"#,
        "Title,Description,Issue ID,Created At (UTC),Labels\n# A,\"two\n```\nlines\n```\",7,2020-01-02 00:00:00,\"ui,bug\"\n",
        "Summary,Issue key,Issue id,Issue Type,Created,Labels,Labels\nA,AB-7,10001,Bug,02/Jan/20 12:00 AM,x,y\n",
        r#"{"total":1,"issues":[{"id":"1","key":"AB-7","fields":{"created":"2020-01-02T01:00:00.000+0100","issuetype":{"name":"Bug"}}}]}"#,
    ] {
        assert!(is_dated(&repo, "Fixes #7, AB-7", export), "{export}");
    }
}

#[test]
fn an_empty_export_warns_and_a_damaged_one_is_refused() {
    let repo = fixed();
    let run = |export: &str| repo.szz(&["--issues", &repo.outside("export", export)]);
    for export in
        ["[]", "[[]]", "{\"issues\": []}", "Issue ID,Created At (UTC)\n", r#"[{"number":6,"pull_request":{}}]"#]
    {
        run(export).fails(0, "lists no issues");
    }
    run("").fails(128, "it is empty");
    run("Issue ID,Created,Title\n6,2020-01-01,\"5 inch\n7,2020-01-01,ok\n").fails(128, "export:2: a quote opens");
}

#[test]
fn a_link_counts_only_when_it_leads_to_the_exported_project() {
    let repo = fixed();
    let bare = r#"[{"number":7,"createdAt":"DATE"}]"#;
    let placed = r#"[{"number":7,"createdAt":"DATE","url":"https://example.com/acme/shop/issues/7"}]"#;
    let ours =
        ["https://example.com/acme/shop/issues/7", "https://example.com/Acme/shop/-/work_items/7", "acme/shop#7"];
    let foreign = [
        "https://example.com/other/lib/issues/7",
        "https://example.org/acme/shop/-/issues/7",
        "[#7](https://example.com/other/lib/issues/7)",
        "<a href=\"https://example.com/other/lib/issues/7\">#7</a>",
        "https://bugs.example.net/show_bug.cgi?id=7",
        "other/lib#7",
    ];
    let check = |export: &str| {
        ours.iter().for_each(|link| assert!(is_dated(&repo, link, export), "{link}"));
        foreign.iter().for_each(|link| assert!(!is_dated(&repo, link, export), "{link}"));
    };
    check(placed);
    let unsure = record(&repo, ours[0], bare);
    assert!(unsure["fix"]["reported"].is_null() && unsure["warnings"].to_string().contains("another project's issue"));

    repo.git(&["remote", "add", "origin", "git@example.com:acme/shop.git"]);
    check(bare);
    let sure = record(&repo, foreign[0], bare);
    assert_eq!((&sure["fix"]["issues"], &sure["warnings"]), (&json!(["other/lib#7"]), &json!([])));
    repo.git(&["config", "szz.issues.url", "https://bugs.example.net/"]);
    assert!(is_dated(&repo, foreign[4], bare));

    let both =
        placed.replace("}]", r#"},{"number":7,"createdAt":"@1","url":"https://example.com/other/lib/issues/7"}]"#);
    assert!(is_dated(&repo, "Fixes #7", &both));
}

#[test]
fn a_label_that_denies_a_bug_outweighs_the_rest() {
    let repo = fixed();
    let counts = |labels: &str| is_dated(&repo, "Fixes #7", &format!("number,created,labels\n7,DATE,\"{labels}\"\n"));
    for labels in
        ["not a bug", "Not-A-Bug", "bug,resolution: notabug", "non-bug", "no_defect", "question,not a regression"]
    {
        assert!(!counts(labels), "{labels}");
    }
    for labels in ["bug", "bug,not a regression", "piano bug", "non-security"] {
        assert!(counts(labels), "{labels}");
    }
    assert!(!is_dated(&repo, "AB-7", "Issue key,Issue Type,Created,Resolution\nAB-7,Bug,DATE,Not A Bug\n"));
}

#[test]
fn a_plan_and_a_search_for_later_fixes_can_do_without_the_dates() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    // The report is older than the culprit, so its date rules the culprit out.
    let export = repo.outside("export", "number,created\n12,2020-01-02\n");
    for action in ["--backport", "--fixes-of"] {
        let names_culprit = |more: &[&str]| {
            let run = repo.szz(&[&[action, &culprit, "--format=json", "--issues", &export], more].concat());
            run.records()
                .iter()
                .any(|record| record["verdict"] == json!([culprit]) && record["fix"]["reported"].is_null())
        };
        assert!(!names_culprit(&[]), "{action}");
        assert!(names_culprit(&["--no-date-filter"]), "{action}");
    }
}
