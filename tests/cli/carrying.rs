//! Tests that `--run` carries only what the fix's test needs, with the real runner of each language.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::install::have;
use crate::sandbox::{Sandbox, column, strings};

const PRICE_TEST: &str = "python3 -B -m unittest tests.test_shop.Shop.test_price";
const TAX: &str = "\n\ndef tax(cost):\n    return cost // 5\n";
const TAX_TEST: &str = "import unittest\n\nfrom shop import price, tax\n\n\nclass Shop(unittest.TestCase):\n    \
                        def test_tax(self):\n        self.assertEqual(tax(10), 2)\n";

fn price(sign: char) -> String {
    format!("def price(cost):\n    return cost {sign} 2\n")
}

/// Returns a history and its culprit. `tax` and its test are newer than the culprit. The fix is left in the work tree,
/// with this text after the test of `tax`.
fn python_shop(more_tests: &str) -> (Sandbox, String) {
    let repo = Sandbox::new();
    repo.commit("Add pricing", &[("shop.py", &price('-')), ("tests/__init__.py", "")]);
    let culprit = repo.commit("Rework the discount", &[("shop.py", &price('+'))]);
    repo.commit("Add tax", &[("shop.py", &(price('+') + TAX)), ("tests/test_shop.py", TAX_TEST)]);
    repo.write("shop.py", price('-') + TAX);
    repo.write("tests/test_shop.py", format!("{TAX_TEST}\n{more_tests}"));
    (repo, culprit)
}

#[track_caller]
fn assert_proves(record: &Value, culprit: &str) {
    assert_eq!((&record["proof"]["outcome"], &record["verdict"]), (&json!("proved"), &json!([culprit])), "{record:#}");
}

fn saved(record: &Value, path: &str) -> Option<String> {
    std::fs::read_to_string(Path::new(record["proof"]["logs"].as_str().unwrap()).join("carried").join(path)).ok()
}

#[test]
fn a_test_is_cut_down_to_its_failing_assertion_before_and_after_the_fix_is_committed() {
    if !have("python3") {
        return;
    }
    let test =
        "    def test_price(self):\n        self.assertEqual(tax(5), 1)\n        self.assertEqual(price(10), 8)\n";
    let (repo, culprit) = python_shop(test);
    assert_proves(&repo.json(&["--worktree", "--run", PRICE_TEST]), &culprit);
    repo.commit("Fix the sign", &[]);
    let record = repo.json(&["--run", "python3 -B -m unittest"]);
    assert_proves(&record, &culprit);
    let cut = saved(&record, "tests/test_shop.py").unwrap();
    assert!(cut.contains("price(10)") && !cut.contains("tax"), "{cut}");
}

#[test]
fn a_cut_that_fails_in_another_way_gives_way_to_the_whole_test() {
    if !have("python3") {
        return;
    }
    // Without the first assertion, the second passes with the fix and fails without it, but with an IndexError.
    let test = "    def test_price(self):\n        wrong = []\n        self.assertIsNone(wrong.append(False))\n        \
                self.assertTrue(price(10) == 8 or wrong[0])\n";
    let (repo, culprit) = python_shop(test);
    repo.commit("Fix the sign", &[]);
    let record = repo.json(&["--run", PRICE_TEST]);
    assert_proves(&record, &culprit);
    let cut = saved(&record, "tests/test_shop.py").unwrap();
    assert!(cut.contains("wrong.append") && !cut.contains("tax"), "{cut}");
}

#[test]
fn the_whole_file_is_carried_when_no_cut_works() {
    if !have("python3") {
        return;
    }
    let (repo, _) = python_shop("    def test_price(self):\n        self.assertEqual(eval('price(10)'), 8)\n");
    repo.commit("Fix the sign", &[]);
    let record = repo.json(&["--run", PRICE_TEST]);
    assert_ne!(record["proof"]["outcome"], "proved");
    assert_eq!(strings(&record["proof"]["carried"]), ["tests/test_shop.py"]);
    assert_eq!(saved(&record, "tests/test_shop.py"), None);
    assert_eq!(column(&record["proof"]["runs"], "result")[..3], ["fail", "pass", "fail"]);
    // A failure with the fix would alarm the user, unless it is put down to the cut.
    let run = repo.szz(&["--run", PRICE_TEST]);
    assert!(run.stderr.contains("the cut-down test is of no use"), "{run:?}");
}

#[test]
fn a_test_that_runs_on_old_commits_as_it_is_takes_four_runs() {
    if !have("python3") {
        return;
    }
    let test =
        "    def test_price(self):\n        self.assertEqual(price(10), 8)\n        self.assertEqual(price(3), 1)\n";
    let (repo, culprit) = python_shop(test);
    repo.commit("Fix the sign", &[]);
    let record = repo.json(&["--run", PRICE_TEST]);
    assert_proves(&record, &culprit);
    assert_eq!(column(&record["proof"]["runs"], "purpose"), ["fix", "bug", "search", "search"]);
}

/// Returns a history with a commit for each version of `shop.py`, and their ids. The last is a fix that adds this test.
fn shop_versions<const COUNT: usize>(versions: [&str; COUNT], test_body: &str) -> (Sandbox, [String; COUNT]) {
    let repo = Sandbox::new();
    let test = format!(
        "import unittest\nimport shop\n\nclass Shop(unittest.TestCase):\n    def test_price(self):\n{test_body}"
    );
    let commits = std::array::from_fn(|index| {
        if index + 1 == COUNT {
            repo.write("tests/test_shop.py", &test);
        }
        repo.commit("Work on prices", &[("shop.py", versions[index]), ("tests/__init__.py", "")])
    });
    (repo, commits)
}

#[test]
fn another_assertion_with_the_same_message_is_not_the_bug() {
    if !have("node") {
        return;
    }
    let shop = |tax: u8, sign: char| format!("exports.tax = {tax};\nexports.price = (cost) => cost {sign} 2;\n");
    let test = "const test = require('node:test');\nconst assert = require('node:assert');\nconst shop = require('../shop');\n\
                test('price', () => {\n  assert(shop.tax == 1, 'wrong');\n  assert(shop.price(10) == 8, 'wrong');\n});\n";
    let repo = Sandbox::new();
    repo.commit("Add pricing", &[("shop.js", &shop(1, '-'))]);
    repo.commit("Drop the tax", &[("shop.js", &shop(0, '-'))]);
    let culprit = repo.commit("Rework the discount", &[("shop.js", &shop(1, '+'))]);
    repo.commit("Fix the sign", &[("shop.js", &shop(1, '-')), ("test/shop.js", test)]);
    assert_proves(&repo.json(&["--prove"]), &culprit);
}

#[test]
fn a_later_assertion_proves_what_the_first_cannot_test() {
    if !have("python3") {
        return;
    }
    let body = "        self.assertEqual(shop.name, 'mended')\n        self.assertEqual(shop.price, 8)\n";
    let versions = ["name, price = 'first', 8\n", "name, price = 'second', 12\n", "name, price = 'mended', 8\n"];
    let (repo, [_, culprit, _]) = shop_versions(versions, body);
    let record = repo.json(&["--run", PRICE_TEST]);
    assert_proves(&record, &culprit);
    assert!(record["proof"]["signature"].as_str().unwrap().contains("12 != 8"), "{record}");

    // An assertion that shows a later change to the result proves nothing about the first failure.
    let versions = [versions[0], "name, price = 'second', 8\n", versions[1], versions[2]];
    let (repo, _) = shop_versions(versions, body);
    assert_eq!(repo.json(&["--run", PRICE_TEST])["proof"]["outcome"], "fails-throughout");
}

#[test]
fn a_hang_is_proved_by_a_parent_that_returns_at_all() {
    if !have("python3") {
        return;
    }
    let body = "        total = shop.price(10)\n        self.assertEqual(total, 8)\n";
    let hang = "import time\ndef price(cost):\n    time.sleep(6000)\n";
    let (repo, [_, culprit, _]) = shop_versions([&price('*'), hang, &price('-')], body);
    assert_proves(&repo.json(&["--run", PRICE_TEST, "--run-timeout", "5s"]), &culprit);
}

#[test]
fn a_commit_that_ignores_an_unknown_option_does_not_have_the_bug() {
    if !have("python3") {
        return;
    }
    let shop = |result: &str| format!("def price(cost, **options):\n    return {result}\n");
    let versions = [
        shop("cost - 2"),
        shop("cost"),
        shop("cost if options.get('on_sale') else cost + 0"),
        shop("cost - 2 if options.get('on_sale') else cost"),
    ];
    let body = "        self.assertEqual(shop.price(10, on_sale=True), 8)\n";
    let (repo, [_, _, culprit, _]) = shop_versions(versions.each_ref().map(String::as_str), body);
    let record = repo.json(&["--run", PRICE_TEST]);
    assert_eq!((&record["proof"]["outcome"], &record["verdict"]), (&json!("one-of"), &json!([culprit])), "{record:#}");
    assert!(record["proof"]["runs"].to_string().contains("unknown-option"), "{record}");
}

#[test]
fn no_commit_is_run_that_lacks_a_name_which_the_test_has_missed() {
    if !have("python3") {
        return;
    }
    let versions = ["a = 1\n", "a = 2\n", "a = 3\n", "a = 4\n", "a = 5\n", &price('+'), &price('-')];
    let (repo, [.., birth, _]) = shop_versions(versions, "        self.assertEqual(shop.price(10), 8)\n");
    let record = repo.json(&["--run", PRICE_TEST]);
    assert_eq!((&record["proof"]["birth"], &record["verdict"]), (&json!(true), &json!([birth])), "{record:#}");
    assert_eq!(column(&record["proof"]["runs"], "result"), ["pass", "fail", "untestable"]);
}

#[test]
fn a_go_test_that_skips_itself_is_no_pass() {
    if !have("go") {
        return;
    }
    let shop =
        |is_open: bool, sign: char| format!("package shop\n\nconst Open = {is_open}\n\nconst Price = 10 {sign} 2\n");
    let test = "package shop\n\nimport \"testing\"\n\nfunc TestPrice(t *testing.T) {\n\tif !Open {\n\t\tt.Skip()\n\t}\n\
                \tif Price != 8 {\n\t\tt.Fatal(Price)\n\t}\n}\n";
    let repo = Sandbox::new();
    repo.commit("Add pricing", &[("shop.go", &shop(false, '+')), ("go.mod", "module example.invalid/shop\n")]);
    repo.commit("Open the shop", &[("shop.go", &shop(true, '+'))]);
    repo.commit("Fix the sign", &[("shop.go", &shop(true, '-')), ("shop_test.go", test)]);
    for arguments in [&["--prove"][..], &["--run", "go test -run TestPrice ."]] {
        let proof = &repo.json(arguments)["proof"];
        assert!(proof["outcome"] == "fails-throughout" && proof["runs"].to_string().contains("no-test-ran"), "{proof}");
    }
}

#[test]
fn helpers_and_data_come_along_and_a_broken_neighbour_does_not() {
    if !have("python3") {
        return;
    }
    let tests = "    def test_broken(self):\n        self.fail()\n\n    def test_price(self):\n        \
                 self.assertEqual(price(10), expected('price.txt'))\n\nfrom tests.tools import expected\n";
    let (repo, culprit) = python_shop(tests);
    repo.write("tests/price.txt", b"\xe9\r\n34567");
    repo.write(
        "tests/tools.py",
        "from shop import tax\n\ndef expected(name):\n    return len(open('tests/' + name, 'rb').read())\n",
    );
    repo.git(&["add", "tests/price.txt", "tests/tools.py"]);
    repo.git(&["commit", "-m", "Add tools for tests"]);
    repo.commit("Fix the sign", &[]);
    let record = repo.json(&["--run", "python3 -B -m unittest"]);
    assert_proves(&record, &culprit);
    assert_eq!(
        strings(&record["proof"]["carried"]),
        ["tests/__init__.py", "tests/price.txt", "tests/test_shop.py", "tests/tools.py"]
    );
}

#[test]
fn a_script_loses_the_imports_that_old_commits_lack() {
    if !have("node") {
        return;
    }
    let shop = |sign: char, more: &str| format!("export const price = cost => cost {sign} 2;\n{more}");
    let tax = "export const tax = 1;\n";
    let test = "import test from 'node:test';\nimport assert from 'node:assert';\nimport { price, tax } from '../shop.mjs';\n\
                test('tax', () => {\n  assert.equal(tax, 1);\n});\ntest('price', () => {\n  assert.equal(price(10), 8);\n});\n";
    let repo = Sandbox::new();
    repo.commit("Add pricing", &[("shop.mjs", &shop('-', ""))]);
    let culprit = repo.commit("Rework the discount", &[("shop.mjs", &shop('+', ""))]);
    repo.commit("Add tax", &[("shop.mjs", &shop('+', tax))]);
    repo.commit("Fix the sign", &[("shop.mjs", &shop('-', tax)), ("test/shop.mjs", test)]);
    assert_proves(&repo.json(&["--run", "node --test test/shop.mjs"]), &culprit);
}

#[test]
fn a_go_test_runs_before_go_mod_and_beside_a_broken_test_file() {
    if !have("go") {
        return;
    }
    let shop = |sign: char| format!("package shop\n\nfunc Price(cost int) int {{\n\treturn cost {sign} 2\n}}\n");
    let tools = "package shop\n\nimport \"fmt\"\n\nfunc show(n int) string { return fmt.Sprint(n) }\n";
    let test = "package shop\n\nimport \"testing\"\n\nfunc TestPrice(t *testing.T) {\n\tif Price(10) != 8 {\n\t\tt.Fatal(show(Price(10)))\n\t}\n}\n";
    let repo = Sandbox::new();
    repo.commit("Add pricing", &[("shop.go", &shop('-')), ("tools_test.go", "package shop\n\nvar x = missing\n")]);
    let culprit = repo.commit("Rework the discount", &[("shop.go", &shop('+'))]);
    repo.commit("Become a module", &[("go.mod", "module example.invalid/shop\n"), ("tools_test.go", tools)]);
    repo.commit("Fix the sign", &[("shop.go", &shop('-')), ("shop_test.go", test)]);
    let record = repo.json(&["--run", "go test -run TestPrice ."]);
    assert_proves(&record, &culprit);
    assert_eq!(strings(&record["proof"]["carried"]), ["shop_test.go"]);
}

#[test]
fn a_rust_test_leaves_the_fixed_file_and_still_reaches_private_code() {
    if !have("cargo") {
        return;
    }
    let shop = |sign: char, more: &str| format!("fn price(cost: i32) -> i32 {{\n    cost {sign} 2\n}}\n{more}");
    let tax = "fn tax() {}\n";
    let tests = "#[cfg(test)]\nmod tests {\n    use super::{price, tax};\n    #[test]\n    fn taxes() {\n        tax();\n    }\n    \
                 #[test]\n    fn discount() {\n        assert_eq!(price(10), 8);\n    }\n}\n";
    let manifest = "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";
    let repo = Sandbox::new();
    repo.commit("Add pricing", &[("Cargo.toml", manifest), ("src/lib.rs", &shop('-', ""))]);
    let culprit = repo.commit("Rework the discount", &[("src/lib.rs", &shop('+', ""))]);
    repo.commit("Add tax", &[("src/lib.rs", &shop('+', tax))]);
    repo.commit("Fix the sign", &[("src/lib.rs", &shop('-', &[tax, tests].concat()))]);
    // The sandbox has a home of its own, in which rustup would find no toolchain.
    let toolchains =
        std::env::var_os("RUSTUP_HOME").map_or_else(|| std::env::home_dir().unwrap().join(".rustup"), PathBuf::from);
    let command =
        format!("RUSTUP_HOME='{}' cargo test --offline --lib -- --exact tests::discount", toolchains.display());
    let record = repo.json(&["--run", &command]);
    assert_proves(&record, &culprit);
    assert!(!saved(&record, "src/lib.tests.rs").unwrap().contains("cost"));
}
