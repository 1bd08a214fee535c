//! Every `szz.*` setting, with its default and its line in the man page.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The strongest value wins.
    Single,
    /// Values add up, and an empty one clears those before it.
    List,
    /// A single value that `.git-szz.toml` may not set, since whoever wrote the repository wrote that file.
    Personal,
}

pub struct Key {
    /// Without `szz.`
    pub name: &'static str,
    pub kind: Kind,
    pub defaults: &'static [&'static str],
    pub help: &'static str,
}

const fn key(name: &'static str, kind: Kind, defaults: &'static [&'static str], help: &'static str) -> Key {
    Key { name, kind, defaults, help }
}

use Kind::{List, Personal, Single};

#[rustfmt::skip]
pub const KEYS: &[Key] = &[
    key("algorithm", Single, &["auto"], "The default for --algorithm."),
    key("format", Single, &["text"], "The default for --format."),
    key("top", Single, &[], "The default for --top."),
    key("oneline", Single, &["false"], "The default for --oneline."),
    key("explain", Single, &["false"], "The default for --explain."),
    key("showPatch", Single, &["false"], "The default for -p."),
    key("strict", Single, &["false"], "The default for --strict."),
    key("declared", Single, &["true"], "Whether reverts and commits that the fix's message names count."),
    key("ignoreRevs", Single, &["true"], "Whether .git-blame-ignore-revs and blame.ignoreRevsFile are read."),
    key("jobs", Personal, &[], "The default for -j."),
    key("progress", Personal, &[], "The default for --progress."),
    key("releases", Single, &["false"], "The default for --releases."),
    key("tags", List, &[], "The default for --tags."),
    key("branches", List, &[], "The default for --branches."),
    key("trailer", Single, &["Fixes: %h (\"%s\")"], "What --trailer prints. %h is the id in 12 or more digits, %H the whole id, %s the subject."),
    key("osv.repo", Single, &[], "The repository's URL in OSV records; by default that of the remote origin."),
    key("weights", Single, &[], "A file that git szz eval --fit wrote, from the top of the work tree. In .git-szz.toml it must be a file of the project."),
    key("vulnerabilityWeights", Single, &[], "The same, for --vulnerability."),
    key("graphDepth", Single, &["24"], "How many ancestors of a blamed commit the graph holds."),
    key("paths.source", List, &[], "Globs of files that are source even though a list below matches them."),
    key("paths.vendored", List, &[
        "**/{vendor,vendored,third_party,third-party,thirdparty,3rdparty,node_modules,Godeps}/**",
    ], "Globs of vendored files. Like the next three kinds, they are traced only when the fix changes no other code."),
    key("paths.generated", List, &[
        "**/{*.lock,package-lock.json,pnpm-lock.yaml,go.sum}", "**/*.{min.js,min.css,pb.go,pb.cc,pb.h,po,pot,snap}",
        "**/{*_pb2.py,*.generated.*,*_generated.*}",
    ], "Globs of generated files."),
    key("paths.tests", List, &[
        "**/{test,tests,testsuite,testdata,__tests__,spec,*.Tests,*.Test}/**",
        "**/{*_test.*,*_tests.*,*_unittest.*,test_*.py,*.test.*,*.spec.*,*_spec.rb}", "**/*{Test,Tests}.{java,kt,cs,php}",
    ], "Globs of tests."),
    key("paths.docs", List, &[
        "**/{doc,docs,Documentation,man,changelog.d,.changeset}/**", "**/*.{md,rst,adoc,rdoc,pod,[1-9],[1-9].in}",
        "**/{README,CHANGELOG,ChangeLog,Changelog,CHANGES,HISTORY,NEWS,RELEASE-NOTES,release-notes,release-log}{,.txt}",
        "**/{AUTHORS,CONTRIBUTORS,MAINTAINERS,THANKS,TODO,LICENSE,COPYING}{,.txt}",
    ], "Globs of documentation and changelogs."),
    key("select.issue", List, &[
        r"(?i)\b(fix(es|ed)?|resolve[sd]?):? +(issue +|bug +)?([\w.-]+/[\w.-]+)?(#|gh-)\d+",
        r"\A[^\n]*\b(?i:close[sd]?):? +#\d+",
        r"\b(?i:fix(es|ed)?|resolve[sd]?|close[sd]?|bug|reported-at):? +<?https?://\S*(/issues?/|/browse/|/tickets?/|bug|tracker)",
        r"\b(?i:fix(es|ed)?|resolve[sd]?):? +[A-Z]{2,}-\d+\b(\s*$|[.,)\n])",
        r"\bBUG-\d+\b", r"\bCVE-\d{4}-\d{4,}", r"(?m)^(Bug|Closes-Bug): *\S",
    ], "Regular expressions for a link that closes an issue, anywhere in a message. \"Closes #12\" counts only in the subject, because many projects put it in every body to close the pull request."),
    key("select.prefix", List, &[r"(?i)^((bug|hot)?fix(\([^)]*\))?!?:|\[(bug)?fix\])"], "Regular expressions for a subject that declares a fix."),
    key("select.keyword", List, &[
        r"(?i)\b(fix(es|ed|ing)?|bug(fix|s)?|regression|crash(es)?|leaks?|overflow|underflow|segfault|deadlock|race|use.after.free|double.free)\b",
    ], "Regular expressions for the words in a subject that suggest a fix."),
    key("select.sweep", List, &[
        r"(?i)\b(typos?|spelling|misspell\w*|grammar|wording|whitespaces?|indent(ation)?|formatting|(code|coding) ?style|style (issues?|nits?|fix\w*)|lint(er|ing)?|checkpatch|clippy|comments?)\b",
    ], "Regular expressions for a subject that overrules a keyword."),
    key("issues.bug", List, &[r"(?i)(^|[^a-z])(bug|defect|regression|crash|incident|security|vulnerability)"], "Regular expressions for the issue types and labels that mean a bug."),
    key("issues.other", List, &[r"(?i)enhancement|feature|question|documentation|improvement|proposal|task|refactor|not.a.bug"], "Regular expressions for the labels of an issue that is not a bug."),
    key("escalate", Personal, &["false"], "The default for --escalate."),
    key("llm.url", Personal, &[], "The base URL of a language model's endpoint. There is no default, and without it nothing is ever sent."),
    key("llm.model", Personal, &[], "The model's name."),
    key("llm.api", Personal, &["openai"], "The endpoint's API: openai or anthropic."),
    key("llm.keyEnv", Personal, &[], "The environment variable that holds the key."),
    key("llm.cache", Personal, &[], "A folder in which replies are kept and from which they are replayed."),
    key("llm.concurrency", Personal, &["4"], "Requests under way at once."),
    key("llm.timeout", Personal, &["120"], "Seconds to wait for one reply."),
    key("llm.retries", Personal, &["3"], "Further tries after a time-out, a 429 or a 5xx."),
    key("llm.maxSteps", Personal, &["10"], "Turns in one conversation."),
    key("llm.maxDiffReads", Personal, &["3"], "Diffs that the model may read for one fix."),
    key("llm.maxTokens", Personal, &["200000"], "Tokens for one fix, in and out together."),
    key("llm.maxReplyTokens", Personal, &["4096"], "Tokens in one reply."),
];
