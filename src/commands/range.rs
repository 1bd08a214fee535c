//! Finds the commits of a range, as revisions, `--since`, `--until` and `--author` describe it.

use regex::Regex;

use crate::base::error::{Error, Result};
use crate::data::Id;
use crate::repo::Repo;
use crate::text::dates::{self, DateError, Moment};

pub const SINCE_RELEASE_HINT: &str =
    "for the fixes since the last release, use git szz --since \"$(git describe --tags --abbrev=0)\"";

/// A stretch of history in the words of the command line, as `git log` takes it. The default is all of HEAD's history.
#[derive(Debug, Clone, Default)]
pub struct RevisionRange {
    /// Each is a tip, `<from>..<to>` or `^<from>`.
    pub revisions: Vec<String>,
    /// A revision or a date after which the range begins.
    pub since: Option<String>,
    /// A revision or a date at which the range ends.
    pub until: Option<String>,
    /// Patterns of which a commit's author must match one, unless there are none.
    pub authors: Vec<String>,
}

/// What the text of `--since` or `--until` turned out to be.
enum RangeBound {
    Revision(Id),
    Date(Moment),
}

/// A range whose names and dates have been resolved.
#[derive(Default)]
struct ResolvedRange {
    tips: Vec<Id>,
    excluded: Vec<Id>,
    /// The bounds on a commit's date, in seconds since the epoch. Both are included.
    earliest: Option<i64>,
    latest: Option<i64>,
}

/// Tells whether an argument is a range or an exclusion. A search such as `:/a..b` names one commit, despite its dots.
pub fn is_range(revision: &str) -> bool {
    revision.starts_with('^') || (revision.contains("..") && !revision.starts_with(":/") && !revision.contains("^{/"))
}

impl RevisionRange {
    pub fn of_revisions(revisions: &[String]) -> Self {
        Self { revisions: revisions.to_vec(), ..Self::default() }
    }

    /// Returns the commits of the range. Children come before their parents, and otherwise the newest comes first.
    pub fn commits(&self, repo: &Repo) -> Result<Vec<Id>> {
        self.keep_chosen_authors(repo, self.commits_of_any_author(repo)?)
    }

    /// Returns the commits in the same order, whoever wrote them.
    pub fn commits_of_any_author(&self, repo: &Repo) -> Result<Vec<Id>> {
        let range = self.resolve(repo)?;
        let commits = repo.dag().range(&range.tips, &range.excluded)?;
        if range.earliest.is_none() && range.latest.is_none() {
            return Ok(commits);
        }
        let dates = range.earliest.unwrap_or(i64::MIN)..=range.latest.unwrap_or(i64::MAX);
        let mut kept = Vec::new();
        // Every commit's date is looked at: one that runs backwards must not end the walk, as it does in git.
        for id in commits {
            if repo.commit(id)?.committer.seconds().is_none_or(|date| dates.contains(&date)) {
                kept.push(id);
            }
        }
        Ok(kept)
    }

    /// Keeps the commits whose `Name <email>`, after the mailmap, matches any pattern of `--author`.
    pub fn keep_chosen_authors(&self, repo: &Repo, commits: Vec<Id>) -> Result<Vec<Id>> {
        if self.authors.is_empty() {
            return Ok(commits);
        }
        let patterns = self.authors.iter().map(|pattern| author_pattern(pattern)).collect::<Result<Vec<_>>>()?;
        let uses_mailmap = repo.config.boolean("log.mailmap")?.unwrap_or(true);
        let mut kept = Vec::new();
        for id in commits {
            let written = &repo.commit(id)?.author;
            let author = if uses_mailmap { repo.mailmapped(written) } else { written.clone() };
            let line = format!("{} <{}>", author.name, author.email);
            if patterns.iter().any(|pattern| pattern.is_match(&line)) {
                kept.push(id);
            }
        }
        Ok(kept)
    }

    /// Returns the commits after which the range begins.
    pub fn starts(&self, repo: &Repo) -> Result<Vec<Id>> {
        let mut starts = Vec::new();
        for range in self.revisions.iter().filter(|revision| is_range(revision)) {
            if let Some(from) = range.split_once("..").map(|(from, _)| from).or(range.strip_prefix('^')) {
                starts.push(resolve_end(repo, from)?);
            }
        }
        starts.extend(self.since.as_deref().and_then(|since| repo.resolve(since).ok()));
        Ok(starts)
    }

    fn resolve(&self, repo: &Repo) -> Result<ResolvedRange> {
        let mut range = ResolvedRange::default();
        for revision in &self.revisions {
            range.add_revision(repo, revision)?;
        }
        if let Some(since) = &self.since {
            match resolve_bound(repo, "--since", since)? {
                RangeBound::Revision(id) => range.excluded.push(id),
                RangeBound::Date(moment) => range.earliest = Some(moment.start),
            }
        }
        if let Some(until) = &self.until {
            match resolve_bound(repo, "--until", until)? {
                RangeBound::Revision(_) if !range.tips.is_empty() => {
                    return Err(Error::usage("--until names a revision, so no other tip can be given"));
                }
                RangeBound::Revision(id) => range.tips.push(id),
                RangeBound::Date(moment) => range.latest = Some(moment.end()),
            }
        }
        if range.tips.is_empty() {
            range.tips.push(repo.resolve("HEAD")?);
        }
        Ok(range)
    }
}

impl ResolvedRange {
    fn add_revision(&mut self, repo: &Repo, revision: &str) -> Result<()> {
        if !is_range(revision) {
            self.tips.push(repo.resolve(revision)?);
        } else if let Some((_, ends)) = revision.split_once("/compare/").filter(|_| revision.contains("://")) {
            return Err(Error::new(format!("'{revision}' is the address of a comparison"))
                .hint(format!("for the fixes in it, use 'git szz {}'", ends.replace("...", ".."))));
        } else if revision.contains("...") {
            return Err(Error::new(format!("'{revision}' is a symmetric range, which has two histories"))
                .hint("use <from>..<to> for each side"));
        } else if let Some((from, to)) = revision.split_once("..") {
            self.excluded.push(resolve_end(repo, from)?);
            self.tips.push(resolve_end(repo, to)?);
        } else if let Some(name) = revision.strip_prefix('^') {
            self.excluded.push(repo.resolve(name)?);
        }
        Ok(())
    }
}

/// Resolves one end of `<from>..<to>`. As in git, an end that is left out is HEAD.
fn resolve_end(repo: &Repo, name: &str) -> Result<Id> {
    repo.resolve(if name.is_empty() { "HEAD" } else { name })
}

/// Reads the text as a revision, or else as a date. Git takes any text for a date, so that a mistyped tag silently
/// selects nothing. We refuse such a text.
fn resolve_bound(repo: &Repo, option: &str, text: &str) -> Result<RangeBound> {
    let not_a_revision = match repo.resolve(text) {
        Ok(id) => return Ok(RangeBound::Revision(id)),
        Err(error) => error,
    };
    let hint = match dates::read_argument(text) {
        Ok(moment) => return Ok(RangeBound::Date(moment)),
        Err(cause @ DateError::Ambiguous) => cause.to_string(),
        Err(_) => "give a tag, branch or commit, or a date such as 2024-02-01 or '3 weeks ago'".to_owned(),
    };
    let message = format!("{option}: '{text}' is neither a revision nor a clear date");
    let error = Error { message, ..not_a_revision }.hint(hint);
    Err(if option == "--since" { error.hint(SINCE_RELEASE_HINT) } else { error })
}

fn author_pattern(pattern: &str) -> Result<Regex> {
    Regex::new(&basic_to_extended(pattern))
        .map_err(|_| Error::usage(format!("--author: '{pattern}' is not a regular expression")))
}

/// Rewrites one of git's patterns, which are POSIX basic ones, in the usual extended syntax.
fn basic_to_extended(pattern: &str) -> String {
    // In a basic pattern these are plain until a backslash makes them special, and in an extended one it is the reverse.
    const REVERSED: &str = "+?|(){}";
    let mut extended = String::new();
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        let escaped = if character == '\\' { characters.next() } else { None };
        let is_leading_star = character == '*' && extended.is_empty();
        match escaped {
            Some(escaped) if REVERSED.contains(escaped) => extended.push(escaped),
            Some(escaped) => extended.extend(['\\', escaped]),
            None if REVERSED.contains(character) || is_leading_star => extended.extend(['\\', character]),
            None => extended.push(character),
        }
    }
    extended
}
