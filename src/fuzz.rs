//! Property tests of every parser that we wrote, on damaged samples. `FUZZ_ROUNDS=1000000 cargo test --release fuzz`
//! digs deeper.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use crate::data::Path;
use crate::input::{Advisory, Source, read_fixes, read_issues};
use crate::text::lines::{Hunk, Text, Whitespace, diff, unified};
use crate::text::message::{Claims, Project, Words, is_reapply, issue_references, scrub};
use crate::text::syntax::{Digest, Language, function_at};

const SEEDS: &[&str] = &[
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
];

const PIECES: &[&str] =
    &["", "\n", "\r", "\"", "\\", "é", "\u{202e}", "0", "4294967295", "99999999999999999999", "-", " ", "\0", "{", ","];

/// A seed with a few stretches replaced: by any byte, by an awkward piece, or by part of another seed.
fn mutant() -> impl Strategy<Value = Vec<u8>> {
    let piece = prop_oneof![
        any::<u8>().prop_map(|byte| vec![byte]),
        select(PIECES).prop_map(Vec::from),
        (select(SEEDS), any::<Index>()).prop_map(|(seed, at)| seed
            .bytes()
            .skip(at.index(seed.len()))
            .take(24)
            .collect()),
    ];
    (select(SEEDS), prop::collection::vec((any::<Index>(), 0..12_usize, piece), 0..6)).prop_map(|(seed, edits)| {
        let mut bytes = Vec::from(seed);
        for (at, length, piece) in edits {
            let start = at.index(bytes.len() + 1);
            bytes.splice(start..(start + length).min(bytes.len()), piece);
        }
        bytes
    })
}

fn exercise(bytes: &[u8], other: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let claims = Claims::parse(&text);
    assert!(claims.culprits.iter().chain(&claims.picked_from).all(|digits| digits.len() >= 7 && text.contains(digits)));
    let _ =
        (is_reapply(&text), Project::at(&text), issue_references(&text), scrub(&text, &[]), Words::of_message(&text));
    let _ = (crate::text::dates::parse_typed(&text), crate::text::dates::read(&text, None));
    let _ = text
        .parse::<crate::render::DateFormat>()
        .map(|format| format.show(crate::data::Time { seconds: 1, offset: 0 }));
    assert!(!crate::render::printable(&text).contains(|c: char| c.is_control() && c != '\t'));
    if let Ok(source) = Source::decode("f".into(), bytes) {
        let _ = (read_fixes(&source), read_issues(&source), Advisory::read(&source));
    }
    let (old, new) = (Text::new(bytes.to_vec()), Text::new(other.to_vec()));
    for file in unified::parse(&unified::as_written(bytes)).unwrap_or_default() {
        let _ = (unified::apply(&Text::new("a\nb\n\n".into()), &file.hunks), unified::apply(&new, &file.hunks));
    }
    let hunks = diff(old.bytes(), new.bytes(), Whitespace::Counts);
    assert_eq!(rebuilt(&old, &new, &hunks), new.bytes());
    for language in ["a.c", "a.py", "a.rb"].map(|name| Language::of(&Path::new(name))) {
        let _ = (Digest::new(language, &old, &new, hunks.iter()), function_at(language, &old, old.len() / 2));
    }
}

fn rebuilt(old: &Text, new: &Text, hunks: &[Hunk]) -> Vec<u8> {
    let (mut bytes, mut next) = (Vec::new(), 0);
    for hunk in hunks {
        bytes.extend([old.span(next..hunk.before.start), new.span(hunk.after.clone())].concat());
        next = hunk.before.end;
    }
    [&bytes, old.span(next..old.len())].concat()
}

#[test]
fn no_input_panics_a_parser() {
    let config =
        ProptestConfig::with_cases(std::env::var("FUZZ_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap()));
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::XorShift));
    let outcome = runner.run(&(mutant(), mutant()), |(bytes, other)| {
        let survived = std::panic::catch_unwind(|| exercise(&bytes, &other)).is_ok();
        prop_assert!(survived, "b\"{}\" against b\"{}\"", bytes.escape_ascii(), other.escape_ascii());
        Ok(())
    });
    outcome.unwrap();
}
