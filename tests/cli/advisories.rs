//! Advisories in, OSV records out.

use serde_json::{Value, json};

use crate::release_code::{forked, release};
use crate::sandbox::{METER, Sandbox, sorted, strings};

fn osv(repo: &Sandbox, args: &[&str]) -> Value {
    serde_json::from_str(&repo.szz(&[&["--format=osv"], args].concat()).ok()).unwrap()
}

/// OSV's own algorithm, for the order in which `sort` lists the commits.
fn evaluate(repo: &Sandbox, record: &Value, tag: &str, sort: &str) -> bool {
    let history = repo.git(&["rev-list", "--reverse", sort, tag, "--"]);
    record["affected"][0]["ranges"].as_array().unwrap().iter().any(|range| {
        let events = range["events"].as_array().unwrap().iter();
        let reached = events.filter_map(|event| {
            let id = event["introduced"].as_str().or(event["fixed"].as_str()).unwrap();
            Some((if id == "0" { None } else { Some(history.find(id)?) }, event["fixed"].is_null()))
        });
        reached.max().is_some_and(|(_, vulnerable)| vulnerable)
    })
}

#[test]
fn on_random_histories_the_ranges_give_the_versions_and_those_have_the_faulty_code() {
    for seed in 0..8 {
        let (mut random, (repo, culprit, fix)) = (fastrand::Rng::with_seed(seed), forked());
        repo.git(&["branch", "old", "v1.0"]);
        let branches = ["main", "stable", "old"];
        for step in 0..12 {
            repo.git(&["checkout", "-q", branches[random.usize(..3)]]);
            let code = repo.read("a.c");
            let steps = [("index < count", "index <= count", &culprit), ("index <= count", "index != count", &fix)];
            let (from, to, original) = steps[random.usize(..2)];
            let (from, to, claim) =
                if code.contains(from) { (from, to, "(cherry picked from") } else { (to, from, "This reverts") };
            match random.u8(..5) {
                0 | 1 => {
                    let how = ["-Xours", "-Xtheirs", "-sours"][random.usize(..3)];
                    repo.step(&["merge", "-q", how, branches[random.usize(..3)]]);
                }
                _ if !code.contains(from) => {}
                2 => drop(repo.edit(&format!("Step {step}\n\n{claim} commit {original}"), "a.c", from, to)),
                _ => drop(repo.commit(
                    &format!("Step {step}"),
                    &[("a.c", &code.replace(from, to)), (&format!("{step}.c"), "int a;\n")],
                )),
            }
            release(&repo, &format!("v2.{step}"));
        }
        let record = osv(&repo, &["--assume", &culprit, &fix]);
        let (versions, tags) = (sorted(strings(&record["affected"][0]["versions"])), repo.git(&["tag"]));
        let those = |holds: &dyn Fn(&str) -> bool| sorted(tags.lines().filter(|tag| holds(tag)).map(str::to_owned));
        assert_eq!(versions, those(&|tag| repo.git(&["show", &format!("{tag}:a.c")]).contains("<=")), "seed {seed}");
        for sort in ["--topo-order", "--date-order"] {
            assert_eq!(versions, those(&|tag| evaluate(&repo, &record, tag, sort)), "seed {seed}: {record}");
        }
    }
}

#[test]
fn each_branch_may_have_its_own_fix_and_the_advisory_keeps_its_fields() {
    let (repo, culprit, fix) = forked();
    let other = repo.edit("Count to the last", "a.c", "<= count", "<= count - 1");
    release(&repo, "v1.1.1");
    let text = format!(
        "id: OSV-2020-1\nmodified: '2031-01-01T00:00:00.5Z'\npublished: 2030-01-01T10:00:00.25Z\nwithdrawn: 2030-06-01T00:00:00Z\n\
         affected:\n- package:\n    name: meter\n    ecosystem: OSS-Fuzz\n  ranges:\n  - type: GIT\n    events:\n\
         \x20   - introduced: 0\n    - fixed: {fix}\n    - fixed: {other}\n    - fixed: {}\n",
        "ab".repeat(20)
    );
    let run = repo.szz(&["--format=osv", "--advisory", &repo.outside("advisory", text), "--assume", &culprit]);
    assert!(run.stderr.contains("passing over fixes that this clone lacks: abababababab"), "{run:?}");
    let [record] = &run.records()[..] else { panic!("{run:?}") };
    assert_eq!(record["affected"][0]["versions"], json!(["v1.1"]));
    assert_eq!(record["affected"][0]["package"], json!({"name": "meter", "ecosystem": "OSS-Fuzz"}));
    assert_eq!(
        ["modified", "published", "withdrawn"].map(|name| record[name].as_str().unwrap()),
        ["2031-01-01T00:00:01Z", "2030-01-01T10:00:00.25Z", "2030-06-01T00:00:00Z"]
    );
}

#[test]
fn a_record_gives_its_fix_by_a_link_or_is_refused() {
    let (repo, _, fix) = forked();
    let advisory =
        |references: Value| repo.outside("a.json", json!({"id": "X-1", "references": references}).to_string());
    let link =
        |kind: &str, id: &str| json!([{"type": kind, "url": format!("https://example.invalid/o/r/commit/{id}")}]);
    assert_eq!(repo.json(&["--advisory", &advisory(link("FIX", &fix[..10]))])["fix"]["id"], fix);
    assert_eq!(repo.json(&["--advisory", &advisory(link("WEB", &fix))])["fix"]["id"], fix);
    repo.szz(&["--advisory", &advisory(link("INTRODUCED", &fix))]).fails(128, "names no fix commit");
    repo.szz(&["--advisory", &advisory(link("FIX", "0123456789"))]).fails(128, "has none of the advisory's fixes");
}

#[test]
fn fixes_of_one_cve_make_one_record_which_a_fix_without_a_culprit_does_not_widen() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("a.c", METER)]);
    release(&repo, "v1");
    let culprit = repo.edit("Count from one", "a.c", "index <", "index <=");
    release(&repo, "v2");
    let first = repo.edit(&format!("Mend CVE-2020-1234\n\nFixes: {culprit}"), "a.c", "<=", "!=");
    release(&repo, "v3");
    let second = repo.commit("Harden against CVE-2020-1234", &[("guard.c", "int guard;\n")]);
    release(&repo, "v4");
    let record = osv(&repo, &[&second, &first]);
    assert_eq!((&record["id"], &record["affected"][0]["versions"]), (&json!("CVE-2020-1234"), &json!(["v2", "v3"])));
    assert_eq!(record["affected"][0]["ranges"][0]["events"], json!([{"introduced": culprit}, {"fixed": second}]));
    assert!(repo.szz(&["--format=osv", &second]).stderr.contains("no culprit was found"));
    assert!(repo.szz(&["--format=osv", "--tags=v4", &first]).stderr.contains("lists no affected version"));
}

#[test]
fn a_package_keeps_its_own_versions_and_the_tags_stand_apart() {
    let (repo, culprit, fix) = forked();
    let own = json!({"type": "SEMVER", "events": [{"introduced": "1.1.0"}, {"fixed": "1.2.0"}]});
    let package =
        |name: &str| json!({"package": {"ecosystem": "npm", "name": name}, "ranges": [own], "versions": ["1.1.0"]});
    let republished = |affected: Value| {
        let advisory = json!({"id": "X-1", "upstream": ["CVE-2020-1234"], "affected": affected});
        osv(&repo, &["--advisory", &repo.outside("a.json", advisory.to_string()), "--assume", &culprit, &fix])
    };
    let record = republished(json!([package("meter")]));
    let [of_package, of_tags] = &record["affected"].as_array().unwrap()[..] else { panic!("{record}") };
    assert_eq!(
        (&of_package["ranges"], &of_package["versions"]),
        (&json!([of_tags["ranges"][0], own]), &json!(["1.1.0"]))
    );
    assert_eq!((&of_tags["package"], &of_tags["versions"]), (&Value::Null, &json!(["v1.1"])));
    assert_eq!((&record["upstream"], &record["schema_version"]), (&json!(["CVE-2020-1234"]), &json!("1.7.0")));
    assert_eq!(record["database_specific"]["range_confidence"], "high");
    assert_eq!(republished(record["affected"].clone())["affected"], record["affected"]);

    let of_two = republished(json!([package("meter"), package("meter-fork")]));
    assert_eq!(of_two["affected"], json!([package("meter"), package("meter-fork"), of_tags]));
}

#[test]
fn a_cve_keeps_its_references_severity_and_credits() {
    let (repo, _, fix) = forked();
    let [commit, page] = [format!("https://example.invalid/o/r/commit/{fix}"), "https://example.invalid/a".to_owned()];
    let vector = "CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:U/C:N/I:H/A:N";
    let cna = json!({
        "references": [{"url": commit, "tags": ["x_refsource_MISC"]}, {"url": page}],
        "credits": [{"lang": "en", "value": "A. Finder", "type": "remediation developer"}],
    });
    let adp = json!({
        "references": [{"url": page, "tags": ["vendor-advisory"]}],
        "metrics": [{"other": {"type": "ssvc"}}, {"cvssV3_1": {"vectorString": vector}}],
    });
    let advisory = json!({"cveMetadata": {"cveId": "CVE-2020-1234"}, "containers": {"cna": cna, "adp": [adp]}});
    let record = osv(&repo, &["--advisory", &repo.outside("a.json", advisory.to_string())]);
    assert_eq!(record["references"], json!([{"type": "WEB", "url": commit}, {"type": "ADVISORY", "url": page}]));
    assert_eq!(record["severity"], json!([{"type": "CVSS_V3", "score": vector}]));
    assert_eq!(record["credits"], json!([{"name": "A. Finder", "type": "REMEDIATION_DEVELOPER"}]));
}
