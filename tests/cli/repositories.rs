//! Every kind of repository that git works in.

use serde_json::json;

use crate::sandbox::{METER, Sandbox, run, strings};

/// A fix, a list, a range, a patch and releases all name the culprit.
#[track_caller]
fn assert_every_mode_finds(repo: &Sandbox, culprit: &str) {
    for algorithm in ["auto", "classic", "semantic", "graph", "b", "ra"] {
        assert_eq!(repo.verdict(&["--algorithm", algorithm]), [culprit], "{algorithm}");
    }
    assert_eq!(repo.verdict(&["HEAD~1..HEAD", "--releases"]), [culprit]);
    assert_eq!(
        repo.szz_with(&["--stdin", "--format=json"], &repo.head()[..10]).records()[0]["verdict"],
        json!([culprit])
    );
    assert!(repo.szz(&["-p", "--explain", "--vulnerability"]).ok().contains(&culprit[..7]));
    assert!(repo.szz(&["graph"]).ok().contains(culprit));
}

fn supports(option: &str) -> bool {
    let probe = Sandbox::new();
    probe.git_with(&["init", option, "probe"], "").status == 0
}

#[test]
fn reftable_and_sha256() {
    for option in ["--ref-format=reftable", "--object-format=sha256"].into_iter().filter(|option| supports(option)) {
        let repo = Sandbox::init(&[option]);
        let [_, culprit, _] = repo.simple_bug();
        assert_every_mode_finds(&repo, &culprit);
        repo.git(&["gc", "-q"]);
        assert_every_mode_finds(&repo, &culprit);
        repo.git(&["reset", "-q", "--soft", "HEAD^"]);
        assert_eq!(repo.verdict(&["--staged"]), [culprit]);
    }
}

#[test]
fn bare_shared_and_sparse_clones() {
    let origin = Sandbox::new();
    let [_, culprit, _] = origin.simple_bug();
    assert_every_mode_finds(&origin.cloned(&["--bare"]), &culprit);
    assert_every_mode_finds(&origin.cloned(&["--reference", origin.dir.to_str().unwrap()]), &culprit);
    let sparse = origin.cloned(&[]);
    sparse.git(&["sparse-checkout", "set", "--sparse-index", "elsewhere"]);
    assert_every_mode_finds(&sparse, &culprit);
    sparse.git(&["reset", "-q", "--soft", "HEAD^"]);
    assert_eq!(
        (sparse.verdict(&["--staged"]), sparse.verdict(&["--worktree"])),
        (vec![culprit.clone()], vec![culprit])
    );
}

#[test]
fn a_linked_worktree_has_its_own_head_and_config() {
    let mut repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    repo.git(&["worktree", "add", "-q", "../linked"]);
    repo.commit("Later", &[]);
    repo.git(&["config", "extensions.worktreeConfig", "true"]);
    repo.dir = repo.home().join("linked");
    assert_every_mode_finds(&repo, &culprit);
    repo.git(&["config", "--worktree", "szz.algorithm", "b"]);
    assert_eq!(repo.json(&[])["algorithm"], "b");
}

#[test]
fn replace_refs_and_grafts_change_history_as_they_do_for_git() {
    let repo = Sandbox::new();
    let [first, culprit, _] = repo.simple_bug();
    repo.git(&["checkout", "-q", "--orphan", "imported", &culprit]);
    let import = repo.commit("Import", &[]);
    repo.edit("fix: mend", "src/meter.c", "<=", "!=");
    repo.git(&["gc", "-q"]);
    assert_eq!(repo.verdict(&["--algorithm=b"]), [import.as_str()]);
    repo.git(&["replace", "--graft", &import, &culprit]);
    assert_every_mode_finds(&repo, &culprit);
    assert!(repo.git(&["--no-replace-objects", "szz", "--format=json"]).contains(&format!("\"verdict\":[\"{import}")));
    repo.git(&["replace", "-d", &import]);
    repo.write(".git/info/grafts", format!("{import} {culprit}\n"));
    assert_every_mode_finds(&repo, &culprit);
    repo.write(".git/info/grafts", format!("{import} {culprit}\n{first} {import}\n"));
    repo.szz(&["--since=2000-01-01"]).fails(128, "a commit is its own ancestor");
}

#[test]
fn a_chain_of_replacements_is_followed_as_far_as_git_follows_it() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    repo.git(&["checkout", "-q", "--orphan", "imported", &culprit]);
    let mut last = repo.commit("Import", &[]);
    repo.edit("fix: mend", "src/meter.c", "<=", "!=");
    let tree = format!("{culprit}^{{tree}}");
    for depth in 1..=5 {
        let parents = if depth == 4 { vec!["-p", &culprit] } else { Vec::new() };
        let replacement = repo.git(&[&["commit-tree", "-m", &format!("Import {depth}"), &tree], &parents[..]].concat());
        repo.git(&["update-ref", &format!("refs/replace/{last}"), &replacement]);
        last = replacement;
        if depth == 4 {
            assert!(repo.git(&["rev-list", "HEAD"]).contains(&culprit));
            assert_every_mode_finds(&repo, &culprit);
        }
    }
    repo.git_with(&["rev-list", "HEAD"], "").fails(128, "replace depth too high");
    repo.szz(&[]).fails(128, "replace depth too high");
}

#[test]
fn alternates_named_by_the_environment_are_read_with_gits_quoting() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    std::fs::rename(repo.dir.join(".git/objects"), repo.home().join("lent:\tö")).unwrap();
    std::fs::create_dir(repo.dir.join(".git/objects")).unwrap();
    let alternates = format!("{0}/nowhere:\"{0}/lent:\\t\\303\\266\"", repo.home().display());
    let mut command = repo.command("git");
    command.args(["szz", "--format=json"]).env("GIT_ALTERNATE_OBJECT_DIRECTORIES", alternates);
    assert_eq!(run(&mut command, "").records()[0]["verdict"], json!([culprit]));
}

#[test]
fn a_relative_alternate_starts_from_the_folder_that_names_it() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    repo.write("../far/away/middle/info/alternates", "../base\n");
    std::fs::rename(repo.dir.join(".git/objects"), repo.home().join("far/away/base")).unwrap();
    repo.write(".git/objects/info/alternates", "../../../far/away/middle\n");
    assert_every_mode_finds(&repo, &culprit);
}

#[test]
#[cfg(unix)]
fn a_pre_receive_hook_sees_the_pushed_commits_and_the_old_ones() {
    use std::os::unix::fs::PermissionsExt;

    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    repo.git(&["reset", "-q", "--hard", &culprit]);
    let server = repo.cloned(&["--bare"]);
    server.write("hooks/pre-receive", "#!/bin/sh\nread old new ref\nexec git szz --check $old..$new\n");
    std::fs::set_permissions(server.dir.join("hooks/pre-receive"), PermissionsExt::from_mode(0o755)).unwrap();
    let push = || repo.git_with(&["push", "-q", server.dir.to_str().unwrap(), "main"], "");
    repo.edit("Mend\n\nFixes: 0123456789ab (\"Unheard of\")", "src/meter.c", "<=", "!=");
    push().fails(1, "1 error");
    repo.git(&["commit", "-q", "--amend", "-m", &format!("Mend\n\nFixes: {} (\"Count from one\")", &culprit[..12])]);
    push().fails(0, "0 errors");
}

#[test]
fn the_settings_for_changed_path_filters_are_obeyed() {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("src/meter.c", METER)]);
    let unrelated = repo.commit("Other", &[("src/other.c", "int a;\n")]);
    repo.commit("Other", &[("src/other.c", "int b;\n")]);
    repo.edit("Mend", "src/meter.c", "< count", "!= count");
    repo.git(&["commit-graph", "write", "--reachable", "--changed-paths"]);
    // Only a walk that reads no filter needs this tree.
    remove_object(&repo, &format!("{unrelated}:src"));
    let reads_filters = |settings: &[&str]| {
        let settings: Vec<String> =
            settings.iter().flat_map(|setting| ["-c".into(), format!("commitGraph.{setting}")]).collect();
        run(repo.command("git").args(settings).args(["szz", "--algorithm=b"]), "").status == 0
    };
    assert!(reads_filters(&[]) && reads_filters(&["changedPathsVersion=1"]));
    assert!(reads_filters(&["readChangedPaths=false", "changedPathsVersion=-1"]));
    for setting in ["readChangedPaths=false", "changedPathsVersion=0", "changedPathsVersion=2"] {
        assert!(!reads_filters(&[setting]), "{setting}");
    }
}

/// Deletes a loose object, so that any run which reads it fails.
pub fn remove_object(repo: &Sandbox, name: &str) {
    let id = repo.git(&["rev-parse", name]);
    std::fs::remove_file(repo.dir.join(format!(".git/objects/{}/{}", &id[..2], &id[2..]))).unwrap();
}

#[test]
fn submodule_entries_are_not_files() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    repo.git(&["reset", "-q", "--soft", "HEAD^"]);
    repo.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{},module", "1".repeat(40))]);
    assert_eq!(repo.verdict(&["--staged"]), [culprit.as_str()]);
    repo.step(&["commit", "-qm", "fix: mend"]);
    assert_every_mode_finds(&repo, &culprit);
}

#[test]
fn another_users_repository_is_refused_before_its_pager_runs() {
    let repo = Sandbox::new();
    repo.simple_bug();
    let as_stranger =
        |args: &[&str]| run(repo.command("git").args(args).env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"), "");
    for args in [&["szz"][..], &["szz", "eval"], &["szz", "graph"], &["szz", "mcp"]] {
        as_stranger(args).fails(128, "safe.directory");
    }
    repo.git(&["config", "--global", "safe.directory", "*"]);
    as_stranger(&["szz"]).ok();
}

#[test]
fn a_shallow_boundary_is_never_a_confident_answer() {
    let origin = Sandbox::new();
    origin.simple_bug();
    origin.git(&["reset", "-q", "--hard", "HEAD^"]);
    let boundary = origin.commit("Unrelated", &[("other.c", "int other;\n")]);
    origin.edit("Mend", "src/meter.c", "<=", "!=");
    let shallow = origin.cloned(&["--depth=2"]);
    for algorithm in ["auto", "classic", "semantic", "graph", "b", "v"] {
        let run = shallow.szz(&["--format=json", "--algorithm", algorithm]);
        run.fails(0, "hint: run 'git fetch --unshallow'");
        let best = &run.records()[0]["candidates"][0];
        assert_eq!(
            (&best["id"], &best["boundary"], &best["confidence"]),
            (&json!(boundary), &json!(true), &json!("low")),
            "{algorithm}"
        );
    }
    assert_eq!(shallow.szz(&["--trailer"]).stdout, "");
    assert_eq!(shallow.json(&["HEAD^"])["reason"], "the fix's parent is missing from this shallow clone");
    assert_eq!(origin.cloned(&["--depth=4"]).json(&["--algorithm=v"])["candidates"][0]["boundary"], false);
}

#[test]
fn partial_clones_fetch_in_few_batches_or_stop_with_a_hint() {
    let origin = Sandbox::new();
    let first = origin.commit("Start", &[("src/a.c", METER)]);
    for number in 0..30 {
        origin.commit(
            "Grow",
            &[("src/a.c", &format!("{METER}int v = {number};\n")), ("src/b.c", &format!("int w = {number};\n"))],
        );
    }
    origin.edit("Mend", "src/a.c", "index < count", "index != count");
    for filter in ["--filter=blob:none", "--filter=tree:0"] {
        let clone = origin.cloned(&["--bare", filter]);
        run(clone.command("git").arg("szz").env("GIT_NO_LAZY_FETCH", "1"), "")
            .fails(128, "hint: unset GIT_NO_LAZY_FETCH");
        assert_eq!(clone.verdict(&[]), [first.as_str()]);
        let packs = std::fs::read_dir(clone.dir.join("objects/pack"))
            .unwrap()
            .flatten()
            .filter(|file| file.path().extension().unwrap() == "pack")
            .count();
        assert!(packs <= 7, "{filter}: {packs} packs");
    }
}

#[test]
fn a_missing_or_corrupt_object_is_an_error_that_ends_no_batch() {
    let repo = Sandbox::new();
    let [first, _, fix] = repo.simple_bug();
    let other = repo.commit("Other", &[("b.py", "x = 1\n")]);
    let healthy = repo.commit("Mend", &[("b.py", "x = 2\n")]);
    let blob = repo.git(&["rev-parse", &format!("{first}:src/meter.c")]);
    let file = repo.dir.join(format!(".git/objects/{}/{}", &blob[..2], &blob[2..]));
    std::fs::remove_file(&file).unwrap();
    for complaint in ["is missing", "is corrupt"] {
        for algorithm in ["auto", "classic", "b"] {
            let run = repo.szz(&["--format=json", "--algorithm", algorithm, &fix, &healthy]);
            run.fails(1, &format!("{blob} {complaint}"));
            let records = run.records();
            assert_eq!(
                (&records[0]["status"], strings(&records[1]["verdict"])),
                (&json!("error"), vec![other.clone()])
            );
        }
        repo.szz(&[&fix]).fails(128, "hint: run 'git fsck'");
        std::fs::write(&file, "garbage").unwrap();
    }
}

#[test]
fn two_runs_at_once_do_not_disturb_each_other() {
    let repo = crate::random::History::new(7, true).repo;
    let fixes = repo.outside("fixes", repo.git(&["rev-list", "HEAD"]));
    let start = || {
        repo.command("git")
            .args(["szz", "--format=json", "--input", &fixes])
            .stdout(std::process::Stdio::piped())
            .spawn()
            .unwrap()
    };
    let [one, two] =
        [start(), start()].map(|child| String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap());
    let alone = repo.szz(&["--format=json", "--input", &fixes]).ok();
    assert!(one == alone && two == alone);
}
