//! Tests that a search works in a developer's real checkout, and leaves alone all that is not its own.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::install::have;
use crate::sandbox::{BINARY, Sandbox, run, strings};

/// This command fails at exactly the commits that have the meter's bug.
const IN_BOUNDS: &str = "! grep 'index <= count' src/meter.c";

#[track_caller]
pub fn assert_proves(record: &Value, culprit: &str) {
    assert_eq!(record["proof"]["outcome"], "proved", "{record:#}");
    assert_eq!(strings(&record["verdict"]), [culprit]);
}

/// Commits a file with a minus in place of `SIGN`, then with a plus, and then with a minus. Returns the second commit.
fn break_and_fix(repo: &Sandbox, path: &str, source: &str) -> String {
    repo.commit("Add pricing", &[(path, &source.replace("SIGN", "-"))]);
    let culprit = repo.commit("Rework the discount", &[(path, &source.replace("SIGN", "+"))]);
    repo.commit("Fix the sign", &[(path, &source.replace("SIGN", "-"))]);
    culprit
}

#[test]
fn a_workspace_links_to_the_commit_under_test_and_its_packages_come_to_no_harm() {
    let repo = Sandbox::new();
    repo.write(".gitignore", "node_modules\n");
    repo.write("packages/shop/package.json", "{}");
    repo.write("packages/shop/node_modules/inner/index.js", "inner");
    repo.write("node_modules/outer/index.js", "outer");
    symlink("../packages/shop", repo.dir.join("node_modules/relative")).unwrap();
    symlink(repo.dir.join("packages/shop"), repo.dir.join("node_modules/absolute")).unwrap();
    repo.outside("linked", "elsewhere");
    symlink("../../linked", repo.dir.join("node_modules/linked")).unwrap();
    let culprit = break_and_fix(&repo, "packages/shop/index.js", "cost SIGN 2\n");
    for link in ["relative", "absolute"] {
        let test = format!(
            "cat node_modules/outer/index.js node_modules/linked packages/shop/node_modules/inner/index.js || exit 125
            echo spoilt >node_modules/outer/index.js; rm -r packages/shop/node_modules/
            grep -e - node_modules/{link}/index.js"
        );
        assert_proves(&repo.json(&["--run", &test]), &culprit);
    }
    assert_eq!(repo.read("node_modules/outer/index.js"), "outer");
    assert_eq!(repo.read("packages/shop/node_modules/inner/index.js"), "inner");
}

#[test]
fn a_version_file_that_an_install_wrote_comes_along() {
    let repo = Sandbox::new();
    repo.write(".gitignore", "_version.py\nsecret.py\n");
    repo.write("src/shop/_version.py", "version = '1.0'\n");
    repo.write("src/shop/secret.py", "key = 1\n");
    let culprit = break_and_fix(&repo, "src/shop/__init__.py", "cost SIGN 2\n");
    let test = "cd src/shop; grep 1.0 _version.py && ! test -e secret.py || exit 125; grep -e - __init__.py";
    assert_proves(&repo.json(&["--run", test]), &culprit);
}

/// Makes a virtual environment with one installed package, and returns its `site-packages`.
fn make_environment(repo: &Sandbox, folder: &Path) -> std::path::PathBuf {
    run(repo.command("python3").args(["-m", "venv", "--without-pip"]).arg(folder), "").ok();
    let asked = "import sysconfig; print(sysconfig.get_path('purelib'), end='')";
    let packages = run(repo.command(folder.join("bin/python")).args(["-c", asked]), "").ok();
    repo.write(Path::new(&packages).join("rates.py"), "DISCOUNT = 2\n");
    packages.into()
}

#[test]
fn an_editable_install_imports_the_commit_under_test() {
    if !have("python3") {
        return;
    }
    let repo = Sandbox::new();
    repo.write(".gitignore", ".venv\n");
    let source = "import rates\ndef price(cost):\n    return cost SIGN rates.DISCOUNT\n";
    let culprit = break_and_fix(&repo, "src/shop/__init__.py", source);
    let by_path = format!("{}/src\n", repo.dir.display());
    let finder = format!(
        "import sys, importlib.util\nclass Finder:\n    @classmethod\n    def find_spec(cls, name, path=None, target=None):\n        \
        if name == 'shop': return importlib.util.spec_from_file_location(name, '{}/src/shop/__init__.py')\n\
        sys.meta_path.append(Finder)\n",
        repo.dir.display()
    );
    let outside = repo.home().join("environment");
    let check = "bin/python -c 'import shop; assert shop.price(10) == 8'";
    let places = [
        (repo.dir.join(".venv"), format!("PYTHONPATH=none .venv/{check}")),
        (outside.clone(), format!("{}/{check}", outside.display())),
    ];
    for (folder, test) in places {
        let packages = make_environment(&repo, &folder);
        repo.write(packages.join("_editable_shop.py"), &finder);
        for install in [by_path.as_str(), "import _editable_shop\n"] {
            repo.write(packages.join("shop.pth"), install);
            assert_proves(&repo.json(&["--run", &test]), &culprit);
        }
    }
    assert!(!repo.dir.join("src/shop/__pycache__").exists());
}

#[test]
fn a_run_installs_into_a_stand_in_for_the_active_environment() {
    if !have("python3") {
        return;
    }
    let repo = Sandbox::new();
    repo.write(".gitignore", ".venv\n");
    repo.simple_bug();
    let environment = repo.dir.join(".venv");
    let packages = make_environment(&repo, &environment);
    let installer = environment.join("bin/installer");
    let script = "import rates, sysconfig\nopen(sysconfig.get_path('purelib') + '/new.py', 'w')\n";
    repo.write(&installer, format!("#!{}/bin/python\n{script}", environment.display()));
    run(Command::new("chmod").arg("+x").arg(&installer), "").ok();
    let path = format!("{}/bin:{}", environment.display(), std::env::var("PATH").unwrap());
    let test = format!("installer || exit 125; {IN_BOUNDS}");
    for cache in ["cache", "with space"] {
        let mut search = repo.command(BINARY);
        run(search.args(["--run", &test]).env("PATH", &path).env("XDG_CACHE_HOME", repo.home().join(cache)), "").ok();
        assert!(!packages.join("new.py").exists());
    }
}

#[test]
fn a_run_is_told_the_date_of_its_commit() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    assert_proves(&repo.json(&["--run", "test $GIT_SZZ_DATE != 2020-01-03T12:00:00Z"]), &culprit);
}

#[test]
fn carried_files_keep_their_bytes_and_links() {
    let repo = Sandbox::new();
    repo.write(".gitattributes", "* text=auto ident\n*.bat eol=crlf\n");
    let [_, culprit, _] = repo.simple_bug();
    repo.write("my [data]/request", "GET / $Id$\r\n\r\n");
    repo.write("run.bat", "one\n");
    symlink("request", repo.dir.join("my [data]/link")).unwrap();
    let test = format!(
        "diff -r --no-dereference 'my [data]' '{0}/my [data]' && cmp run.bat {0}/run.bat && {IN_BOUNDS}",
        repo.dir.display()
    );
    assert_proves(&repo.json(&["--run", &test, "--carry", "my [data]", "--carry", "run.bat"]), &culprit);
}

#[test]
fn a_carried_link_that_leaves_the_work_tree_still_leads_to_its_target() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    let beside = repo.dir.parent().unwrap().join("samples");
    std::fs::create_dir(&beside).unwrap();
    std::fs::write(beside.join("request"), "GET").unwrap();
    symlink("../samples", repo.dir.join("data")).unwrap();
    let test = format!("test -L data && grep -q GET data/request && {IN_BOUNDS}");
    for path in ["data", "data/request"] {
        assert_proves(&repo.json(&["--run", &test, "--carry", path]), &culprit);
    }
}

#[test]
fn a_filter_of_the_clone_applies_or_is_named() {
    let repo = Sandbox::new();
    for way in ["clean", "smudge"] {
        repo.git(&["config", &format!("filter.scramble.{way}"), "tr a-z n-za-m"]);
    }
    repo.git(&["config", "filter.scramble.required", "true"]);
    repo.write(".git/info/attributes", "*.dat filter=scramble\n");
    repo.write("key.dat", "secret\n");
    let [_, culprit, _] = repo.simple_bug();
    let test = format!("grep secret key.dat && {IN_BOUNDS}");
    assert_proves(&repo.json(&["--run", &test]), &culprit);
    repo.git(&["config", "filter.scramble.smudge", "cat .git/missing-key"]);
    repo.szz(&["--run", &test]).fails(128, "the filter scramble failed");
    assert_proves(&repo.json(&["--run", IN_BOUNDS]), &culprit);
}

#[test]
fn a_push_from_the_test_reaches_neither_the_repository_nor_its_remote() {
    let upstream = Sandbox::new();
    let [_, culprit, _] = upstream.simple_bug();
    let clone = upstream.cloned(&[]);
    for repo in [&upstream, &clone] {
        let test = format!(
            "for to in origin {}; do git push $to HEAD:refs/heads/pages; done; {IN_BOUNDS}",
            repo.dir.display()
        );
        assert_proves(&repo.json(&["--run", &test]), &culprit);
    }
    assert_eq!(upstream.git(&["branch", "--list", "pages"]) + &clone.git(&["branch", "--list", "pages"]), "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_test_has_no_terminal_to_wait_for() {
    if !have("script") {
        return;
    }
    let repo = Sandbox::new();
    repo.simple_bug();
    let test = repo.outside("test.sh", format!("(: </dev/tty) && exit 125\n{IN_BOUNDS}"));
    let search = format!("{BINARY} --run 'sh {test}'");
    assert!(run(repo.command("script").args(["-qec", &search, "/dev/null"]), "").ok().contains("proved in"));
}

#[test]
fn a_long_log_keeps_its_start_and_its_end() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    let test = format!("{IN_BOUNDS} && exit; echo first; head -c 20000000 /dev/zero; echo; echo last; exit 1");
    let record = repo.json(&["--run", &test]);
    assert_proves(&record, &culprit);
    let log = std::fs::read_to_string(record["proof"]["runs"][1]["log"].as_str().unwrap()).unwrap();
    assert!(log.len() <= 16 << 20 && log.contains("\nfirst\n") && log.ends_with("\nlast\n"));
    assert!(log.contains("[git szz left out "));
}

/// Waits for a condition, and fails when it has not come about in a minute.
#[track_caller]
fn wait_until(has_happened: impl Fn() -> bool) {
    let happens = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        has_happened()
    });
    assert!(happens);
}

#[cfg(target_os = "linux")]
#[test]
fn the_test_of_a_killed_search_is_ended() {
    let repo = Sandbox::new();
    repo.simple_bug();
    for kills_keeper in [false, true] {
        let ids_file = repo.outside("ids", "");
        let test = format!("echo $PPID $$ >{ids_file}; exec sleep 200");
        let mut search = repo.command(BINARY).args(["--run", &test]).stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| std::fs::read_to_string(&ids_file).unwrap().ends_with('\n'));
        let ids = std::fs::read_to_string(&ids_file).unwrap();
        let (keeper, sleeper) = ids.trim().split_once(' ').unwrap();
        let signal =
            |name: &str, id: &str| run(Command::new("sh").args(["-c", &format!("kill -{name} {id}")]), "").ok();
        if kills_keeper {
            signal("STOP", keeper);
            signal("STOP", &search.id().to_string());
            signal("KILL", keeper);
        }
        search.kill().unwrap();
        search.wait().unwrap();
        if kills_keeper {
            repo.szz(&["--run", IN_BOUNDS]).ok();
        }
        // A process that has ended has no command line, even if nothing has reaped it.
        wait_until(|| std::fs::read(format!("/proc/{sleeper}/cmdline")).unwrap_or_default().is_empty());
    }
}
