//! Fails when the built-in weights rank a set of seeded histories worse than they used to.
//!
//! Each history acts out one plot on a small C file: a planted culprit, some decoys and a fix, among seeded commits
//! that have nothing to do with the bug. Many plots are too hard for the weights, on purpose, so the counts below say
//! nothing about accuracy on real fixes.
//!
//! The floors are what the weights achieve. Raise them when a refit does better. A refit that does worse here needs a
//! gain on real fixes to justify lowering them; `git szz eval --misses` lists what it gets wrong.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::{Value, json};

use crate::sandbox::{DAY, Sandbox};

const SEEDS_PER_PLOT: u64 = 2;

/// Every plot starts from this file. Each history replaces `NOUN`, here and in its plot, with one of `NOUNS`.
const MODULE: &str = "\
#include \"NOUN.h\"

static int NOUN_capacity(const struct NOUN *item)
{
\treturn item->slots - item->reserved;
}

int NOUN_append(struct NOUN *item, const char *data, int length)
{
\tint room = NOUN_capacity(item);
\tint flags = item->mode & MODE_MASK;

\tif (item->buffer == NULL)
\t\treturn -EINVAL;
\tlock_acquire(&item->lock);
\tif (length >= room)
\t\tlength = room - 1;
\tmemcpy(item->buffer + item->used, data, length);
\titem->used += length;
\titem->timeout = 30;
\tnotify_watchers(item, flags);
\tlock_release(&item->lock);
\treturn length;
}

int NOUN_checksum(const struct NOUN *item)
{
\tint sum = 0;
\tfor (int index = 0; index < item->used; index++)
\t\tsum += item->buffer[index];
\treturn sum % 251;
}
";

const NOUNS: [&str; 8] = ["packet", "session", "journal", "channel", "frame", "ticket", "segment", "mailbox"];
const PROPERTIES: [&str; 8] = ["priority", "owner", "version", "weight", "colour", "deadline", "region", "quota"];
const AUTHORS: [&str; 4] = ["Ada", "Brook", "Chen", "Dara"];
/// Real messages often say little, so one planted commit in three gets one of these in place of its own.
const VAGUE_MESSAGES: [&str; 3] = ["Address review comments", "Small changes", "Update the NOUN code"];

/// One commit of a plot, with its message and its change to the module.
enum PlotStep {
    /// Replaces every occurrence of a text. The last such step of a plot is its fix.
    Edit { message: &'static str, from: &'static str, to: &'static str },
    /// Makes such a replacement, and so introduces the bug.
    Culprit { message: &'static str, from: &'static str, to: &'static str },
    /// Moves the module to another folder.
    MoveFile,
}

const fn edit(message: &'static str, from: &'static str, to: &'static str) -> PlotStep {
    PlotStep::Edit { message, from, to }
}

const fn culprit(message: &'static str, from: &'static str, to: &'static str) -> PlotStep {
    PlotStep::Culprit { message, from, to }
}

/// The plots, by the names of their branches. In one with no culprit step, the commit that adds the module is to blame.
#[rustfmt::skip]
const PLOTS: [(&str, &[PlotStep]); 20] = [
    ("later-cosmetic-edit", &[
        culprit("Include the terminator in the checksum", "index < item->used", "index <= item->used"),
        edit("Follow the coding style", "for (int index = 0; index <= item->used; index++)", "for ( int index = 0; index <= item->used; index++ )"),
        edit("Don't read past the end in the checksum", "index <= item->used", "index != item->used"),
    ]),
    ("renamed-variable-and-file", &[
        culprit("Use the last byte of the buffer", "length = room - 1;", "length = room + 1;"),
        edit("Rename room to available", "room", "available"),
        PlotStep::MoveFile,
        edit("Fix a buffer overflow in NOUN_append", "length = available + 1;", "length = available - 2;"),
    ]),
    ("newer-edit-of-a-neighbour", &[
        culprit("Count the header as used", "item->used += length;", "item->used += length + HEADER_SIZE;"),
        edit("Wait longer for slow peers", "item->timeout = 30;", "item->timeout = 45;"),
        edit("Allow the data to overlap", "memcpy(", "memmove("),
        edit("Count the header only once", "length + HEADER_SIZE;", "length + (item->used ? 0 : HEADER_SIZE);"),
    ]),
    ("newer-edit-of-the-same-line", &[
        culprit("Leave a gap between records", "item->buffer + item->used,", "item->buffer + item->used + 4,"),
        edit("Escape the data when appending", ", data, length);", ", escape(data), length);"),
        edit("Keep the gap aligned", "item->used + 4,", "item->used + GAP_SIZE,"),
    ]),
    ("removed-guard", &[
        culprit("Drop a needless test", "\tif (item->buffer == NULL)\n\t\treturn -EINVAL;\n", ""),
        edit("Allow the data to overlap", "memcpy(", "memmove("),
        edit("Fix a crash when there is no buffer", "\tmemmove(", "\tif (!item->buffer)\n\t\tgoto out;\n\tmemmove("),
    ]),
    ("guard-put-back", &[
        culprit("Drop a needless test", "\tif (item->buffer == NULL)\n\t\treturn -EINVAL;\n", ""),
        edit("Ignore the private mode bits", "item->mode & MODE_MASK", "item->mode & MODE_PUBLIC"),
        edit("Fix a crash when there is no buffer", "\tlock_acquire(", "\tif (item->buffer == NULL)\n\t\treturn -ENOBUFS;\n\tlock_acquire("),
    ]),
    ("weakened-condition", &[
        edit("Keep two bytes for the line ending", "length = room - 1;", "length = room - 2;"),
        culprit("Truncate only in strict mode", "if (length >= room)", "if (item->strict && length >= room)"),
        edit("Allow the data to overlap", "memcpy(", "memmove("),
        edit("Truncate unless the buffer can grow", "item->strict && length", "!item->growable && length"),
    ]),
    ("later-comment", &[
        culprit("Take the lock for reading", "lock_acquire(&item->lock);", "lock_shared(&item->lock);"),
        edit("Explain the locking", "lock_shared(&item->lock);", "lock_shared(&item->lock); /* Readers may go on. */"),
        edit("Fix a race between two writers", "lock_shared(&item->lock); /* Readers may go on. */", "lock_exclusive(&item->lock);"),
    ]),
    ("later-wrapped-in-a-condition", &[
        culprit("Tell watchers how much is free", "notify_watchers(item, flags);", "notify_watchers(item, flags, room);"),
        edit("Allow quiet appends", "\tnotify_watchers(", "\tif (!item->quiet)\n\t\tnotify_watchers("),
        edit("Tell watchers what is left after the append", "flags, room);", "flags, room - length);"),
    ]),
    ("faulty-new-block", &[
        culprit("Compress long records", "\tmemcpy(", "\tif (length > COMPRESS_FROM) {\n\t\tdata = compress(data, length);\n\t\titem->compressed++;\n\t}\n\tmemcpy("),
        edit("Rename the counter of compressed records", "item->compressed", "item->packed_records"),
        edit("Use the compressed length", "compress(data, length);\n\t\titem->packed_records++;", "compress(data, &length);\n\t\titem->packed_records += 1;"),
    ]),
    ("fix-also-edits-an-older-line", &[
        edit("Make the checksum unsigned", "int sum = 0;", "unsigned sum = 0;"),
        culprit("Weigh each byte by its position", "\tfor (int index = 0; index < item->used; index++)\n\t\tsum += item->buffer[index];", "\tfor (int index = 1; index < item->used; index++)\n\t\tsum += index * item->buffer[index];"),
        edit(
            "Weigh the first byte too",
            "unsigned sum = 0;\n\tfor (int index = 1; index < item->used; index++)\n\t\tsum += index *",
            "unsigned long sum = 0;\n\tfor (size_t index = 0; index < item->used; index++)\n\t\tsum += (index + 1) *",
        ),
    ]),
    ("latest-of-several-edits", &[
        edit("Wait longer for slow peers", "item->timeout = 30;", "item->timeout = 45;"),
        edit("Scale the timeout with the load", "item->timeout = 45;", "item->timeout = 45 * load_factor();"),
        culprit("Keep timeouts in milliseconds", "45 * load_factor();", "45 * load_factor() / MILLISECONDS;"),
        edit("Convert the timeout the right way", "/ MILLISECONDS;", "* MILLISECONDS;"),
    ]),
    ("fix-adds-a-release", &[
        culprit("Refuse to append to a frozen NOUN", "\tif (length >= room)\n", "\tif (item->frozen) {\n\t\treturn -EBUSY;\n\t}\n\tif (length >= room)\n"),
        edit("Count refused appends", "\t\treturn -EBUSY;", "\t\titem->refusals++;\n\t\treturn -EBUSY;"),
        edit("Fix a deadlock on a frozen NOUN", "\t\titem->refusals++;\n", "\t\titem->refusals++;\n\t\tlock_release(&item->lock);\n"),
    ]),
    ("fix-adds-a-check", &[
        culprit("Tell the parent about new data", "\tnotify_watchers(item, flags);\n", "\tnotify_watchers(item, flags);\n\titem->parent->pending += length;\n"),
        edit("Pass the length to watchers", "notify_watchers(item, flags)", "notify_watchers(item, flags, length)"),
        edit("Handle a NOUN with no parent", "\titem->parent->pending", "\tif (item->parent != NULL)\n\t\titem->parent->pending"),
    ]),
    ("changed-callee", &[
        culprit("Report a closed NOUN as an error", "\treturn item->slots - item->reserved;", "\tif (item->closed)\n\t\treturn -EPIPE;\n\treturn item->slots - item->reserved;"),
        edit("Ignore the private mode bits", "item->mode & MODE_MASK", "item->mode & MODE_PUBLIC"),
        edit("Check for an error from NOUN_capacity", "\tlock_acquire(", "\tif (room < 0)\n\t\treturn room;\n\tlock_acquire("),
    ]),
    ("several-blamed-commits", &[
        edit("Wait longer for slow peers", "item->timeout = 30;", "item->timeout = 45;"),
        culprit("Store lengths in words", "item->used += length;", "item->used += length / WORD_SIZE;"),
        edit("Wake watchers later", "notify_watchers(item, flags)", "notify_watchers(item, flags | DEFERRED)"),
        edit(
            "Round partial words up",
            "\titem->used += length / WORD_SIZE;\n\titem->timeout = 45;\n\tnotify_watchers(item, flags | DEFERRED);",
            "\titem->used += words_for(length);\n\titem->timeout = SLOW_TIMEOUT;\n\tnotify_watchers(item, DEFERRED | flags);",
        ),
    ]),
    ("born-faulty", &[
        edit("Make the checksum unsigned", "int sum = 0;", "unsigned sum = 0;"),
        edit("Salt the checksum", "return sum % 251;", "return (sum + item->salt) % 251;"),
        edit("Use the modulus that the protocol asks for", "% 251;", "% 65521;"),
    ]),
    ("dropped-statement", &[
        culprit("Simplify the append path", "\titem->timeout = 30;\n", ""),
        edit("Pass the length to watchers", "notify_watchers(item, flags)", "notify_watchers(item, flags, length)"),
        edit("Restart the timeout on each append", "\tlock_release(", "\titem->timeout = DEFAULT_TIMEOUT;\n\tlock_release("),
    ]),
    ("incomplete-feature", &[
        culprit("Cache the checksum", "\tint sum = 0;\n", "\tint sum = 0;\n\tif (item->cached_sum)\n\t\treturn item->cached_sum;\n"),
        edit("Wait longer for slow peers", "item->timeout = 30;", "item->timeout = 45;"),
        edit("Forget a stale checksum after an append", "\titem->timeout = 45;\n", "\titem->timeout = 45;\n\titem->cached_sum = 0;\n"),
    ]),
    ("innocent-owner", &[
        edit("Keep two bytes for the line ending", "length = room - 1;", "length = room - 2;"),
        culprit("Let callers use the reserved slots", "item->slots - item->reserved", "item->slots"),
        edit("Don't overwrite the trailer", "length = room - 2;", "length = room - TRAILER_SIZE;"),
    ]),
];

/// Writes one history, on a branch of its own, as input for `git fast-import`.
struct HistoryWriter<'a> {
    stream: &'a mut String,
    /// The number of commits in the stream, which is also the mark of the latest.
    last_mark: &'a mut usize,
    branch: String,
    random: fastrand::Rng,
    noun: &'static str,
    module_path: String,
    files: BTreeMap<String, String>,
    time: i64,
}

impl HistoryWriter<'_> {
    /// Acts out a plot, and returns the marks of its culprit and of its fix.
    fn write_plot(&mut self, steps: &[PlotStep]) -> (usize, usize) {
        self.files.insert("README".into(), "A store for small records.\n".into());
        self.commit("Start the project");
        self.write_unrelated_commits();
        self.files.insert(self.module_path.clone(), MODULE.replace("NOUN", self.noun));
        let mut culprit = self.commit("Add the NOUN store");
        for step in steps {
            self.write_unrelated_commits();
            match *step {
                PlotStep::Edit { message, from, to } => self.replace_in_module(message, from, to),
                PlotStep::Culprit { message, from, to } => {
                    self.replace_in_module(message, from, to);
                    culprit = *self.last_mark;
                }
                PlotStep::MoveFile => self.move_module(),
            }
        }
        (culprit, *self.last_mark)
    }

    fn replace_in_module(&mut self, message: &str, from: &str, to: &str) {
        let code = self.files.get_mut(&self.module_path).unwrap();
        assert!(code.contains(from), "{}: no {from:?} in {code}", self.branch);
        *code = code.replace(from, to);
        let message = if self.random.u8(..3) == 0 { self.pick(&VAGUE_MESSAGES) } else { message };
        self.commit(message);
    }

    fn move_module(&mut self) {
        let code = self.files.remove(&self.module_path).unwrap();
        self.module_path = format!("lib/{}.c", self.noun);
        self.files.insert(self.module_path.clone(), code);
        self.commit("Move the NOUN store into the library");
    }

    /// Adds and edits accessors, in the module once it exists and in other files.
    fn write_unrelated_commits(&mut self) {
        for _ in 0..self.random.u8(1..8) {
            let in_module = self.files.contains_key(&self.module_path) && self.random.bool();
            let noun = if in_module { self.noun } else { self.pick(&NOUNS) };
            let path = if in_module { self.module_path.clone() } else { format!("src/{noun}_util.c") };
            let property = self.pick(&PROPERTIES);
            let code = self.files.entry(path).or_default();
            let value = format!("return item->{property}");
            if code.contains(&value) {
                *code = code.replace(&value, &format!("{value} + {}", self.random.u8(1..10)));
                self.commit(&format!("Raise the {property} of a {noun}"));
            } else {
                *code += &format!("\nint {noun}_{property}(const struct {noun} *item)\n{{\n\t{value};\n}}\n");
                self.commit(&format!("Add an accessor for the {property} of a {noun}"));
            }
        }
    }

    /// Commits all the files, up to a month after the last commit, and returns the commit's mark.
    fn commit(&mut self, message: &str) -> usize {
        *self.last_mark += 1;
        self.time += self.random.i64(1..30) * DAY;
        let author = self.pick(&AUTHORS);
        let stream = &mut *self.stream;
        writeln!(stream, "commit refs/heads/{}\nmark :{}", self.branch, self.last_mark).unwrap();
        writeln!(stream, "committer {author} <{author}@example.invalid> {} +0000", self.time).unwrap();
        writeln!(stream, "data <<END\n{}\nEND\ndeleteall", message.replace("NOUN", self.noun)).unwrap();
        for (path, code) in &self.files {
            writeln!(stream, "M 100644 inline {path}\ndata <<END\n{code}END").unwrap();
        }
        *self.last_mark
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.u32(..choices.len() as u32) as usize]
    }
}

/// A repository with every history in it, and a file that lists their fixes and culprits.
struct LabelledHistories {
    repo: Sandbox,
    list: String,
}

/// How well some weights rank the histories.
#[derive(Debug)]
struct RankingScore {
    /// The number of culprits that are ranked first.
    first: usize,
    in_first_three: usize,
    /// The number of wrong answers that are given with high confidence.
    wrong_and_high: usize,
    /// The same for medium confidence, which is the most that `-L` ever has.
    wrong_and_medium: usize,
}

impl RankingScore {
    fn is_as_good_as(&self, floor: &Self) -> bool {
        self.first >= floor.first
            && self.in_first_three >= floor.in_first_three
            && self.wrong_and_high <= floor.wrong_and_high
            // A wrong answer that falls from high to medium is no worse.
            && self.wrong_and_high + self.wrong_and_medium <= floor.wrong_and_high + floor.wrong_and_medium
    }
}

impl LabelledHistories {
    fn new() -> Self {
        let mut stream = String::new();
        let mut last_mark = 0;
        let mut marks = Vec::new();
        for (number, (name, steps)) in (0..).zip(PLOTS) {
            for variant in 0..SEEDS_PER_PLOT {
                let seed = number * SEEDS_PER_PLOT + variant;
                let noun = NOUNS[seed as usize % NOUNS.len()];
                let mut writer = HistoryWriter {
                    stream: &mut stream,
                    last_mark: &mut last_mark,
                    branch: format!("{name}-{variant}"),
                    random: fastrand::Rng::with_seed(seed),
                    noun,
                    module_path: format!("src/{noun}.c"),
                    files: BTreeMap::new(),
                    time: 1_500_000_000,
                };
                marks.push(writer.write_plot(steps));
            }
        }
        for (culprit, fix) in marks {
            writeln!(stream, "get-mark :{culprit}\nget-mark :{fix}").unwrap();
        }
        let repo = Sandbox::new();
        let hashes = repo.git_with(&["fast-import", "--quiet"], stream).ok();
        let hashes: Vec<&str> = hashes.lines().collect();
        let labels: Vec<Value> =
            hashes.chunks(2).map(|pair| json!({"bug_commit_hash": [pair[0]], "fix_commit_hash": pair[1]})).collect();
        let list = repo.outside("fixes.json", json!(labels).to_string());
        Self { repo, list }
    }

    /// Ranks every history in one batch.
    fn score(&self, options: &[&str]) -> RankingScore {
        let arguments = [&["eval", "--format=json", "--algorithm=auto", "--input", &self.list], options].concat();
        let figures: Value = serde_json::from_str(&self.repo.szz(&arguments).ok()).unwrap();
        let histories = PLOTS.len() as u64 * SEEDS_PER_PLOT;
        assert!(figures["fixes"] == histories && figures["failed"] == 0, "{figures:#}");
        let number = |value: &Value| value.as_f64().unwrap();
        let count = |share: f64| (share * histories as f64).round() as usize;
        let wrong_with = |confidence: &str| {
            let row = figures["calibration"].as_array().unwrap().iter().find(|row| row["confidence"] == confidence);
            row.map_or(0, |row| count(number(&row["share"]) * (1.0 - number(&row["right"]))))
        };
        RankingScore {
            first: count(number(&figures["top1"])),
            in_first_three: count(number(&figures["top3"])),
            wrong_and_high: wrong_with("high"),
            wrong_and_medium: wrong_with("medium"),
        }
    }
}

/// Checks the built-in weights against a floor. To show that the floor means something, it then checks that the same
/// weights fall below it once they forget the signals whose names start with one of `forgotten`.
fn check_floor(options: &[&str], floor: &RankingScore, built_in: &str, forgotten: &[&str]) {
    let histories = LabelledHistories::new();
    let score = histories.score(options);
    assert!(score.is_as_good_as(floor), "{score:?} is worse than {floor:?}");

    let mut weights: Value = serde_json::from_str(built_in).unwrap();
    let signals = weights["signals"].as_object_mut().unwrap();
    signals.retain(|name, _| !forgotten.iter().any(|prefix| name.starts_with(prefix)));
    let spoiled = histories.repo.outside("spoiled.json", weights.to_string());
    let score = histories.score(&[options, &["--weights", &spoiled]].concat());
    assert!(!score.is_as_good_as(floor), "spoiled weights reach {floor:?}, with {score:?}");
}

#[test]
fn the_usual_weights_rank_no_worse() {
    let floor = RankingScore { first: 23, in_first_three: 38, wrong_and_high: 8, wrong_and_medium: 9 };
    check_floor(
        &[],
        &floor,
        include_str!("../../src/data/weights/fixes.json"),
        &["wrote_", "edited_tokens", "predates_tokens"],
    );
}

#[test]
fn the_weights_for_vulnerabilities_rank_no_worse() {
    let floor = RankingScore { first: 25, in_first_three: 38, wrong_and_high: 4, wrong_and_medium: 11 };
    let built_in = include_str!("../../src/data/weights/vulnerabilities.json");
    check_floor(&["--vulnerability"], &floor, built_in, &["wrote_", "edited_tokens", "predates_tokens"]);
}

#[test]
fn the_weights_for_lines_rank_no_worse() {
    let floor = RankingScore { first: 17, in_first_three: 31, wrong_and_high: 0, wrong_and_medium: 22 };
    check_floor(&["--lines"], &floor, include_str!("../../src/data/weights/lines.json"), &["subject_", "message_"]);
}
