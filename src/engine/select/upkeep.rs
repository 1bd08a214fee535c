//! Recognises releases and updates of dependencies.
//!
//! Their messages quote changelogs that are full of fixes, CVE ids and reverts, so they must be known before anything
//! else in a message is believed.

use super::message::title_of;
use crate::data::{Fix, Path};
use crate::repo::FileDiff;
use crate::text::lines::Hunk;
use crate::text::message::pattern;

/// These robots do nothing but upkeep. Those that write code, and so can fix bugs, are not among them.
const UPKEEP_ROBOTS: [&str; 11] = [
    "dependabot",
    "renovate",
    "greenkeeper",
    "snyk-bot",
    "scala steward",
    "scala-steward",
    "depfu",
    "pyup-bot",
    "pre-commit-ci",
    "release-please",
    "semantic-release",
];

/// These files list a project's version and dependencies, and say how it is packaged.
#[rustfmt::skip]
const MANIFEST_NAMES: &[&str] = &[
    "package.json", "bower.json", "composer.json", "Cargo.toml", "go.mod", "pyproject.toml", "setup.py", "setup.cfg",
    "Pipfile", "Gemfile", "Podfile", "pom.xml", "project.xml", "ivy.xml", "build.gradle", "build.gradle.kts",
    "gradle.properties", "libs.versions.toml", "gradle-wrapper.properties", "gradlew", "gradlew.bat", "build.sbt",
    "mix.exs", "pubspec.yaml", "Package.swift", "Directory.Packages.props", "versions.tf", "VERSION",
    "build.xml", "maven.xml", "project.properties", "build.properties", "settings.gradle.kts",
];
const MANIFEST_EXTENSIONS: &[&str] =
    &["gemspec", "podspec", "rockspec", "nuspec", "csproj", "pbxproj", "zon", "gradle"];

/// A kind of commit that keeps a project going, and repairs none of its code.
#[derive(Clone, Copy)]
pub enum Upkeep {
    ByRobot,
    Release,
    /// The subject announces an update, and the diff has nothing but manifests and version numbers.
    Update,
}

impl Upkeep {
    /// Returns the upkeep that a commit's author or subject shows, with no need to read its diff.
    pub fn announced_by(fix: &Fix) -> Option<Self> {
        if is_upkeep_robot(&fix.author.name) {
            Some(Self::ByRobot)
        } else {
            // A release that is taken back is part of releasing too.
            let subject = fix.subject_line();
            let reverted = subject.strip_prefix("Revert \"").and_then(|rest| rest.strip_suffix('"'));
            only_names_a_release(reverted.unwrap_or(&subject)).then_some(Self::Release)
        }
    }

    /// Returns a phrase about the commit, which can follow "it".
    pub fn reason(self) -> &'static str {
        match self {
            Self::ByRobot => "is a robot's routine update",
            Self::Release => "is a release",
            Self::Update => "only updates versions or dependencies",
        }
    }
}

fn is_upkeep_robot(author: &str) -> bool {
    let author = author.to_lowercase();
    UPKEEP_ROBOTS.iter().any(|robot| author.contains(robot))
}

/// Tells whether a subject has nothing but a version and words such as "prepare" and "release". "1.2: fix the crash"
/// says more, and "prepare for 3.12" may be about another project's version.
fn only_names_a_release(subject: &str) -> bool {
    let mut has_version = false;
    let mut has_release_word = false;
    let mut has_other_word = false;
    // A scope may be a package's name, but a type such as `fix:` counts as a word.
    let is_typed_as_fix = subject.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("fix"));
    let title = if is_typed_as_fix { subject } else { title_of(subject) };
    let title = pattern!(r"(?i-u) and (?:add|update) (?:the )?(?:release notes|changelog)\b").replace(title, "");
    for word in title.to_lowercase().split_whitespace() {
        match word.trim_matches(|letter: char| !letter.is_alphanumeric() && letter != '#') {
            "release" | "released" | "releasing" | "version" | "bump" | "bumped" | "prepare" | "publish" | "tag" => {
                has_release_word = true;
            }
            "for" | "to" | "the" | "next" | "new" | "start" | "development" | "iteration" | "candidate" | "number"
            | "notes" => {
                has_other_word = true;
            }
            word if word.is_empty() || word.starts_with('#') => {}
            word if is_version(word) => has_version = true,
            word if pattern!(r"\Arc[0-9]*\z").is_match(word) => {}
            // Maven names a release as its tag is named: "prepare release meter-1.3".
            word if title.starts_with("prepare release ") && word.split('-').any(is_version) => has_version = true,
            _ => return false,
        }
    }
    let words = title.split_whitespace().count();
    if has_version { has_release_word || !has_other_word } else { has_release_word && words > 1 }
}

fn is_version(word: &str) -> bool {
    let number = word.strip_prefix('v').unwrap_or(word);
    number.split_once('.').is_some_and(|(major, rest)| {
        major.parse::<u32>().is_ok() && rest.starts_with(|letter: char| letter.is_ascii_digit())
    })
}

/// Tells whether a subject speaks of a new version, of this project or of another.
pub fn announces_an_update(subject: &str) -> bool {
    subject.split(|letter: char| !letter.is_ascii_alphabetic()).any(|word| {
        let word = word.to_ascii_lowercase();
        ["bump", "updat", "upgrad", "releas", "prepar", "publish"].iter().any(|stem| word.starts_with(stem))
    })
}

pub fn is_manifest(path: &Path) -> bool {
    let name = path.file_name();
    let lists_requirements = name.starts_with(b"requirements") || path.folder().ends_with(b"requirements");
    MANIFEST_NAMES.iter().any(|known| known.as_bytes() == name)
        || MANIFEST_EXTENSIONS.iter().any(|known| known.as_bytes() == path.extension())
        || (path.folder().ends_with(b"/assembly") && path.extension() == b"xml")
        || (lists_requirements && matches!(path.extension(), b"txt" | b"in"))
}

/// Tells whether the two sides of a hunk differ in nothing but version numbers.
pub fn changes_only_versions(diff: &FileDiff, hunk: &Hunk) -> bool {
    let mut pairs = hunk.before.clone().zip(hunk.after.clone());
    hunk.before.len() == hunk.after.len()
        && pairs.all(|(old, new)| without_versions(diff.before.line(old)) == without_versions(diff.after.line(new)))
}

/// Tells whether a diff does nothing but raise the project's own version, as many projects do in every fix.
pub fn only_raises_own_version(diff: &FileDiff) -> bool {
    let declaration = pattern!(r#"(?i-u)\A[ \t"@]*(?:[a-z]+\.)?_*version(?:_name)?[_"]*[ :=]"#);
    let declares_version = |line| declaration.is_match(&String::from_utf8_lossy(diff.before.line(line)));
    // In these, the same line also pins a dependency.
    let may_pin = matches!(diff.path().extension(), b"tf" | b"hcl");
    matches!(&diff.hunks[..], [hunk] if hunk.before.len() == 1 && changes_only_versions(diff, hunk))
        && !may_pin
        && diff.removed_lines().all(declares_version)
}

/// Returns a line without its version numbers. `0.5` may be a fraction, so a version has three parts, unless the line
/// says that it is one. Four parts are more often an address.
fn without_versions(line: &[u8]) -> String {
    let line = String::from_utf8_lossy(line);
    // In a condition, a version is logic.
    let is_test = ["if ", "if(", "==", "!=", "<=", ">="].iter().any(|sign| line.contains(sign));
    let is_labelled = line.to_ascii_lowercase().contains("version");
    let numbers = pattern!(r"[0-9]+(?:\.[0-9]+)+(?:[-.+]?(?:alpha|beta|rc|dev|pre|wip|SNAPSHOT|a|b)[-.]?[0-9]*)?");
    let masked = numbers.replace_all(&line, |found: &regex::Captures<'_>| {
        let has_three_parts = found[0].matches('.').count() == 2;
        if !is_test && (is_labelled || has_three_parts) { String::new() } else { found[0].to_owned() }
    });
    masked.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_says_nothing_but_its_version() {
        for subject in [
            "v1.2.3",
            "Release 1.1",
            "13.0.2 released",
            "Prepare 5.0.0-rc.3 (#2988)",
            "🔖 Release version 0.9.0",
            "chore(release): 2.0.0",
            "version bump",
            "Prepare for the release candidate 2.13.1 RC2",
            "v4.3.6 release notes",
            "Bump version and add release notes for v2.1.4",
            "Release 2.0 and update the changelog",
            "[maven-release-plugin] prepare release meter-core-1.3",
            "[maven-release-plugin] prepare for next development iteration",
        ] {
            assert!(only_names_a_release(subject), "{subject}");
        }
        for subject in
            ["1.2: fix the crash", "Release the lock", "pool: release", "Fix 3.11", "fix: version 1.2", "", "(#12)"]
        {
            assert!(!only_names_a_release(subject), "{subject}");
        }
    }

    #[test]
    fn a_fraction_an_address_and_a_condition_hold_no_version() {
        let is_same = |old: &str, new: &str| without_versions(old.as_bytes()) == without_versions(new.as_bytes());
        assert!(is_same("__version__ = '1.0.dev0'", "__version__ = '1.1'"));
        assert!(is_same("image: redis:7.0.1", "image: redis:7.2.0"));
        assert!(!is_same("rate = 0.5", "rate = 0.6"));
        assert!(!is_same("host = '10.0.0.1'", "host = '10.0.0.2'"));
        assert!(!is_same("if version < '1.2.0':", "if version < '1.3.0':"));
    }
}
