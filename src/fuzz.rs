//! Feeds damaged samples to every parser that we wrote, to check that no input makes one panic.
//!
//! The inputs are the same in every run. `FUZZ_ROUNDS=1000000 cargo test --release fuzz` tries many more of them.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use crate::data::{Path, Time};
use crate::input::{Advisory, InputFile, read_fixes, read_issues};
use crate::render::{DateFormat, printable};
use crate::text::dates;
use crate::text::failure::read_failure;
use crate::text::lines::{Hunk, Text, Whitespace, diff, unified};
use crate::text::message::{NamedCommits, TrackerProject, WordStems, is_reapply, issue_references, scrub};
use crate::text::syntax::{EditSummary, Language, function_at};

/// So many pairs of inputs are tried unless `FUZZ_ROUNDS` says otherwise, which keeps the test quick.
const DEFAULT_ROUNDS: u32 = 2000;
/// A sample is damaged in fewer places than this, so that it still gets past the start of its parser.
const DAMAGE_LIMIT: usize = 6;
/// Each damage removes fewer bytes than this.
const REMOVAL_LIMIT: usize = 12;
/// A part of another sample that is spliced in has at most this many bytes.
const LONGEST_BORROWED_PART: usize = 24;

/// These are well-formed inputs: messages, a patch, lists of fixes, issues, an advisory, dates, code, a date format
/// and stack traces.
const SAMPLES: &[&str] = &[
    "Revert \"x\" (#12)\n\nThis reverts commit abc1234, reversing\nFixes: abcdef12 (\"é\") and 1234abcd\n(cherry picked from commit abc1234)\nCVE-2020-1234",
    "diff --git a/f b/g\nrename from f\nrename to g\n--- a/f\n+++ \"b/\\303g\"\n@@ -1,3 +1,2 @@\n a\n-b\n\n\\ No newline\n",
    "\u{feff}# sweeps\r\nABCDEF12 note\n",
    "Title;;\nfix;reported;repo\n\"abc1234\";01/02/2024 3:04 PM;a/b\n",
    r#"[{"fix_commit_hash": "abc1234", "earliest_issue_date": "2021-03-14T15:04:00+01:00"}, "def"]"#,
    r#"{"issues": [{"key": "AB-1", "fields": {"created": "14/Mar/21", "issuetype": {"name": "Bug"}}}]}"#,
    r#"{"id": "CVE-1", "published": "Sun Mar 14 16:04:00 2021 +0100", "affected": [{"ranges": [{"type": "GIT"}]}]}"#,
    "[#3](https://example.com/o/r/-/issues/3) o/r#4 <a href=\"http://é/show_bug.cgi?id=5\">#5</a>",
    "3 weeks ago",
    "Sun, 14 Mar 2021 15:04:00 -05:00",
    "/* a\n */ int f(char *s) {\n\tif (s[0] == '\\'' && \"/*\")\n  \"\"\"x\nout:\n# y\n}\n",
    "format-local:%Y %-d",
    "Traceback (most recent call last):\n  File \"é/a.py\", line 3, in f\n    x()\nKeyError: 1\n\nThe above exception was the direct cause of the following exception:\n\n  | a.py:4: in g\n",
    "\x1b[31mError: é\x1b[0m\n    at f (file:///a%20b.js?x=1:2:3)\nCaused by: a.B: c\n\tat a.B.c(B.java:7)\n\t... 2 more\n#0 /a.php(3): f()\n",
    "panic: x\n\ngoroutine 1 [running]:\nmain.f(0x1)\n\t/a/b.go:12 +0x1d\nthread 'a' panicked at src/a.rs:1:2:\né\n    #1 0x4 in f a.c:3:4\n",
    "[ 1.5] BUG: KASAN: use-after-free in f+0x1/0x2\n[ 1.6] RIP: 0010:f+0x1/0x2 [m]\nCall Trace:\n ? g+0x3/0x4 a.c:5\n",
    r#"<testcase name="a"><failure message="&lt;é&#10;"><![CDATA[a.rb:3:in 'f']]>&#x41;</failure></testcase>"#,
    r#"{"exception": {"values": [{"type": "E", "value": "a\nb.c:1", "stacktrace": {"frames": [{"filename": "a.py", "lineno": 3}]}}]}}"#,
];

/// These pieces tend to trip a parser: separators, quotes, characters of several bytes, and numbers that overflow.
const AWKWARD_PIECES: &[&str] =
    &["", "\n", "\r", "\"", "\\", "é", "\u{202e}", "0", "4294967295", "99999999999999999999", "-", " ", "\0", "{", ","];

/// One damage to a sample, which replaces a stretch of its bytes.
#[derive(Debug)]
struct SampleDamage {
    position: Index,
    removed: usize,
    inserted: Vec<u8>,
}

/// Generates a sample with a few stretches replaced.
fn damaged_sample() -> impl Strategy<Value = Vec<u8>> {
    let damage = (any::<Index>(), 0..REMOVAL_LIMIT, inserted_bytes())
        .prop_map(|(position, removed, inserted)| SampleDamage { position, removed, inserted });
    (select(SAMPLES), prop::collection::vec(damage, 0..DAMAGE_LIMIT)).prop_map(|(sample, damages)| {
        let mut bytes = Vec::from(sample);
        for damage in damages {
            let start = damage.position.index(bytes.len() + 1);
            let end = (start + damage.removed).min(bytes.len());
            bytes.splice(start..end, damage.inserted);
        }
        bytes
    })
}

/// Generates any one byte, an awkward piece, or a part of some sample.
fn inserted_bytes() -> impl Strategy<Value = Vec<u8>> {
    let part_of_a_sample = (select(SAMPLES), any::<Index>()).prop_map(|(sample, start)| {
        sample.bytes().skip(start.index(sample.len())).take(LONGEST_BORROWED_PART).collect()
    });
    prop_oneof![any::<u8>().prop_map(|byte| vec![byte]), select(AWKWARD_PIECES).prop_map(Vec::from), part_of_a_sample]
}

/// Runs every parser on `bytes`. Those that compare two texts get `other_bytes` as the second.
fn run_every_parser(bytes: &[u8], other_bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    parse_as_message(&text);
    parse_as_date(&text);
    let _ = read_failure(&text);
    assert!(!printable(&text).contains(|c: char| c.is_control() && c != '\t'));
    parse_as_input_file(bytes);
    let old = Text::new(bytes.to_vec());
    let new = Text::new(other_bytes.to_vec());
    apply_as_patch(bytes, &new);
    compare_as_code(&old, &new);
}

fn parse_as_message(text: &str) {
    let named = NamedCommits::parse(text);
    assert!(named.culprits.iter().chain(&named.picked_from).all(|digits| digits.len() >= 7 && text.contains(digits)));
    let _ = is_reapply(text);
    let _ = TrackerProject::from_address(text);
    let _ = issue_references(text);
    let _ = scrub(text, &[]);
    let _ = WordStems::of_message(text);
}

fn parse_as_date(text: &str) {
    let _ = dates::read_argument(text);
    let _ = dates::read(text, None);
    if let Ok(format) = text.parse::<DateFormat>() {
        let _ = format.show(Time { seconds: 1, offset: 0 });
    }
}

fn parse_as_input_file(bytes: &[u8]) {
    let Ok(source) = InputFile::decode("f".into(), bytes) else { return };
    let _ = read_fixes(&source);
    let _ = read_issues(&source);
    let _ = Advisory::read(&source);
}

/// Applies a patch both to the text that the sample patch fits and to an arbitrary one.
fn apply_as_patch(patch: &[u8], arbitrary_text: &Text) {
    let fitting_text = Text::new("a\nb\n\n".into());
    for file in unified::parse(&unified::as_written(patch)).unwrap_or_default() {
        let _ = unified::apply(&fitting_text, &file.hunks);
        let _ = unified::apply(arbitrary_text, &file.hunks);
    }
}

/// Checks that the diff of two texts leads from one to the other, and reads them as code of several languages.
fn compare_as_code(old: &Text, new: &Text) {
    let hunks = diff(old.bytes(), new.bytes(), Whitespace::Counts);
    assert_eq!(apply_hunks(old, new, &hunks), new.bytes());
    for file_name in ["a.c", "a.py", "a.rb"] {
        let language = Language::of(&Path::new(file_name));
        let _ = EditSummary::new(language, old, new, hunks.iter());
        let _ = function_at(language, old, old.len() / 2);
    }
}

/// Returns the old text with each hunk's lines replaced by their counterparts in the new text.
fn apply_hunks(old: &Text, new: &Text, hunks: &[Hunk]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut next_old_line = 0;
    for hunk in hunks {
        bytes.extend_from_slice(old.span(next_old_line..hunk.before.start));
        bytes.extend_from_slice(new.span(hunk.after.clone()));
        next_old_line = hunk.before.end;
    }
    bytes.extend_from_slice(old.span(next_old_line..old.len()));
    bytes
}

#[test]
fn no_input_panics_a_parser() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(DEFAULT_ROUNDS, |rounds| rounds.parse().unwrap());
    let random = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    let mut runner = TestRunner::new_with_rng(ProptestConfig::with_cases(rounds), random);
    let outcome = runner.run(&(damaged_sample(), damaged_sample()), |(bytes, other_bytes)| {
        let survived = std::panic::catch_unwind(|| run_every_parser(&bytes, &other_bytes)).is_ok();
        prop_assert!(survived, "b\"{}\" against b\"{}\"", bytes.escape_ascii(), other_bytes.escape_ascii());
        Ok(())
    });
    outcome.unwrap();
}
