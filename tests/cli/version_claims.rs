//! How sure a range of releases is, and what an advisory has to say against it.

use serde_json::{Value, json};

use crate::release_code::release;
use crate::sandbox::{METER, Sandbox, column, strings};

/// A history with a release before the bug, two with it, and one with its fix.
struct Released {
    repo: Sandbox,
    start: String,
    culprit: String,
    fix: String,
}

impl Released {
    fn new() -> Self {
        let repo = Sandbox::new();
        let start = repo.commit("Start", &[("a.c", METER)]);
        release(&repo, "log4m-1_0");
        let culprit = repo.edit("Count from one", "a.c", "index < count", "index <= count");
        for tag in ["log4m-1_1-rc1", "log4m-1_1", "tools-0.3", "log4m-1_2"] {
            release(&repo, tag);
        }
        let fix = repo.edit("Stop before the end", "a.c", "index <= count", "index != count");
        release(&repo, "log4m-1_3-rc1");
        release(&repo, "log4m-1_3");
        Self { repo, start, culprit, fix }
    }

    fn record(&self, advisory: &str) -> Value {
        let file = self.repo.outside("advisory", advisory);
        self.repo.json(&["--advisory", &file, "--releases", "--assume", &self.culprit, &self.fix])
    }

    /// Returns the warnings about an advisory, on one line.
    fn warnings(&self, advisory: &str) -> String {
        strings(&self.record(advisory)["warnings"]).join("; ")
    }
}

fn osv_with(ranges: Value) -> String {
    json!({"id": "X-1", "affected": [{"package": {"ecosystem": "npm", "name": "meter"}, "ranges": ranges}]}).to_string()
}

fn cve_with(product: Value) -> String {
    json!({"cveMetadata": {"cveId": "CVE-2020-1234"}, "containers": {"cna": {"affected": [product]}}}).to_string()
}

/// Returns the same range, from `start` up to the fix in 1.3, in each format.
fn spellings(start: &str) -> Vec<String> {
    let unaffected = |from: &str, to: &str| json!({"version": from, "lessThan": to, "status": "unaffected"});
    let changes = json!([{"at": "1.3", "status": "unaffected"}, {"at": start, "status": "affected"}]);
    vec![
        osv_with(json!([{"type": "ECOSYSTEM", "events": [{"fixed": "1.3.0"}, {"introduced": start}]}])),
        osv_with(json!([{"type": "SEMVER", "events": [{"introduced": start}, {"last_affected": "1.2.0"}]}])),
        cve_with(json!({"versions": [{"version": start, "lessThan": "1.3", "status": "affected"}]})),
        cve_with(json!({"versions": [{"version": format!(">= {start}, < 1.3"), "status": "affected"}]})),
        cve_with(json!({"defaultStatus": "affected", "versions": [unaffected("0", start), unaffected("1.3", "1.*")]})),
        cve_with(json!({"versions": [{"version": "0", "lessThan": "*", "status": "unaffected", "changes": changes}]})),
        format!("# Overflow\n\n- Affected versions: meter {start} to and including 1.2\n- Not affected versions: 1.3"),
    ]
}

#[test]
fn an_advisorys_versions_are_compared_with_the_tags_in_every_format() {
    let history = Released::new();
    for (start, expected) in [
        ("1.1", ""),
        ("1.0", "the advisory disagrees: it also lists log4m-1_0 as affected"),
        ("1.2", "the advisory disagrees: it does not list log4m-1_1 as affected"),
    ] {
        for advisory in spellings(start) {
            assert_eq!(history.warnings(&advisory), expected, "{advisory}");
        }
    }
    let since_ever = osv_with(json!([{"type": "ECOSYSTEM", "events": [{"introduced": "0"}, {"fixed": "1.3"}]}]));
    let record = history.record(&since_ever);
    let releases = &record["candidates"][0]["releases"];
    assert_eq!((&releases["confidence"], &releases["possibly_affected"]), (&json!("low"), &json!(["log4m-1_0"])));
    assert_eq!(history.record(&spellings("1.1")[0])["candidates"][0]["releases"]["confidence"], "high");

    let of_distribution = osv_with(json!([{"type": "ECOSYSTEM", "events": [{"introduced": "0"}, {"fixed": "1.2-3"}]}]));
    assert_eq!(
        history.warnings(&of_distribution),
        "the advisory's versions match no tag, so its range was not compared"
    );
}

#[test]
fn an_advisorys_commits_are_compared_with_the_answer() {
    let history = Released::new();
    let Released { repo, start, culprit, fix } = &history;
    let range = |introduced: &str, fixed: &str| {
        osv_with(json!([{"type": "GIT", "events": [{"introduced": introduced}, {"fixed": fixed}]}]))
    };
    assert_eq!(history.warnings(&range(culprit, fix)), "");
    let [first_bad, first_good] = ["log4m-1_1-rc1", "log4m-1_3"].map(|tag| repo.git(&["rev-parse", tag]));
    assert_eq!(history.warnings(&range(&first_bad, &first_good)), "", "a release stands for the commits in it");
    assert_eq!(history.warnings(&range("0", fix)), "the advisory disagrees: it also lists log4m-1_0 as affected");

    let other_culprit = format!("it names {} (\"Start\") as the culprit", &start[..12]);
    let linked = json!({"id": "X-1", "references": [{"type": "INTRODUCED", "url": format!("https://example.invalid/commit/{start}")}]});
    let of_cve = cve_with(json!({"versions": [{"versionType": "git", "version": start, "lessThan": fix}]}));
    for advisory in [range(start, fix), linked.to_string(), of_cve, format!("It was introduced in commit {start}.")] {
        assert!(history.warnings(&advisory).contains(&other_culprit), "{advisory}");
    }
    let without_releases = repo.szz(&["--advisory", &repo.outside("a.md", format!("Fixed-in: {start}")), fix]);
    assert!(without_releases.stderr.contains("(\"Start\") as the fix"), "{without_releases:?}");
    assert!(history.warnings("Introduced-in: 0123456789ab").contains("which this clone lacks"));
}

#[test]
fn the_fix_is_taken_from_a_text_or_from_a_plain_link_that_cannot_be_the_culprit() {
    let Released { repo, culprit, fix, .. } = Released::new();
    assert_eq!(repo.json(&["--advisory", &repo.outside("a.md", format!("Fixed by {fix}."))])["fix"]["id"], fix);

    let link = |id: &str| json!({"type": "WEB", "url": format!("https://example.invalid/o/r/commit/{id}")});
    let mut by_versions: Value = serde_json::from_str(&spellings("1.1")[0]).unwrap();
    by_versions["references"] = json!([link(&culprit), link(&fix)]);
    let by_words =
        json!({"id": "X-1", "details": format!("Introduced in {culprit}."), "references": by_versions["references"]});
    for advisory in [by_versions, by_words] {
        let run = repo.szz(&["--advisory", &repo.outside("a.json", advisory.to_string()), "--format=json"]);
        let [record] = &run.records()[..] else { panic!("{run:?}") };
        assert_eq!(record["fix"]["id"], fix);
        assert!(run.stderr.contains("marks no commit as its fix"), "{run:?}");
    }
}

/// Two commits write one line each, and the fix changes both, so that either may be the culprit. `tag_between` is made
/// between them.
fn two_rivals(tag_between: Option<&str>) -> Sandbox {
    let repo = Sandbox::new();
    repo.commit("Start", &[("README", "A meter.\n")]);
    release(&repo, "v1");
    repo.commit("Add a width", &[("width.c", "int width(int a)\n{\n\treturn a * scale;\n}\n")]);
    tag_between.into_iter().for_each(|tag| release(&repo, tag));
    repo.commit("Add a height", &[("height.c", "int height(int a)\n{\n\treturn a * scale;\n}\n")]);
    release(&repo, "v3");
    for path in ["width.c", "height.c"] {
        repo.write(path, repo.read(path).replace("a * scale", "a / scale"));
    }
    repo.commit("Divide", &[]);
    repo
}

#[test]
fn rivals_of_one_release_make_the_range_surer_than_the_culprit() {
    let record = two_rivals(None).json(&["--releases"]);
    let [first, second] = [0, 1].map(|rank| record["candidates"][rank]["probability"].as_f64().unwrap());
    let releases = &record["candidates"][0]["releases"];
    assert!((releases["probability"].as_f64().unwrap() - first - second).abs() < 0.01, "{record}");
    assert_eq!((&releases["confidence"], &releases["possibly_affected"]), (&json!("high"), &json!([])));
    assert!(record["candidates"][1]["releases"].get("confidence").is_none());
}

#[test]
fn a_tag_that_only_a_likely_rival_affects_is_possibly_affected_however_few_are_shown() {
    let repo = two_rivals(Some("v2"));
    for top in ["--top=1", "--top=5"] {
        let record = repo.json(&["--releases", top]);
        let answer = &record["candidates"][0];
        assert_eq!(answer["subject"], "Add a height");
        assert_eq!(answer["releases"]["probability"], answer["probability"]);
        assert_eq!(answer["releases"]["possibly_affected"], json!(["v2"]), "{record}");
    }
    let text = repo.szz(&["--releases"]).ok();
    assert!(text.contains("in this range\n                 possibly affected too: v2\n"), "{text}");
}

#[test]
fn a_vulnerability_that_no_release_has_comes_with_a_warning() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("README", "A meter.\n")]);
    release(&repo, "v1");
    let culprit = repo.commit("Add a meter", &[("a.c", METER)]);
    repo.edit("Stop before the end", "a.c", "index < count", "index != count");
    let is_doubted = |args: &[&str]| {
        let record = repo.json(&[&["--releases"], args].concat());
        let has_warning = strings(&record["warnings"]).iter().any(|warning| warning.contains("no release is affected"));
        assert_eq!(has_warning, record["candidates"][0]["releases"]["confidence"] == "low", "{record}");
        has_warning
    };
    assert!(is_doubted(&["--vulnerability"]));
    assert!(is_doubted(&["--advisory", &repo.outside("a.md", "An overflow."), "--assume", &culprit]));
    assert!(!is_doubted(&["--vulnerability", "--assume", &culprit]));
    assert!(!is_doubted(&[]));
}

/// Returns the signals about releases that count against each of the two rivals under `--vulnerability`, the older first.
fn signals_against_rivals(repo: &Sandbox, options: &[&str]) -> [Vec<String>; 2] {
    let record = repo.json(&[&["--vulnerability", "--explain", "main"], options].concat());
    ["Add a width", "Add a height"].map(|subject| {
        let rival = record["candidates"].as_array().unwrap().iter().find(|rival| rival["subject"] == subject).unwrap();
        let mut names = column(&rival["signals"], "name");
        names.retain(|name| name == "unreleased" || name == "in_unfixed_line");
        names
    })
}

/// Starts a line of releases at a tag. Its first release has one more commit, which adds this file.
fn maintain(repo: &Sandbox, tag: &str, path: &str) {
    repo.git(&["checkout", "-qb", &format!("stable-{tag}"), tag]);
    repo.commit(&format!("Add {path}"), &[(path, "int depth;\n")]);
    repo.git(&["tag", &format!("{tag}.1")]);
}

#[test]
fn an_older_line_that_went_on_without_the_fix_counts_against_the_candidates_that_it_has() {
    let against_older = |repo: &Sandbox| signals_against_rivals(repo, &[])[0].join(" ");
    let with_backport = |late_file: &str| {
        let repo = two_rivals(Some("v2"));
        repo.wait(60);
        maintain(&repo, "v2", late_file);
        assert_eq!(against_older(&repo), "", "no line was offered the fix");
        maintain(&repo, "v3", "other.c");
        repo.step(&["cherry-pick", "-x", "main"]);
        repo
    };
    let repo = with_backport("depth.c");
    assert_eq!(signals_against_rivals(&repo, &[]), [vec!["in_unfixed_line".to_owned()], vec![]]);
    assert_eq!(repo.json(&["--vulnerability", "main"])["candidates"][0]["subject"], "Add a height");
    repo.git(&["tag", "-d", "v2.1"]);
    assert_eq!(against_older(&repo), "", "a branch with no release is no line");

    for path in ["docs/depth.md", ".github/workflows/test.yml"] {
        assert_eq!(against_older(&with_backport(path)), "", "{path} does not show that the line is maintained");
    }
}

#[test]
fn asking_about_an_old_release_does_not_count_against_newer_candidates() {
    assert!(signals_against_rivals(&two_rivals(Some("v2")), &["--tags=v2"]).iter().all(Vec::is_empty));
}

#[test]
fn a_candidate_that_no_release_has_is_less_likely_unless_a_copy_of_it_was_released() {
    let repo = two_rivals(Some("v2"));
    repo.git(&["tag", "-d", "v3"]);
    assert_eq!(signals_against_rivals(&repo, &[]), [vec![], vec!["unreleased".to_owned()]]);
    repo.git(&["checkout", "-qb", "stable", "v2"]);
    repo.step(&["cherry-pick", "-x", "main~2"]);
    release(&repo, "v2.1");
    assert!(signals_against_rivals(&repo, &[]).iter().all(Vec::is_empty));
}
