//! Reads from a test runner's output how many tests ran, and which of them passed or failed.
//!
//! Most runners exit with 0 when a filter matches nothing or every test is skipped, so the status alone cannot tell a
//! pass from a run that tested nothing.

use std::collections::BTreeSet;

use regex::Regex;

use crate::text::message::pattern;

/// What the summaries in one run's output add up to.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct TestTally {
    /// This many tests passed or failed.
    pub executed: usize,
    /// This many were skipped, or were expected to fail.
    pub skipped: usize,
}

impl TestTally {
    /// Returns `None` when the output holds no summary of a runner that we know.
    pub fn read(output: &str) -> Option<Self> {
        let summaries = [counted_summaries(output), unittest_summaries(output), go_summaries(output)];
        summaries.into_iter().flatten().reduce(|sum, next| Self {
            executed: sum.executed.saturating_add(next.executed),
            skipped: sum.skipped.saturating_add(next.skipped),
        })
    }
}

/// Reads the summaries that give a number for each kind of result.
fn counted_summaries(output: &str) -> Vec<TestTally> {
    let summary = pattern!(
        r"(?xm)^(?:
            (?:=+\ )?(?:no\ tests\ ran|[0-9]+\ [a-z]+(?:,\ [0-9]+\ [a-z\ ]+)*)\ in\ [0-9.]+\ ?s.*   # pytest
          | test\ result:\ .*                                                                    # cargo test
          | Tests:\ +[0-9].*total | No\ tests\ found.*                                           # jest
          | \ +Tests\ \ (?:[0-9].*\)|no\ tests) | No\ test\ files\ found.*                       # vitest
          | \ +[0-9]+\ (?:passing\ \(.*|failing|pending)                                         # mocha
          | [\#ℹ]\ (?:pass|fail|skip|skipped|todo|cancelled)\ +[0-9]+                            # node:test and tape
        )\r?$"
    );
    let executed = pattern!(r"([0-9]+) (?:passed|passing|failed|failing|xpassed|errors?)\b|^. (?:pass|fail) +([0-9]+)");
    let skipped = pattern!(r"([0-9]+) (?:skipped|pending|ignored|xfailed|todo)\b|^. (?:skip|skipped|todo) +([0-9]+)");
    // Other programs also say "3 files in 0.2s".
    let is_about_tests = pattern!(r"(?i)test|pass|fail|skip|pending|todo|cancelled|deselected|error");
    let lines = summary.find_iter(output).map(|line| line.as_str()).filter(|line| is_about_tests.is_match(line));
    let mut tallies: Vec<TestTally> =
        lines.map(|line| TestTally { executed: sum_of(executed, line), skipped: sum_of(skipped, line) }).collect();
    // Tape counts a skipped assertion among its passes. Unlike node:test, it puts no dash before the name.
    let mut excused = pattern!(r"(?m)^(?:not )?ok [0-9]+ (?:[^-\n].*)?# (?:SKIP|TODO)").find_iter(output).count();
    for tally in &mut tallies {
        let moved = excused.min(tally.executed);
        *tally = TestTally { executed: tally.executed - moved, skipped: tally.skipped.saturating_add(moved) };
        excused -= moved;
    }
    tallies
}

/// Reads "Ran 3 tests", which includes the tests that the next line says were skipped.
fn unittest_summaries(output: &str) -> Vec<TestTally> {
    let summary = pattern!(r"(?m)^Ran ([0-9]+) tests? in \S+\s*(.*)");
    let tally_of = |found: regex::Captures<'_>| {
        let skipped = sum_of(pattern!(r"(?:skipped|expected failures)=([0-9]+)"), &found[2]);
        TestTally { executed: found[1].parse::<usize>().unwrap_or(0).saturating_sub(skipped), skipped }
    };
    summary.captures_iter(output).map(tally_of).collect()
}

/// Go gives no numbers. With `-v` it has a line for each test, and otherwise only one for each package.
fn go_summaries(output: &str) -> Vec<TestTally> {
    let tests: Vec<_> = pattern!(r"(?m)^ *--- (PASS|FAIL|SKIP): (\S+)").captures_iter(output).collect();
    if tests.is_empty() {
        let packages = pattern!(r"(?m)^(?:ok  |\?   )\t\S+\t.*").find_iter(output);
        let is_empty = |line: &str| line.contains("[no tests to run]") || line.contains("[no test files]");
        return packages
            .map(|line| TestTally { executed: usize::from(!is_empty(line.as_str())), skipped: 0 })
            .collect();
    }
    // A test passes when all its subtests are skipped, so only the innermost ones count.
    let parents: BTreeSet<&str> = tests.iter().filter_map(|test| Some(test[2].rsplit_once('/')?.0)).collect();
    let innermost = tests.iter().filter(|test| !parents.contains(&test[2]));
    let skips = innermost.map(|test| usize::from(&test[1] == "SKIP"));
    skips.map(|skipped| TestTally { executed: 1 - skipped, skipped }).collect()
}

/// Adds up the numbers that a pattern captures.
fn sum_of(numbers: &Regex, text: &str) -> usize {
    captured(numbers, text).filter_map(|number| number.parse().ok()).fold(0, usize::saturating_add)
}

/// Returns, for each match of a pattern, the text of the group that took part in it.
fn captured<'t>(pattern: &Regex, text: &'t str) -> impl Iterator<Item = &'t str> {
    pattern.captures_iter(text).filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()))
}

/// Returns the name of each test that the output lists as passed. Some runners list none, or only the slow ones.
pub fn passed_tests(output: &str) -> Vec<&str> {
    let passed = pattern!(
        r"(?xm)^(?:
            \ *ok\ [0-9]+\ (?:-\ )?(.+) | \ *[✓✔√]\ (.+)
          | test\ (?:\S+::)?(\S+)\ (?:-\ should\ panic\ )?\.\.\.\ ok | \ *---\ PASS:\ (\S+)
          | (\w+)\ \(\S+\)\ \.\.\.\ ok | \S+?::(\S+)\ PASSED
        )"
    );
    let is_no_passed_test = pattern!(r"# (?:SKIP|TODO)|\([0-9]+ tests?\b");
    captured(passed, output).filter(|name| !is_no_passed_test.is_match(name)).map(without_duration).collect()
}

/// Returns the name of each test that the output lists as failed, spelt as `passed_tests` would spell it.
pub fn failed_tests(output: &str) -> Vec<&str> {
    let failed = pattern!(
        r"(?xm)^(?:
            \ *not\ ok\ [0-9]+\ (?:-\ )?(.+) | \ *[✕✖×]\ (.+) | \ +[0-9]+\)\ (.+)
          | test\ (?:\S+::)?(\S+)\ (?:-\ should\ panic\ )?\.\.\.\ FAILED | \ *---\ FAIL:\ (\S+)
          | (?:FAIL|ERROR):\ (\w+)\ \( | FAILED\ \S+?::(\S+)
        )"
    );
    captured(failed, output).map(without_duration).collect()
}

fn without_duration(name: &str) -> &str {
    let duration = pattern!(r" \(?[0-9.]+ ?m?s\)?\s*$");
    duration.find(name).map_or(name, |found| &name[..found.start()]).trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runner_tells_how_many_tests_ran() {
        for (output, executed, skipped) in [
            ("===== 1 failed, 2 passed, 1 warning in 0.12s =====", 3, 0),
            ("s  [100%]\n1 skipped, 1 xfailed in 0.01s", 0, 2),
            ("=== 4 deselected in 0.01s ===", 0, 0),
            ("=== no tests ran in 0.01s ===", 0, 0),
            ("Ran 2 tests in 0.051s\n\nOK (skipped=1, expected failures=1)", 0, 2),
            ("Ran 0 tests in 0.000s\n\nOK", 0, 0),
            ("Ran 3 tests in 0.000s\n\nFAILED (failures=1)", 3, 0),
            ("ok 1 - a # SKIP\n# tests 2\n# pass 1\n# fail 0\n# skipped 1\n# todo 0", 1, 1),
            ("ℹ tests 1\nℹ pass 0\nℹ fail 0\nℹ skipped 1", 0, 1),
            ("ok 1 x # SKIP\n\n1..1\n# tests 1\n# pass  1\n\n# ok", 0, 1),
            ("  0 passing (1ms)\n  1 pending", 0, 1),
            ("  2 passing (1ms)\n  1 failing", 3, 0),
            ("Test Suites: 1 passed, 1 total\nTests:       2 skipped, 2 total", 0, 2),
            ("No tests found, exiting with code 0", 0, 0),
            (" Test Files  1 passed (1)\n      Tests  1 passed | 1 skipped (2)", 1, 1),
            ("ok  \tshop\t0.002s [no tests to run]\n?   \tshop/cmd\t[no test files]", 0, 0),
            ("ok  \tshop\t0.002s\n?   \tshop/cmd\t[no test files]", 1, 0),
            ("--- PASS: TestA (0.00s)\n    --- SKIP: TestA/b (0.00s)\nPASS\nok  \tshop\t0.002s", 0, 1),
            ("test result: ok. 0 passed; 0 failed; 1 ignored; 0 measured; 7 filtered out; finished in 0.00s", 0, 1),
            ("test result: ok. 1 passed; 0 failed; 0 ignored\ntest result: ok. 0 passed; 0 failed; 0 ignored", 1, 0),
        ] {
            assert_eq!(TestTally::read(output), Some(TestTally { executed, skipped }), "{output}");
        }
        assert_eq!(TestTally::read("3 files in 0.2s\nok\nall tests passed"), None);
    }

    #[test]
    fn a_test_has_one_name_whether_it_passes_or_fails() {
        for (passed, failed) in [
            ("ok 1 - price\nok 2 - tax # SKIP", "not ok 3 - price"),
            ("    ✔ price (41ms)", "    1) price"),
            (" ✓ a.test.js (1 test) 3ms\n    ✓ price (2 ms)", "    ✕ price (3 ms)"),
            ("test tests::price ... ok", "test shop::tests::price ... FAILED"),
            ("--- PASS: price (0.00s)", "--- FAIL: price (0.01s)"),
            ("price (t.T.price) ... ok", "FAIL: price (t.T.price)"),
            ("t.py::price PASSED   [100%]", "FAILED t.py::price - assert 12 == 8"),
        ] {
            assert_eq!((passed_tests(passed), failed_tests(failed)), (vec!["price"], vec!["price"]));
        }
    }
}
