//! The table of all `szz.*` settings, with the name, the default and the help of each.
//!
//! The man page and `--list-settings` are written from this table. To add a setting, give it a row here, and read it in
//! the file that reads the rest of its group.

use SettingKind::{List, Personal, Single};

/// How the values of one setting combine when several places set it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SettingKind {
    /// The strongest value wins.
    Single,
    /// Values add up, and an empty one clears those before it.
    List,
    /// The strongest value wins, but `.git-szz.toml` may not set one, since whoever wrote the repository wrote that file.
    Personal,
}

/// The definition of one setting.
pub struct SettingKey {
    /// This is the setting's name without `szz.` before it.
    pub name: &'static str,
    pub kind: SettingKind,
    pub defaults: &'static [&'static str],
    pub help: &'static str,
}

const fn key(
    name: &'static str,
    kind: SettingKind,
    defaults: &'static [&'static str],
    help: &'static str,
) -> SettingKey {
    SettingKey { name, kind, defaults, help }
}

/// Returns every setting, in the order of the man page.
pub fn all() -> impl Iterator<Item = &'static SettingKey> {
    [METHOD_KEYS, OUTPUT_KEYS, SCOPE_KEYS, SELECTION_KEYS, MODEL_KEYS].into_iter().flatten()
}

/// Returns the setting of this name, in any case and without `szz.`, or `None` when there is no such setting.
pub(super) fn named(name: &str) -> Option<&'static SettingKey> {
    all().find(|key| key.name.eq_ignore_ascii_case(name))
}

/// These choose and tune the method. `method.rs` and `weights.rs` read them.
#[rustfmt::skip]
const METHOD_KEYS: &[SettingKey] = &[
    key("algorithm", Single, &["auto"], "The default for --algorithm."),
    key("escalate", Personal, &["false"], "The default for --escalate."),
    key("declared", Single, &["true"], "Whether reverts and commits that the fix's message names count."),
    key("ignoreRevs", Single, &["true"], "Whether .git-blame-ignore-revs and blame.ignoreRevsFile are read."),
    key("weights", Single, &[], "A file that git szz eval --fit wrote, from the top of the work tree. In .git-szz.toml it must be a file of the project."),
    key("vulnerabilityWeights", Single, &[], "The same, for --vulnerability."),
    key("horizon", Single, &["0"], "How far back auto looks: this many commits, and twice the distance to the newest author of the fixed lines. 0 is no limit. An answer whose search it cuts is never high."),
    key("graphDepth", Single, &["24"], "How many ancestors of a blamed commit the graph holds."),
];

/// These say what is written, and how a run goes about it. `output.rs` reads them.
#[rustfmt::skip]
const OUTPUT_KEYS: &[SettingKey] = &[
    key("format", Single, &["text"], "The default for --format."),
    key("top", Single, &[], "The default for --top."),
    key("oneline", Single, &["false"], "The default for --oneline."),
    key("explain", Single, &["false"], "The default for --explain."),
    key("showPatch", Single, &["false"], "The default for -p."),
    key("jobs", Personal, &[], "The default for -j."),
    key("cache", Personal, &["true"], "Whether what one run learns about the history is kept for the next, in at most 256 MiB of $XDG_CACHE_HOME/git-szz/history."),
    key("progress", Personal, &[], "The default for --progress."),
    key("releases", Single, &["false"], "The default for --releases."),
    key("trailer", Single, &["Fixes: %h (\"%s\")"], "What --trailer prints. %h is the id in 12 or more digits, %H the whole id, %s the subject."),
    key("askForTrailer", Single, &[], "Whether --check warns of a fix that has no trailer. By default it does if the project's recent fixes often have one."),
    key("osv.repo", Single, &[], "The repository's URL in OSV records; by default that of the remote origin."),
];

/// These say which files, tags and branches count. `scope.rs` reads them.
#[rustfmt::skip]
const SCOPE_KEYS: &[SettingKey] = &[
    key("tags", List, &[], "The default for --tags."),
    key("branches", List, &[], "The default for --branches."),
    key("paths.source", List, &[], "Globs of files that are source even though a list below matches them."),
    key("paths.vendored", List, &[
        "**/{vendor,vendored,third_party,third-party,thirdparty,3rdparty,node_modules,Godeps}/**",
        "/{,ios/,macos/,Example/}Pods/", "**/Carthage/Checkouts/**",
    ], "Globs of vendored files. Like the next three kinds, they are traced only when the fix changes no other code."),
    key("paths.generated", List, &[
        "**/{*.lock,package-lock.json,pnpm-lock.yaml,go.sum}", "**/*.{min.js,min.css,pb.go,pb.cc,pb.h,po,pot,snap}",
        "**/{*_pb2.py,*.generated.*,*_generated.*}", "**/{*.g.dart,*.freezed.dart,*.pb.dart,*.pb.swift,Package.resolved,.terraform.lock.hcl}",
        "**/dist/**/*.{js,mjs,cjs,css,map}",
    ], "Globs of generated files."),
    key("paths.tests", List, &[
        "**/{test,tests,testsuite,testdata,__tests__,__mocks__,spec,*Tests,*.Test,integration_test,test_driver}/**",
        "**/{*_test.*,*_tests.*,*_unittest.*,test_*.py,*.test.*,*.spec.*,*_spec.rb}", "**/*{Test,Tests}.{java,kt,cs,php,swift,scala}",
        "**/src/{[a-z]*Test,testFixtures,it/scala}/**", "**/{*_spec.lua,*.tftest.hcl,*.cy.js,*.cy.ts,test.zig,tests.zig,test_runner.zig}",
    ], "Globs of tests."),
    key("paths.docs", List, &[
        "**/{doc,docs,Documentation,man,changelog.d,.changeset,*.docc}/**", "**/*.{md,cheatmd,livemd,rst,adoc,rdoc,pod,[1-9],[1-9].in}",
        "**/{README,CHANGELOG,ChangeLog,Changelog,CHANGES,HISTORY,NEWS,RELEASE-NOTES,RELEASE_NOTES,release-notes,release-log}{,.txt}",
        "**/{AUTHORS,CONTRIBUTORS,MAINTAINERS,THANKS,TODO,LICENSE,COPYING}{,.txt}",
        "**/{src/site/{xdoc,apt,markdown,asciidoc,resources},xdocs}/**", "**/src/{changes/*.{xml,vm},site/site.xml}",
        "**/{mkdocs*.yml,CITATION.cff,doap*.rdf}", "**/java/**/{package,overview}.html",
    ], "Globs of documentation and changelogs."),
];

/// These tell fixes from other commits, and bugs from other issues. `selection.rs` reads them.
#[rustfmt::skip]
const SELECTION_KEYS: &[SettingKey] = &[
    key("strict", Single, &["false"], "The default for --strict."),
    key("select.issue", List, &[
        r"(?i)\b(fix(es|ed)?|resolve[sd]?):? +(issue +|bug +)?([\w.-]+/[\w.-]+)?(#|gh-)\d+",
        r"\A[^\n]*\b(?i:close[sd]?):? +#\d+",
        r"\b(?i:fix(es|ed)?|resolve[sd]?|close[sd]?|bug|reported-at):? +<?https?://\S*(/issues?/|/browse/|/tickets?/|bug|tracker)",
        r"\b(?i:fix(es|ed)?|resolve[sd]?):? +[A-Z]{2,}-\d+\b(\s*$|[.,)\n])",
        r"\bBUG-\d+\b", r"\bCVE-\d{4}-\d{4,}", r"(?m)^(Bug|Closes-Bug): *\S",
    ], "Regular expressions for a link that closes an issue, anywhere in a message. \"Closes #12\" counts only in the subject, because many projects put it in every body to close the pull request."),
    key("select.prefix", List, &[
        r"(?i)^((bug|hot)?fix(\([^)]*\))?!?:|\[(bug)?fix\])", r"^BUG(/[A-Z]+)?(\([^)]*\))?:", r"(?i)^(\[[^\]]+\]:? *)+fix(e[sd])?\b",
        r"^(\x{1F41B}|\x{1F691}|\x{1FA79}|:(bug|ambulance|adhesive_bandage):)", r"^([^ -~]+|:[a-z_]+:) *fix(\([^)]*\))?!?:",
    ], "Regular expressions for a subject that declares a fix, by a type or by a gitmoji such as the bug."),
    key("select.other", List, &[
        r"(?i)^(feat|feature|refactor|chore|perf|style|tests?|docs?|ci|build|deps|release)(\([^)]*\))?!*:", r"^(ref|impr)(\([^)]*\))?!*:",
        r"(?i)^\[(feat|feature|refactor|chore|docs?|examples?|deps)\]",
        r"^(CLEANUP|REORG|OPTIM|DOC|BUILD|TESTS?|REGTESTS?|ENH|MAINT|MNT|STY|TST|CLN|REF|BLD|DEV|DEPR?|RE?LS?)(/[A-Z]+)?:",
        r"^(MINOR|MEDIUM|MAJOR): +([^Ff ]|[Ff][^i]|[Ff]i[^x])",
        r"^(\x{2728}|\x{1F389}|\x{267B}|\x{1F3A8}|\x{26A1}|\x{1F4DD}|\x{1F4A1}|\x{270F}|\x{2705}|\x{1F477}|\x{1F49A}|\x{1F6A8}|\x{1F516}|\x{2B06}|\x{2795}|\x{2796}|\x{1F69A})",
        r"^:(sparkles|tada|recycle|art|zap|memo|bulb|pencil2|white_check_mark|construction_worker|green_heart|rotating_light|bookmark|arrow_up|heavy_(plus|minus)_sign|truck):",
    ], "Regular expressions for a subject whose type is not a fix. It rules a commit out, unless that reverts another, names its culprit or is marked for stable."),
    key("select.keyword", List, &[
        r"(?i)\b(fix(es|ed|ing)?|(bug|hot)fix(es)?|bugs?|regression|crash(es)?|leaks?|overflow|underflow|segfault|deadlock|race|use.after.free|double.free)\b",
    ], "Regular expressions for the words in a subject that suggest a fix. Until you add your own, one that does not start the subject also needs a probability of 0.3 from the classifier."),
    key("select.sweep", List, &[
        r"(?i)\b(typos?|spelling|misspell\w*|grammar|wording|(code|coding) ?style|style (issues?|nits?|fix\w*)|lint(er|ing)?|checkpatch|clippy)\b",
        r"(?i-u)\bfix(e[sd]|ing)?:? ((up|the|an?|some|few|more|minor|code|source|trailing|wrong|bad|misleading|outdated|stale) )*(white ?spaces?|indent(ation)?|formatting|comments?|nits?)($|[.,]| (\(|(in|and|issues?|errors?)\b))",
        r"(?i-u)\bfix(e[sd]|ing)? ((up|the|our|an?|some) )*(javadocs?|docblocks?|benchmarks?|site build|licen[sc]e headers?|copyright|generics|(method|variable|parameter|class) names?)\b",
        r"(?i-u)\bfix(e[sd]|ing)? (\w+ ){0,3}(compiler?|ide|eclipse|javadoc|checkstyle|unchecked|unused) warnings?\b",
        r"(?i-u)\b(whitespace|indentation|formatting|comment|docblock|trivial|cs|phpstan|psalm|pmd) fix(es)?\b",
        r"(?i-u)\bfix(e[sd]|ing)? ((for|the|an?|some|few|more|new|minor|failing|broken|flaky|unit|compiler|build) )*(tests?|ci|docs?|documentation|docstrings?|javadocs?|examples?|typing|type (hints?|annotations?)|warnings)($|[.,]| (\(|(for|in|on|after|with|and|to|issues?|failures?)\b))",
        r"(?i-u)\bfix(e[sd]|ing)? ((for|the|an?|some|few|more|new|current|various|remaining) )*(checkstyle|findbugs|spotbugs|pmd|sonar|mypy|pyright|ruff|flake8|pylint|golint|rubocop)\b",
        r"(?-u)\b[Ff]ix(e[sd])? (failing |flaky )?(Test[A-Z]\w+|[A-Z]\w+Test)($|[.,]| \()",
        r"(?i-u)(^|[:\]] |\b(minor|small|some|more|apply) )(tests?|ci|docs?|javadocs?|typing|checkstyle|mypy|ruff) fix(es)?\b",
    ], "Regular expressions for a subject that overrules a keyword."),
    key("select.threshold", Single, &[], "The probability from which the classifier selects a commit, 0.5 by default. A higher one gives fewer and surer fixes. Where the built-in keywords are cleared, the classifier selects nothing until this is set."),
    key("select.weights", Single, &[], "A file that git szz eval --selection --fit wrote, found as szz.weights is."),
    key("paths.ci", List, &[
        "**/{.github,.gitlab,.circleci,.buildkite,.kokoro,.ci,.cirrus,.travis,.woodpecker,.azure-pipelines,.husky}/**", "/ci/",
        "**/{.gitlab-ci,.travis,.cirrus,.drone,.woodpecker,.appveyor,appveyor,azure-pipelines*,.azure-pipelines,.codecov,codecov,.pre-commit-config,.readthedocs}.{yml,yaml}",
        "Jenkinsfile", "**/{e2e,reg-tests,selftests,unittests,integration-tests,cypress,__snapshots__}/**",
        "**/.{editorconfig,clang-format,clang-tidy,eslintrc*,eslintignore,prettierrc*,prettierignore,stylelintrc*,markdownlint*,flake8,pylintrc,coveragerc}",
        "**/.{swiftformat,swift-format,swiftlint.yml,scalafmt.conf,scalafix.conf,rubocop*.yml,formatter.exs,credo.exs,luacheckrc,luacov,busted,tflint.hcl,sqlfluff}",
        "**/{,.}{golangci.yml,golangci.yaml,rustfmt.toml,clippy.toml,ruff.toml,stylua.toml,detekt.yml,renovate.json,renovate.json5}",
        "**/{analysis_options.yaml,biome.json,tox.ini,pytest.ini,mypy.ini,phpstan*.neon*,psalm*.xml,phpunit.xml*}", "**/{eslint,prettier,jest,vitest}.config.*",
        "**/{conftest.py,noxfile.py,checkstyle*.xml,spotbugs*.xml,findbugs*.xml,pmd*.xml}", "**/.{gitignore,git-blame-ignore-revs,mailmap}", "**/.{vscode,idea,devcontainer}/**",
        "**/{.classpath,.project,.settings/*.prefs,*.iml,*.ipr,.php_cs*,.php-cs-fixer*}",
    ], "Globs of CI, test rigs and the settings of linters and editors. They are traced only when the fix changes no other code. A commit of only these, tests and documentation is not selected as a fix."),
    key("dataset.wait", Single, &["90"], "For how many days before the end of the range --dataset calls a commit too recent to judge."),
    key("issues.bug", List, &[r"(?i)(^|[^a-z])(bug|defect|regression|crash|incident|security|vulnerability)"], "Regular expressions for the issue types and labels that mean a bug."),
    key("issues.other", List, &[r"(?i)enhancement|feature|question|documentation|improvement|proposal|task|refactor|not.a.bug"], "Regular expressions for the labels of an issue that is not a bug."),
    key("issues.url", List, &[], "Where this project's issues are, besides its remotes. A link to any other place takes nothing from --issues, unless the export has that URL."),
];

/// These say how a language model is reached and how much it may do. `models.rs` reads them.
#[rustfmt::skip]
const MODEL_KEYS: &[SettingKey] = &[
    key("llm.url", Personal, &[], "The base URL of a language model's endpoint. There is no default, and without it nothing is ever sent."),
    key("llm.model", Personal, &[], "The model's name."),
    key("llm.api", Personal, &["openai"], "The endpoint's API: openai (chat completions, or Responses where the server asks for that), responses or anthropic."),
    key("llm.keyEnv", Personal, &[], "The environment variable that holds the key."),
    key("llm.cache", Personal, &[], "A folder in which replies are kept and from which they are replayed."),
    key("llm.concurrency", Personal, &["4"], "Requests under way at once."),
    key("llm.timeout", Personal, &["120"], "Seconds to wait for one reply."),
    key("llm.retries", Personal, &["3"], "Further tries after a time-out, or the status 408, 409, 429 or 5xx."),
    key("llm.maxSteps", Personal, &["10"], "Turns in one conversation."),
    key("llm.maxDiffReads", Personal, &["3"], "Whole diffs that the model may read for one fix."),
    key("llm.maxTokens", Personal, &["200000"], "Tokens for one fix, in and out together."),
    key("llm.maxReplyTokens", Personal, &["4096"], "Tokens in one reply."),
    key("llm.trusted", Personal, &["false"], "Whether a checked answer of which the model is certain has high confidence. Measure the model with git szz eval first."),
];
