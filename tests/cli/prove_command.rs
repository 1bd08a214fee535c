//! Tests of `--prove`, which finds the fix's test and its runner, and so needs no command.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::install::have;
use crate::proof_manners::assert_proves;
use crate::sandbox::{BINARY, Sandbox, run, strings};

/// A file with its text. In the source, `SIGN` stands for the operator that the culprit gets wrong.
type ProjectFile<'a> = (&'a str, &'a str);

const PYTHON_SOURCE: &str = "def price(cost):\n    return cost SIGN 2\n";
const UNITTEST: &str = "import unittest\nfrom shop import price\n\nclass Shop(unittest.TestCase):\n    def test_price(self):\n        self.assertEqual(price(10), 8)\n";
const NODE_SOURCE: &str = "exports.price = (cost) => cost SIGN 2;\n";

/// Commits a project and breaks it, and leaves the fix with its test in the work tree. Returns the culprit.
fn break_and_mend(
    repo: &Sandbox,
    others: &[ProjectFile<'_>],
    source: ProjectFile<'_>,
    test: ProjectFile<'_>,
) -> String {
    let (path, text) = source;
    repo.write(path, text.replace("SIGN", "-"));
    repo.commit("Add pricing", others);
    let culprit = repo.commit("Rework the discount", &[(path, &text.replace("SIGN", "+"))]);
    repo.commit("Write the news", &[("NEWS", &culprit)]);
    repo.write(path, text.replace("SIGN", "-"));
    repo.write(test.0, test.1);
    culprit
}

/// Commits the fix, checks that `--prove` proves the culprit, and returns the command that it chose.
#[track_caller]
fn command_that_proves(repo: &Sandbox, culprit: &str) -> String {
    repo.commit("Fix the sign", &[]);
    let mut search = repo.command(BINARY);
    // Rustup looks for its toolchains below the real home.
    let toolchains = std::env::var_os("RUSTUP_HOME").or(std::env::home_dir().map(|home| home.join(".rustup").into()));
    search.args(["--prove", "--format=json"]).env("RUSTUP_HOME", toolchains.unwrap());
    let done = run(&mut search, "");
    assert_eq!(done.status, 0, "{done:#?}");
    let record = &done.records()[0];
    assert_proves(record, culprit);
    let command = record["proof"]["command"].as_str().unwrap();
    assert!(done.stderr.contains(&format!("command: {command}\n")), "{done:#?}");
    command.to_owned()
}

#[test]
fn unittest_runs_in_a_nested_project_with_a_source_folder() {
    if !have("python3") {
        return;
    }
    let repo = Sandbox::new();
    let source = ("my app/src/shop/__init__.py", PYTHON_SOURCE);
    let culprit = break_and_mend(&repo, &[("my app/setup.py", "")], source, ("my app/tests/test_shop.py", UNITTEST));
    let command = command_that_proves(&repo, &culprit);
    assert_eq!(
        command,
        "cd './my app/' || exit 125; PYTHONPATH=src python3 -m unittest tests.test_shop.Shop.test_price"
    );
    assert_proves(&repo.json(&["--run", &command]), &culprit);
}

#[test]
fn pytest_runs_from_the_projects_environment_and_takes_no_file_for_an_option() {
    if !have("pytest") {
        return;
    }
    let repo = Sandbox::new();
    let has_pytest = |python: &&str| run(repo.command(python).args(["-c", "import pytest"]), "").status == 0;
    let python = ["python3", "/usr/bin/python3"].into_iter().find(has_pytest).unwrap();
    run(repo.command(python).args(["-m", "venv", "--without-pip", "--system-site-packages", ".venv"]), "").ok();
    let test = ("-x $(exit)/test_shop.py", "from shop import price\n\ndef test_price():\n    assert price(10) == 8\n");
    let culprit = break_and_mend(&repo, &[(".gitignore", ".venv\n")], ("shop.py", PYTHON_SOURCE), test);
    assert_eq!(
        command_that_proves(&repo, &culprit),
        ".venv/bin/python -m pytest './-x $(exit)/test_shop.py::test_price'"
    );
}

#[test]
fn a_title_reaches_node_as_it_is_written() {
    if !have("node") {
        return;
    }
    let repo = Sandbox::new();
    let test = "const test = require('node:test');\nconst assert = require('node:assert');\nconst { price } = require('../shop');\n\
        test(\"-it's $(exit 3) [a+b\", () => {\n  assert.equal(price(10), 8);\n});\n";
    let culprit = break_and_mend(&repo, &[("package.json", "{}")], ("shop.js", NODE_SOURCE), ("test/shop.js", test));
    assert_eq!(
        command_that_proves(&repo, &culprit),
        r"node '--test-name-pattern=^-it'\''s \$\(exit 3\) \[a\+b$' test/shop.js"
    );
}

#[test]
fn a_javascript_runner_is_recognised_from_the_project_and_found_in_the_workspace() {
    let title = r"(^| )shop (> )?takes 2\.0$";
    for (runner, arguments) in [
        ("mocha", format!("test/shop.js '--grep={title}'")),
        ("jest", format!("--ci --coverage=false --runTestsByPath test/shop.js '--testNamePattern={title}'")),
        ("vitest", format!("run --coverage.enabled=false test/shop.js '--testNamePattern={title}'")),
    ] {
        let repo = Sandbox::new();
        let manifest = format!(r#"{{"devDependencies": {{"{runner}": "*"}}}}"#);
        let others = [(".gitignore", "node_modules\n"), ("shop/package.json", manifest.as_str())];
        let test = ("shop/test/shop.js", "describe('shop', () => {\n  it('takes 2.0', () => {});\n});\n");
        let culprit = break_and_mend(&repo, &others, ("shop/shop.js", NODE_SOURCE), test);
        let program = repo.dir.join("node_modules/.bin").join(runner);
        repo.write(&program, "#!/bin/sh\n! grep -F + shop.js\n");
        std::fs::set_permissions(program, std::fs::Permissions::from_mode(0o755)).unwrap();
        let expected = format!("cd ./shop/ || exit 125; ../node_modules/.bin/{runner} {arguments}");
        assert_eq!(command_that_proves(&repo, &culprit), expected);
    }
}

#[test]
fn go_runs_without_vet() {
    if !have("go") {
        return;
    }
    let repo = Sandbox::new();
    let source = "package shop\n\nfunc Price(cost int) int {\n\treturn cost SIGN 2\n}\n";
    let test = "package shop\n\nimport \"testing\"\n\nfunc TestPrice(t *testing.T) {\n\tif Price(10) != 8 {\n\t\tt.Fatalf(\"%d\", \"wrong\")\n\t}\n}\n";
    let module = [("go.mod", "module example.invalid/app\n")];
    let culprit = break_and_mend(&repo, &module, ("shop/shop.go", source), ("shop/shop_test.go", test));
    assert_eq!(command_that_proves(&repo, &culprit), "go test -vet=off -count=1 -v '-run=^TestPrice$' ./shop");
}

#[test]
fn cargo_runs_with_lints_capped() {
    if !have("cargo") {
        return;
    }
    let repo = Sandbox::new();
    let manifest = [("Cargo.toml", "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n")];
    let source = "#![deny(warnings)]\nfn unused() {}\npub fn price(cost: i32) -> i32 {\n    cost SIGN 2\n}\n";
    let test = ("tests/prices.rs", "#[test]\nfn discount() {\n    assert_eq!(shop::price(10), 8);\n}\n");
    let culprit = break_and_mend(&repo, &manifest, ("src/lib.rs", source), test);
    assert_eq!(
        command_that_proves(&repo, &culprit),
        "RUSTFLAGS=--cap-lints=allow cargo test --test=prices -- discount"
    );
}

#[test]
fn the_next_test_is_tried_and_the_fix_need_not_be_committed() {
    if !have("python3") {
        return;
    }
    let repo = Sandbox::new();
    let test = UNITTEST.replace(
        "    def test_price",
        "    def test_sound(self):\n        self.assertTrue(price)\n\n    def test_price",
    );
    let culprit = break_and_mend(&repo, &[], ("shop.py", PYTHON_SOURCE), ("test_shop.py", &test));
    repo.git(&["add", "-A"]);
    let patch = repo.outside("fix.patch", repo.git(&["diff", "--cached"]) + "\n");
    for source in [&["--staged"][..], &["--worktree", "--good", "HEAD~2"], &["--patch", &patch]] {
        let record = repo.json(&[&["--prove"], source].concat());
        assert_proves(&record, &culprit);
        assert_eq!(record["proof"]["command"], "python3 -m unittest test_shop.Shop.test_price");
    }
}

#[test]
fn the_options_and_variables_of_the_test_script_reach_the_runner() {
    if !have("node") {
        return;
    }
    let repo = Sandbox::new();
    let manifest = r#"{"scripts": {"test": "lint && COST=10 node -r ./globals.js --test --test-reporter=dot"}}"#;
    let others =
        [("package.json", manifest), ("globals.js", "global.assert = require('assert');\nglobal.eight = 8;\n")];
    let test = "const test = require('node:test');\ntest('price', () => {\n  assert.equal(require('../shop').price(+process.env.COST), eight);\n});\n";
    let culprit = break_and_mend(&repo, &others, ("shop.js", NODE_SOURCE), ("test/shop.js", test));
    let expected = "COST=10 node -r ./globals.js '--test-name-pattern=^price$' test/shop.js";
    assert_eq!(command_that_proves(&repo, &culprit), expected);
}

#[test]
fn the_failing_test_is_found_among_many_in_several_files() {
    if !have("python3") {
        return;
    }
    let repo = Sandbox::new();
    let culprit = break_and_mend(&repo, &[], ("shop.py", PYTHON_SOURCE), ("test_shop.py", UNITTEST));
    let sound: String = (0..9).map(|number| format!("    def test_{number}(self):\n        pass\n")).collect();
    repo.write("test_basics.py", format!("import unittest\n\nclass Basics(unittest.TestCase):\n{sound}"));
    assert_eq!(command_that_proves(&repo, &culprit), "python3 -m unittest test_shop");
}

#[test]
fn a_test_of_what_the_fix_adds_is_tried_last() {
    if !have("python3") {
        return;
    }
    let repo = Sandbox::new();
    let of_new_name = "    def test_discount(self):\n        from shop import discount\n        self.assertEqual(discount(), 2)\n\n    def test_price";
    let test = UNITTEST.replace("    def test_price", of_new_name);
    let culprit = break_and_mend(&repo, &[], ("shop.py", PYTHON_SOURCE), ("test_shop.py", &test));
    repo.write("shop.py", "def discount():\n    return 2\n\ndef price(cost):\n    return cost - discount()\n");
    assert_eq!(command_that_proves(&repo, &culprit), "python3 -m unittest test_shop.Shop.test_price");
}

#[test]
fn a_close_call_offers_prove_only_when_the_fix_brings_a_test() {
    let repo = Sandbox::new();
    let module = |first: &str, second: &str| {
        format!("def price(cost):\n    low = {first}\n    high = {second}\n    return low + high\n")
    };
    repo.commit("Add pricing", &[("shop.py", &module("0", "0"))]);
    repo.commit("One", &[("shop.py", &module("seed(1)", "0"))]);
    repo.commit("Two", &[("shop.py", &module("seed(1)", "seed(1)"))]);
    // These weights cannot tell the two owners apart.
    let zeros = [0; 32];
    let owns = json!({"mean": 0, "scale": 1, "direct": 9, "hidden": zeros});
    let weights = json!({"version": 1, "bias": zeros, "output": zeros, "signals": {"owns": owns}});
    let weights = format!("--weights={}", repo.outside("weights.json", weights.to_string()));
    for (path, text, command) in [
        ("shop.py", module("seed(2)", "seed(2)"), "--run '<test command>'"),
        ("test_shop.py", UNITTEST.to_owned(), "--prove"),
    ] {
        repo.write(path, text);
        repo.git(&["add", "-A"]);
        let report = repo.szz(&["--staged", &weights]).ok();
        assert!(report.ends_with(&format!("to settle it\n    git szz {command} --staged\n")), "{report}");
    }
}

#[test]
fn it_says_why_it_cannot_tell_and_how_to_finish() {
    let repo = Sandbox::new();
    let [_, _, fix] = repo.simple_bug();
    let done = repo.szz(&["--prove"]);
    done.fails(128, "the fix adds or changes no test");
    done.fails(128, &format!("git szz --run '<test command>' {}", &fix[..7]));
    repo.szz(&["--prove", "--run", "true"]).fails(129, "cannot be used with");

    break_and_mend(&repo, &[], ("shop.js", NODE_SOURCE), ("test/shop.js", "it('works', () => {});\n"));
    repo.git(&["add", "-A"]);
    repo.szz(&["--prove", "--staged"]).fails(128, "cannot tell what runs test/shop.js");
    repo.write("test/shop.js", "const test = require('tape');\ntest('works', (t) => {});\n");
    if have("node") {
        repo.szz(&["--prove", "--worktree"]).fails(128, "git szz --run 'node test/shop.js' --worktree");
    }
}

#[test]
fn a_range_proves_each_fix_that_has_a_test_and_can_be_resumed() {
    if !have("python3") {
        return;
    }
    let repo = Sandbox::new();
    let [first, ranked, _] = repo.simple_bug();
    let culprit = break_and_mend(&repo, &[], ("shop.py", PYTHON_SOURCE), ("test_shop.py", UNITTEST));
    repo.commit("Fix the sign\n\nFixes #13", &[]);
    repo.write("test_sound.py", UNITTEST);
    repo.edit("Fix a crash\n\nFixes #14", "src/meter.c", "whole / count", "count ? whole / count : 0");

    let file = repo.home().join("labels.jsonl");
    let range = format!("{first}..");
    let arguments = ["--prove", "--format=json", &range, "-o", file.to_str().unwrap()];
    repo.szz(&arguments).ok();
    let written = std::fs::read_to_string(&file).unwrap();
    let records: Vec<Value> = written.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let about = |title: &str| records.iter().find(|record| record["fix"]["subject"] == title).unwrap();
    assert_proves(about("Fix the sign"), &culprit);
    let untested = about("Stop before the end");
    assert!(untested["proof"].is_null() && strings(&untested["verdict"]) == [ranked]);
    let unproved = about("Fix a crash");
    assert!(unproved["proof"].is_null() && unproved["warnings"].to_string().contains("not proved: "), "{unproved:#}");

    let all_but_last: String = written.split_inclusive('\n').take(records.len() - 1).collect();
    std::fs::write(&file, &all_but_last).unwrap();
    let resumed = repo.szz(&[&arguments[..], &["--resume"]].concat());
    assert!(resumed.status == 0 && resumed.stderr.matches("test_shop.Shop").count() == 0, "{resumed:#?}");
    let finished = std::fs::read_to_string(&file).unwrap();
    assert!(finished.starts_with(&all_but_last) && finished.lines().count() == records.len());
    repo.szz(&[&arguments[1..], &["--resume"]].concat()).fails(128, "options");
}
