//! What people type on their first day, and the brief report that they get.

use crate::sandbox::{METER, Sandbox, column};

/// Returns a repository whose last commit but one is a fix with this message, and that fix.
fn fixed_by(message: &str) -> (Sandbox, String) {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("a.c", METER)]);
    repo.edit("Count from one (#7)", "a.c", "index < count", "index <= count");
    let fix = repo.edit(message, "a.c", "index <= count", "index != count");
    repo.commit("Follow up on #12 (#123)", &[("b.c", "int b;\n")]);
    repo.git(&["remote", "add", "origin", "git@example.invalid:acme/meters.git"]);
    (repo, fix)
}

#[test]
fn a_pull_request_or_an_address_names_its_commit() {
    let (repo, fix) = fixed_by("Stop before the end (#12)");
    let site = "https://example.invalid/acme/meters";
    for name in ["#12", "acme/meters#12", &format!("{site}/pull/12/files"), &format!("{site}/commit/{fix:.9}")] {
        assert_eq!(repo.json(&[name])["fix"]["id"], fix, "{name}");
    }
    repo.szz(&["https://example.invalid/other/meters/pull/12"]).fails(128, "belongs to other/meters");
    repo.szz(&["#1"]).fails(128, "git fetch origin refs/pull/1/head:refs/pull/1/head");
    repo.szz(&["!12"]).fails(128, "no commit of this clone says that it came from merge request !12");

    let (repo, fix) = fixed_by("Stop before the end\n\nSee merge request acme/meters!12");
    assert_eq!(repo.json(&[&format!("{site}/-/merge_requests/12")])["fix"]["id"], fix);
}

#[test]
fn a_number_that_names_no_single_commit_offers_the_choices() {
    let (repo, fix) = fixed_by("Stop before the end\n\nFixes #40");
    repo.szz(&["#40"]).fails(128, &format!("{fix:.7} Stop before the end"));
    repo.commit("Add more (#123)", &[("c.c", "int c;\n")]);
    repo.szz(&["#123"]).fails(128, "2 commits name pull request #123");
}

#[test]
fn an_open_pull_request_is_found_by_its_ref() {
    let repo = Sandbox::new();
    let [first, culprit, fix] = repo.simple_bug();
    repo.git(&["update-ref", "refs/pull/5/head", &fix]);
    repo.git(&["reset", "-q", "--hard", &culprit]);
    assert_eq!(repo.json(&["#5"])["fix"]["id"], fix);
    repo.git(&["reset", "-q", "--hard", &first]);
    repo.szz(&["#5"]).fails(128, "has 2 commits that HEAD lacks");
}

#[test]
fn a_place_stands_for_its_lines() {
    let (repo, _) = fixed_by("Stop before the end");
    assert_eq!(repo.szz(&["a.c:6", "HEAD~2"]).ok(), repo.szz(&["-L", "a.c:6", "HEAD~2"]).ok());
    assert_eq!(repo.json(&["a.c:6:2:", "-m", "b.c:1"]), repo.json(&["-L", "a.c:6", "-m", "b.c:1"]));
}

#[test]
fn help_is_short_unless_a_branch_has_that_name() {
    let (repo, fix) = fixed_by("Stop before the end");
    assert_eq!(repo.szz(&["help"]).ok(), repo.szz(&["-h"]).ok());
    assert!(repo.szz(&["help", "setup"]).ok().contains("--prefix"));
    repo.git(&["branch", "help", &fix]);
    assert!(repo.szz(&["help"]).ok().starts_with("fix "));
}

#[test]
fn other_guesses_get_a_hint() {
    let (repo, _) = fixed_by("Stop before the end");
    repo.commit("Add a library", &[("lib/c.c", "int c;\n")]);
    repo.git(&["tag", "v1.0"]);
    for (guess, hint) in [
        ("12", "write '#12'"),
        ("staged", "the option --staged"),
        ("1.0", "did you mean 'v1.0'"),
        ("mian", "did you mean 'main'"),
        ("a.c", "a.c:<line>"),
        ("a.c:total", "-L :total:a.c"),
        ("2020-01-03", "--since '2020-01-03'"),
        ("JEXL-123", "':/JEXL-123'"),
        ("https://example.invalid/acme/meters/blob/main/a.c#L6", "git szz a.c:6"),
        ("https://example.invalid/acme/meters/compare/v0.9...v1.0", "git szz v0.9..v1.0"),
        ("https://example.invalid/acme/meters/releases/tag/v1.0", "<the release before>..v1.0"),
        ("c.c:1", "did you mean 'lib/c.c'"),
        ("latest", "git describe --tags --abbrev=0"),
    ] {
        repo.szz(&[guess]).fails(128, hint);
    }
}

#[test]
fn of_many_files_with_one_name_the_shallowest_is_suggested() {
    let repo = Sandbox::new();
    let paths = ["demos/a/main.c", "demos/b/main.c", "demos/c/main.c", "src/main.c"];
    repo.commit("Start", &paths.map(|path| (path, METER)));
    repo.szz(&["main.c:1"]).fails(128, "did you mean 'src/main.c'");
}

#[test]
fn a_line_that_comes_back_longer_elsewhere_is_changed_and_not_removed() {
    let repo = Sandbox::new();
    let rest = "const a = 1;\nconst b = 2;\nconst c = 3;\n";
    repo.commit("Start", &[("a.js", rest)]);
    repo.commit("Serve", &[("a.js", &format!("server.listen(port);\n{rest}"))]);
    repo.commit("Fix the address", &[("a.js", &format!("{rest}server.listen(port, host);\n"))]);
    let report = repo.szz(&[]).ok();
    assert!(report.contains("added `server.listen(port);`, which the fix changes"), "{report}");
}

#[test]
fn the_brief_report_leaves_out_what_explain_keeps() {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("a.c", METER)]);
    repo.git(&["checkout", "-qb", "topic"]);
    let inner = repo.edit("Count from one.", "a.c", "index < count", "index <= count");
    repo.git(&["update-ref", "refs/pull/7/head", &inner]);
    repo.git(&["checkout", "-q", "main"]);
    repo.edit("Count from One (#7)", "a.c", "index < count", "index <= count");
    repo.edit("Stop before the end", "a.c", "index <= count", "index != count");
    let (brief, whole) = (repo.szz(&[]).ok(), repo.szz(&["--explain"]).ok());
    for part in ["Filters:", "Inside it:"] {
        assert!(!brief.contains(part) && whole.contains(part), "{part}\n{brief}\n{whole}");
    }
    let runner_up = repo.json(&[])["candidates"][1]["probability"].as_f64().unwrap();
    assert_eq!(brief.contains("also possible"), runner_up >= 0.03, "{brief}");
    assert!(repo.szz(&["--top=2"]).ok().contains("also possible"));
}

#[test]
fn a_guess_is_followed_by_what_to_do() {
    let (repo, _) = fixed_by("Stop before the end");
    let trace = repo.outside("crash.log", "a.c:6:2: error: out of bounds\n");
    let report = repo.szz(&["--trace", &trace]).ok();
    assert!(report.contains("Confidence:  low") && report.contains("\n    git szz --run "), "{report}");
}

#[test]
fn a_terminal_gets_lines_that_fit_and_a_pipe_gets_them_whole() {
    let (repo, _) = fixed_by("Stop before the end of the values, which the loop used to read past");
    let on_terminal = |columns: &str, option: &str| {
        let mut command = repo.command("git");
        command.args(["szz", "--no-color", option, "HEAD^"]).env("GIT_PAGER_IN_USE", "true").env("COLUMNS", columns);
        crate::sandbox::run(&mut command, "").ok()
    };
    let (narrow, piped) = (on_terminal("50", "--top=2"), repo.szz(&["--top=2", "HEAD^"]).ok());
    assert!(narrow.lines().all(|line| line.chars().count() <= 50), "{narrow}");
    assert!(narrow.split_whitespace().eq(piped.split_whitespace()) && narrow != piped, "{narrow}");

    let line = repo.szz(&["--oneline", "HEAD^"]).ok();
    assert_eq!(on_terminal("200", "--oneline"), format!("{} Count from one (#7)\n", line.trim_end()));
    assert!(on_terminal("60", "--oneline").trim_end().chars().count() <= 60);
}

#[test]
fn the_hook_goes_where_git_looks_and_replaces_no_other() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("src/a.c", METER)]);
    repo.git(&["config", "core.hooksPath", "tools/hooks"]);
    let path = "tools/hooks/prepare-commit-msg";
    assert!(repo.git(&["-C", "src", "szz", "setup", "--hook"]).starts_with("installed "));
    assert_eq!(repo.read(path), include_str!("../../docs/prepare-commit-msg"));
    crate::sandbox::run(repo.command(repo.dir.join(path)).args(["message", "merge"]), "").ok();
    assert!(repo.szz(&["setup", "--hook"]).ok().starts_with("already installed "));
    repo.szz(&["setup", "--hook", "--uninstall"]).ok();
    assert!(!repo.dir.join(path).exists());

    repo.write(path, "#!/bin/sh\n");
    repo.szz(&["setup", "--hook"]).fails(128, "is another hook");
    repo.szz(&["setup", "--hook", "--uninstall"]).fails(128, "is another hook");
    assert_eq!(repo.read(path), "#!/bin/sh\n");
}

#[test]
fn only_the_code_of_a_squash_leads_to_candidates() {
    let repo = Sandbox::new();
    let price = |sign: &str| format!("func price(cost: Int) -> Int {{\n    return cost {sign} discount\n}}\n");
    let beside = |text, version| {
        let paths = [".github/workflows/ci.yml", ".swiftformat", "Tests/Helpers.swift", "lib/cart.g.dart"];
        [&paths.map(|path| (path, text))[..], &[("pubspec.yaml", version)]].concat()
    };
    let culprit = repo.commit("Add prices", &[("Source/Price.swift", &price("+"))]);
    repo.commit("Add checks", &beside("runner: 20\n", "version: 1.6.0\n"));
    let fixed = price("-");
    let squash = [beside("runner: 24\n", "version: 1.6.1-wip\n"), vec![("Source/Price.swift", &fixed)]].concat();
    repo.commit("Fix the price and bump the runners (#8)", &squash);
    let record = repo.json(&[]);
    let with_lines = record["candidates"].as_array().unwrap().iter().filter(|one| one["lines"][0].is_object());
    assert_eq!(Vec::from_iter(with_lines.map(|one| &one["id"])), [&culprit]);
}

#[test]
fn a_commit_of_only_documents_or_tests_is_no_candidate_for_a_fix_of_code() {
    for (path, is_candidate) in [("docs/meter.md", false), ("tests/test_meter.c", false), ("gauge.c", true)] {
        let repo = Sandbox::new();
        repo.commit("Start", &[("meter.c", METER)]);
        let alike = repo.commit("Describe the overread of tariffs", &[(path, "int tariffs;\n")]);
        repo.edit("Fix the overread of tariffs", "meter.c", "index < count", "index + 1 < count");
        assert_eq!(column(&repo.json(&[])["candidates"], "id").contains(&alike), is_candidate, "{path}");
    }
}
