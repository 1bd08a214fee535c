//! The *signature* of the bug: how the test fails without the fix, by which the same failure is known at older commits.

use super::printed_failures::{FailureSource, PrintedFailure, read_failures};

/// The failures that the bug causes. An old commit has the bug when it shows any of them, whatever else fails there.
pub struct FailureSignature {
    failures: Vec<PrintedFailure>,
    /// This is false once two runs with the bug have failed with different messages, as when a test uses random data.
    has_steady_message: bool,
}

/// How the failures of a run compare with the bug's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Resemblance {
    Same,
    /// The same type of error arose in the same place, but with another message.
    OtherMessage,
    Different,
}

impl FailureSignature {
    /// Learns the signature from a run with the bug, leaving out whatever a passing run prints too. Returns `None` when
    /// the output does not say what went wrong.
    pub fn learn(failing_output: &str, passing_output: &str) -> Option<Self> {
        let harmless = read_failures(passing_output);
        let mut failures = read_failures(failing_output);
        failures.retain(|failure| !harmless.iter().any(|other| is_same(failure, other)));
        if failures.iter().any(|failure| failure.source == FailureSource::Reported) {
            failures.retain(|failure| failure.source == FailureSource::Reported);
        } else {
            // Later errors tend to follow from the first, and to be the same for any cause.
            failures.truncate(1);
        }
        (!failures.is_empty()).then_some(Self { failures, has_steady_message: true })
    }

    /// Takes in a further run with the bug, which shows whether the message is the same each time.
    pub fn learn_from_repeat(&mut self, failing_output: &str) {
        if self.compare(failing_output) == Resemblance::OtherMessage {
            self.has_steady_message = false;
        }
    }

    pub fn has_steady_message(&self) -> bool {
        self.has_steady_message
    }

    pub fn compare(&self, output: &str) -> Resemblance {
        let printed = read_failures(output);
        let shows = |is_match: fn(&PrintedFailure, &PrintedFailure) -> bool| {
            self.failures.iter().any(|known| printed.iter().any(|failure| is_match(known, failure)))
        };
        if shows(is_same) {
            Resemblance::Same
        } else if !shows(is_alike) {
            Resemblance::Different
        } else if self.has_steady_message {
            Resemblance::OtherMessage
        } else {
            Resemblance::Same
        }
    }

    /// Returns the first of the bug's failures in one line, for the report.
    pub fn text(&self) -> String {
        let failure = &self.failures[0];
        let message = if self.has_steady_message { &failure.message } else { failure.kind() };
        match failure.place.as_str() {
            "" => message.to_owned(),
            place if message.is_empty() => place.to_owned(),
            place => format!("{message}, at {place}"),
        }
    }
}

fn is_same(known: &PrintedFailure, other: &PrintedFailure) -> bool {
    known.place == other.place && known.message == other.message
}

fn is_alike(known: &PrintedFailure, other: &PrintedFailure) -> bool {
    known.place == other.place && known.kind() == other.kind() && known.source == other.source
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In each output `VALUE` stands for the wrong value, and `NOISE` for a number that means nothing.
    const OUTPUTS: [&str; 13] = [
        "Traceback (most recent call last):\n  File \"t.py\", line NOISE, in test_a\n    check(f())\n  File \"a.py\", line 2, in f\n    return xNOISE\nValueError: VALUE <A at 0x7fNOISE>\n",
        "____ test_a ____\n\n    def test_a():\n>       assert f() == 8\nE       assert VALUE == 8\n\nt.py:NOISE: AssertionError\n=== 1 failed in 0.NOISEs ===",
        "not ok NOISE - price\n  ---\n  duration_ms: NOISE\n  error: |-\n    Expected values to be strictly equal:\n    \n    VALUE !== 8\n  code: 'ERR_ASSERTION'\n  ...\n",
        "not ok NOISE ten off\n  ---\n    operator: equal\n    expected: 8\n    actual:   VALUE\n    stack: |-\n      Error: ten off\n          at Test.assert [as _assert] (test.js:NOISE:4)\n  ...\n",
        "  1) shop\n       price:\n\n      AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:\n\nVALUE !== 8\n\n      at Context.<anonymous> (m.js:NOISE:1)\n",
        "  ● shop › price\n\n    expect(received).toBe(expected)\n\n    Expected: 8\n    Received: VALUE\n\n    > NOISE | expect(f()).toBe(8)\n",
        " FAIL  j.test.js > price\nAssertionError: expected VALUE to be 8\n\n- Expected\n\n ❯ j.test.js:NOISE:12\n",
        "AssertionError: expected { a: 1, …(4) } to deeply equal { a: 1, …(4) }\n\n- Expected\n+ Received\n\n  {\n-   \"b\": 8,\n+   \"b\": VALUE,\n  }\n\n ❯ j.test.js:NOISE:12\n",
        "--- FAIL: TestA (0.NOISEs)\n    a_test.go:NOISE: starting\n    a_test.go:NOISE: got VALUE, want 8\nFAIL\n",
        "panic: runtime error: index out of range [VALUE] with length 3\n\ngoroutine NOISE [running]:\n",
        "thread 'tests::a' (NOISE) panicked at src/lib.rs:NOISE:9:\nassertion `left == right` failed\n  left: VALUE\n right: 8\nerror: test failed, to rerun pass `--lib`\n",
        "thread 'a' panicked at 'got VALUE', src/lib.rs:NOISE:9\n",
        "check: error: got VALUE in /tmp/tmp.NOISE/out\nmake: error: stopped\n",
    ];

    fn printed(output: &str, value: &str, noise: &str) -> String {
        output.replace("VALUE", value).replace("NOISE", noise)
    }

    #[test]
    fn each_runner_s_failure_is_known_again_and_told_from_others() {
        for output in OUTPUTS {
            let signature = FailureSignature::learn(&printed(output, "12", "31"), "").expect(output);
            assert_eq!(signature.compare(&printed(output, "12", "47")), Resemblance::Same, "{output}");
            assert_eq!(signature.compare(&printed(output, "11", "31")), Resemblance::OtherMessage, "{output}");
            assert_eq!(signature.compare("ImportError: no module\n"), Resemblance::Different, "{output}");
            assert_eq!(signature.compare(""), Resemblance::Different, "{output}");
        }
    }

    #[test]
    fn pytest_s_failure_is_the_same_in_each_style_of_traceback() {
        let long =
            "___ test_a ___\n\n    def test_a():\n>       f(1)\n\nt.py:2: \n>       g()\nE       KeyError: 'id'\n";
        let short = "___ test_a ___\nt.py:2: in test_a\n    f(1)\na.py:9: in f\n    g()\nE   KeyError: 'id'\n";
        let native = "___ test_a ___\nTraceback (most recent call last):\n  File \"t.py\", line 2, in test_a\n    f(1)\nKeyError: 'id'\n";
        for known in [long, short, native] {
            let signature = FailureSignature::learn(known, "").unwrap();
            for output in [long, short, native] {
                assert_eq!(signature.compare(output), Resemblance::Same, "{output}");
                assert_eq!(signature.compare(&output.replace("f(1)", "f(2)")), Resemblance::Different, "{output}");
            }
        }
    }

    #[test]
    fn node_s_runner_gives_the_type_of_error_on_a_line_of_its_own() {
        let output = "not ok 1 - price\n  ---\n  error: 'too high'\n  name: 'RangeError'\n  ...\n";
        let signature = FailureSignature::learn(output, "").unwrap();
        assert_eq!(signature.text(), "RangeError: 'too high', at price");
        assert_eq!(signature.compare(&output.replace("Range", "Type")), Resemblance::Different);
    }

    #[test]
    fn what_a_passing_run_prints_too_is_no_signature() {
        assert!(FailureSignature::learn("error: no cache\nwrong\n", "error: no cache\n").is_none());
        let signature = FailureSignature::learn("error: no cache\nKeyError: 'id'\n", "error: no cache\n").unwrap();
        assert_eq!(signature.text(), "KeyError: 'id'");
    }

    #[test]
    fn a_message_that_differs_between_runs_with_the_bug_is_ignored() {
        let mut signature = FailureSignature::learn(&printed(OUTPUTS[0], "1", "1"), "").unwrap();
        signature.learn_from_repeat(&printed(OUTPUTS[0], "2", "1"));
        assert_eq!(signature.compare(&printed(OUTPUTS[0], "3", "1")), Resemblance::Same);
        assert_eq!(signature.text(), "ValueError, at check(f())");
    }
}
