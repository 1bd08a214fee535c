//! Every kind of evidence sentence, checked against git's diffs of the commit and of the fix.

mod program;

use std::collections::BTreeSet;

use regex::Regex;

use crate::sandbox::{Sandbox, column};
use program::{DIALECTS, Shown, TOPICS, VARIABLES, history};

/// A sentence's parts, in the order of its pattern's groups.
struct Said<'a> {
    parts: Vec<&'a str>,
    commit: &'a Shown,
    fix: &'a Shown,
}

fn holds(lines: &[String], quotation: &str) -> bool {
    let is_cut = quotation.contains('…');
    lines.iter().any(|line| if is_cut { line.contains(quotation.trim_matches('…')) } else { line == quotation })
}

fn count(text: &str, word: &str) -> usize {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|other| *other == word).count()
}

fn uses(lines: &[String], word: &str) -> usize {
    count(&lines.join("\n"), word)
}

fn lines_of(text: &str) -> Vec<String> {
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

/// The lines of a function, whose head stands at the margin.
fn body(text: &str, function: &str) -> Vec<String> {
    text.split("\n\n")
        .filter(|block| count(block.lines().next().unwrap_or_default(), function) > 0)
        .flat_map(lines_of)
        .collect()
}

impl Said<'_> {
    /// The first two parts: the commit's verb and its line.
    fn did(&self) -> bool {
        let (commit, line) = (self.commit, self.parts[1]);
        match self.parts[0] {
            "removed" | "replaced" => holds(&commit.removed, line),
            "moved" | "re-indented" | "changed the whitespace of" => {
                holds(&commit.added, line) && holds(&commit.removed, line)
            }
            "edited" | "last edited" | "changed a name in" => holds(&commit.added, line) && !commit.removed.is_empty(),
            _ => holds(&commit.added, line),
        }
    }

    /// The third part says whether the line reached the fix as it was.
    fn lasted_into(&self, lines: &[String]) -> bool {
        let code = |line: &str| line.split(" #").next().unwrap().to_owned();
        self.parts[2].starts_with("an earlier")
            || holds(&lines.iter().map(|line| code(line)).collect::<Vec<_>>(), &code(self.parts[1]))
    }

    fn is_in_fixed_file(&self) -> bool {
        self.did() && self.lasted_into(&lines_of(&self.fix.before))
    }

    fn fix_adds(&self, guard: &str) -> bool {
        let adds = |text: &str| self.fix.added.iter().any(|line| line.starts_with("if") && line.contains(text));
        match guard {
            "a null check" => ["NULL", "nil", "None"].into_iter().any(adds),
            "an error check" => adds("err"),
            line => line.starts_with('`') && holds(&self.fix.added, line.trim_matches('`')),
        }
    }

    fn fix_relates(&self, relation: &str, name: &str) -> bool {
        let is_code = VARIABLES.contains(&name)
            || !["range", "defer", "yield", "await", "uintptr", "explanation", "runc"].contains(&name);
        is_code
            && match relation {
                "'s new code has" => uses(&self.fix.added, name) > 0,
                "'s message names" => count(&self.fix.message, name) > 0,
                " drops" => count(&self.fix.after, name) == 0 && count(&self.fix.before, name) > 0,
                _ => uses(&self.fix.removed, name) > uses(&self.fix.added, name),
            }
    }
}

type Check = fn(&Said<'_>) -> bool;

/// `DID` stands for a verb and a quoted line, `WHICH` for what leads on from it, and `Q` for a quotation.
const KINDS: &[(&str, Check)] = &[
    ("DID, WHICH the fix (changes|removes|moves|re-indents)", |said| {
        let is_kept = holds(&said.fix.added, said.parts[1]) && !said.parts[1].contains('…');
        let is_exact = said.parts[2] == "which" && said.parts[1].len() > 1;
        said.did() && said.lasted_into(&said.fix.removed) && (!is_exact || !is_kept || said.parts[3] != "removes")
    }),
    ("wrote the Q that the fix changes( in|, in what was then) Q", |said| {
        let (token, line) = (said.parts[0], said.parts[2]);
        let is_in = |lines: &[String]| lines.iter().any(|line| line.contains(token));
        line.contains(token) && holds(&said.commit.added, line) && is_in(&said.fix.removed)
    }),
    ("DID, a forerunner of Q", |said| said.did() && holds(&lines_of(&said.fix.before), said.parts[2])),
    ("DID, (an earlier form of a line |)(?:next to|near) the fix", |said| said.is_in_fixed_file()),
    ("DID, WHICH controls the fixed code", |said| {
        said.is_in_fixed_file() && ["if ", "while ", "for "].iter().any(|word| said.parts[1].starts_with(word))
    }),
    ("DID, WHICH begins the fixed function", |said| said.is_in_fixed_file()),
    ("added Q, a function that the fix changes", |said| {
        let name = said.parts[0];
        count(&said.commit.before, name) == 0
            && !body(&said.commit.after, name).is_empty()
            && body(&said.fix.before, name).iter().any(|line| !line.is_empty())
    }),
    ("DID, WHICH uses Q after the (fixed code|fix's new check on it)", |said| {
        let name = said.parts[3];
        let is_tested =
            |line: &String| ["if ", "while "].iter().any(|word| line.starts_with(word)) && count(line, name) > 0;
        said.is_in_fixed_file()
            && VARIABLES.contains(&name)
            && count(said.parts[1], name) > 0
            && uses(&said.fix.added, name) > 0
            && (said.parts[4] == "fixed code" || said.fix.added.iter().any(is_tested))
    }),
    (
        "[a-z-]+ (?:an assignment to|a definition of|the definition of|the declaration of) Q, which the (fix uses|removed code used): Q",
        |said| {
            let (name, line) = (said.parts[0], said.parts[2]);
            let side = if said.parts[1] == "fix uses" { &said.fix.added } else { &said.fix.removed };
            (VARIABLES.contains(&name) || name.starts_with("routine"))
                && holds(&said.commit.added, line)
                && count(line, name) > 0
                && uses(side, name) > 0
        },
    ),
    (
        "(removed|replaced) (?:the (?:validation|(?:null |error )?check) )?Q; the fix adds (an? [a-z]+ check|`[^`]* [^`]*`|`[^`]*\\)`)",
        |said| {
            said.did()
                && (said.fix_adds(said.parts[2]) || said.fix.added.join("\n").contains(said.parts[2].trim_matches('`')))
        },
    ),
    ("(removed|replaced) the [a-z ]+ Q(?:, which the fix puts back|; the fix adds the same line)", |said| {
        said.did() && holds(&said.fix.added, said.parts[1])
    }),
    ("(wrote) Q in Q, where the fix adds (.*)", |said| {
        said.did() && holds(&body(&said.commit.after, said.parts[2]), said.parts[1]) && said.fix_adds(said.parts[3])
    }),
    ("DID(?:, which the fix puts back|; the fix adds the same line)", |said| {
        let code = said.parts[1].split(" #").next().unwrap();
        said.did() && said.fix.added.iter().any(|line| line.contains(code.trim_matches('…')))
    }),
    ("DID; the fix adds Q", |said| {
        said.did() && said.parts[1].contains(said.parts[2]) && said.fix.added.join("\n").contains(said.parts[2])
    }),
    ("DID; the fix('s new code has|'s message names) Q", |said| {
        said.did() && count(said.parts[1], said.parts[3]) > 0 && said.fix_relates(said.parts[2], said.parts[3])
    }),
    (
        "brought Q into net[.a-z]+; the fix('s new code has|'s message names| drops| removes a use of) it(?: from that file)?",
        |said| {
            let name = said.parts[0];
            count(&said.commit.before, name) == 0
                && count(&said.commit.after, name) > 0
                && said.fix_relates(said.parts[1], name)
        },
    ),
    ("(added|removed|changed) (code|a condition) in Q", |said| {
        let (commit, name) = (said.commit, said.parts[2]);
        let (before, after) = (body(&commit.before, name), body(&commit.after, name));
        let differs = |line: &&String| before.contains(line) != after.contains(line);
        let is_condition = |line: &String| line.starts_with("if ") || line.starts_with("while ");
        match said.parts[1] {
            "code" => {
                commit.added.iter().chain(&commit.removed).any(|line| before.contains(line) || after.contains(line))
            }
            _ => before.iter().chain(&after).filter(differs).any(is_condition) || commit.added.iter().any(is_condition),
        }
    }),
    ("(added|removed|changed) code near the fix", |said| match said.parts[0] {
        "removed" => !said.commit.removed.is_empty(),
        _ => !said.commit.added.is_empty(),
    }),
    ("(added|changed) net[.a-z]+", |said| said.commit.before.is_empty() == (said.parts[0] == "added")),
    ("its subject shares (.*) with the fix's message", |said| {
        let is_shared = |word| count(&said.commit.message, word) > 0 && count(&said.fix.message, word) > 0;
        said.parts[0]
            .split(", ")
            .map(|word| word.trim_matches('`'))
            .all(|word| TOPICS[3..].contains(&word) && is_shared(word))
    }),
    ("the fix undoes exactly what this commit did", |said| {
        let net = |own: &[String], other: &[String]| {
            own.iter().filter(|line| !other.contains(line)).cloned().collect::<Vec<_>>()
        };
        let (commit, fix) = (said.commit, said.fix);
        net(&commit.added, &commit.removed).iter().all(|line| fix.removed.contains(line))
            && net(&commit.removed, &commit.added).iter().all(|line| fix.added.contains(line))
    }),
    ("it looks like a first commit, an import or a squash, so the code may be older", |said| {
        said.commit.before.is_empty()
    }),
];

#[test]
fn every_sentence_agrees_with_the_diffs() {
    let verbs = "added|edited|last edited|wrote|moved|re-indented|removed|replaced|reformatted|restored|changed a name in|changed the whitespace of|changed the comment or layout of";
    let pattern = |source: &str| {
        let source =
            source.replace("DID", &format!("({verbs}) Q")).replace("WHICH", "(which|an earlier form of a line that)");
        Regex::new(&format!("^{}$", source.replace('Q', "`([^`]+)`"))).unwrap()
    };
    let patterns: Vec<Regex> = KINDS.iter().map(|(source, _)| pattern(source)).collect();
    let mut unseen: BTreeSet<&str> = KINDS.iter().map(|kind| kind.0).collect();
    let mut untrue = Vec::new();
    for (seed, dialect) in (0..).zip(&DIALECTS) {
        let (repo, commits) = history(dialect, seed, 48);
        let ids: Vec<&str> = commits.keys().map(String::as_str).collect();
        for record in repo.szz(&[&["--format=json", "--top=30"], &ids[..]].concat()).records() {
            let fix = &commits[record["fix"]["id"].as_str().unwrap()];
            for candidate in record["candidates"].as_array().unwrap() {
                let commit = &commits[candidate["id"].as_str().unwrap()];
                for sentence in
                    column(&candidate["evidence"], "text").iter().filter(|text| !text.starts_with("only weak"))
                {
                    let matching = patterns
                        .iter()
                        .zip(KINDS)
                        .find_map(|(pattern, kind)| Some((pattern.captures(sentence)?, kind)));
                    let (found, (kind, check)) = matching.unwrap_or_else(|| panic!("no check for: {sentence}"));
                    let parts = found.iter().skip(1).map(|part| part.map_or("", |part| part.as_str())).collect();
                    if !check(&Said { parts, commit, fix }) {
                        let diff = |shown: &Shown| format!("-{:?}\n       +{:?}", shown.removed, shown.added);
                        untrue.push(format!("{sentence}\ncommit {}\nfix    {}", diff(commit), diff(fix)));
                    }
                    unseen.remove(kind);
                }
            }
        }
    }
    assert!(untrue.is_empty() && unseen.is_empty(), "never said: {unseen:#?}\n{}", untrue.join("\n\n"));
}

fn sentences(repo: &Sandbox) -> Vec<String> {
    let record = repo.json(&[]);
    record["candidates"].as_array().unwrap().iter().flat_map(|one| column(&one["evidence"], "text")).collect()
}

#[test]
fn a_long_line_is_quoted_where_the_fix_changes_it() {
    let repo = Sandbox::new();
    let call = format!("send({}LIMIT_OF_FRAMES, {}0);\n", "early_argument, ".repeat(8), "late_argument, ".repeat(8));
    repo.commit("Add", &[("a.c", &call)]);
    repo.edit("Mend", "a.c", "LIMIT_OF_FRAMES", "LIMIT_OF_BYTES");
    assert!(sentences(&repo)[0].contains("LIMIT_OF_FRAMES"), "{:?}", sentences(&repo));
}

#[test]
fn a_definition_that_the_fix_deletes_is_not_one_that_it_uses() {
    let repo = Sandbox::new();
    let helper = "def to_signed(n):\n    return n % 256\n\n\n";
    repo.commit("Add the helper", &[("a.py", &format!("{helper}def step(s):\n    log(s)\n    return s\n"))]);
    repo.edit("Wrap", "a.py", "return s\n", "return to_signed(s + 1)\n");
    repo.commit("Mend", &[("a.py", &repo.read("a.py").replace(helper, "").replace("to_signed", "to_int"))]);
    assert!(
        sentences(&repo).iter().all(|sentence| !sentence.contains("`to_signed`, which the fix uses")),
        "{:?}",
        sentences(&repo)
    );
}

#[test]
fn the_brief_report_shows_two_reasons_at_most() {
    let (repo, commits) = history(&DIALECTS[0], 7, 25);
    let ids: Vec<&str> = commits.keys().map(String::as_str).collect();
    let most_reasons = |option: &str| {
        let report = repo.szz(&[&[option], &ids[..]].concat()).stdout;
        let count = |field: &str| {
            let later_lines = field.lines().skip(1).take_while(|line| line.starts_with("      "));
            1 + later_lines.filter(|line| !line.contains("the code may be older")).count()
        };
        report.split("Evidence:").skip(1).map(count).max().unwrap()
    };
    assert!(most_reasons("--no-explain") <= 2 && most_reasons("--explain") > 2);
}

#[test]
fn a_variable_of_another_block_is_not_the_one_that_the_fix_uses() {
    let repo = Sandbox::new();
    let block = |value: &str| format!("\trun(func() {{\n\t\tprogram := start({value})\n\t\twait()\n\t}})\n");
    let source = |blocks: &str| {
        format!("package a\n\nfunc all(program int) {{\n{blocks}\tone()\n\ttwo()\n\tthree()\n\tstop(1)\n}}\n")
    };
    repo.commit("Add", &[("a.go", &source(""))]);
    repo.commit("Run one", &[("a.go", &source(&block("1")))]);
    repo.edit("Mend", "a.go", "stop(1)", "stop(program)");
    assert!(sentences(&repo).iter().all(|sentence| !sentence.contains("uses: `program :=")), "{:?}", sentences(&repo));
}

#[test]
fn an_import_or_a_brace_is_quoted_only_when_the_fix_changes_nothing_else() {
    let source =
        "import a.Old;\n\nclass A {\n  int f() {\n    try {\n      return size + 1;\n    } finally {\n    }\n  }\n}\n";
    let repo = Sandbox::new();
    repo.commit("Start", &[("README", "a\n")]);
    repo.commit("Add", &[("A.java", source)]);
    repo.commit("Mend", &[("A.java", &source.replace("Old", "New").replace("size + 1", "size"))]);
    let said = sentences(&repo).join("\n");
    assert!(said.contains("size + 1") && !said.contains("import a") && !said.contains("try {"), "{said}");
    repo.git(&["reset", "-q", "--hard", "HEAD^"]);
    repo.edit("Mend", "A.java", "Old", "New");
    assert!(sentences(&repo)[0].contains("`import a.Old;`"), "{:?}", sentences(&repo));
}

#[test]
fn a_token_is_singled_out_only_when_it_is_whole_and_its_line_stays() {
    for (path, first, second, fixed, is_singled_out) in [
        ("a.c", "send(frame, SMALL);\n", "send(frame, LARGE);\n", "send(frame, MEDIUM);\n", true),
        ("a.c", "queue_push(frame);\n", "queue_insert(frame);\n", "wake(worker, 1);\n", false),
        ("a.css", "font-size: var(--rem-sm);\n", "font-size: var(--text-sm);\n", "font-size: var(--head-sm);\n", false),
    ] {
        let repo = Sandbox::new();
        repo.commit("Add", &[(path, first)]);
        repo.commit("Tune", &[(path, second)]);
        repo.commit("Mend", &[(path, fixed)]);
        assert_eq!(sentences(&repo)[0].starts_with("wrote the "), is_singled_out, "{:?}", sentences(&repo));
    }
}

#[test]
fn a_check_that_moved_to_another_file_was_not_removed() {
    let reader = "int read_size(struct buffer *buffer)\n{\n\tif (buffer->size == 0)\n\t\treturn -1;\n\treturn buffer->size;\n}\n";
    let parser = "int parse(struct buffer *buffer)\n{\n\tprepare();\n\treturn buffer->data[0];\n}\n";
    let repo = Sandbox::new();
    repo.commit("Add", &[("a.c", &format!("{reader}{}{parser}", "\nint filler;\n".repeat(30)))]);
    repo.commit("Split", &[("a.c", &repo.read("a.c").replace(reader, "")), ("b.c", reader)]);
    repo.edit("Mend", "a.c", "\tprepare();\n", "\tprepare();\n\tif (buffer->size == 0)\n\t\treturn -1;\n");
    assert!(!sentences(&repo).join("\n").contains("removed the check"), "{:?}", sentences(&repo));
}
