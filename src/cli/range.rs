//! Revision ranges, `--since`, `--until` and `--author`.

use regex::Regex;

use crate::base::error::{Error, Result};
use crate::data::Id;
use crate::repo::Repo;
use crate::text::dates::{self, Moment};

enum Bound {
    Revision(Id),
    Date(Moment),
}

pub fn is_range(revision: &str) -> bool {
    revision.starts_with('^') || (revision.contains("..") && !revision.starts_with(":/") && !revision.contains("^{/"))
}

/// The commits in the range: children before parents, and otherwise newest first.
pub fn commits(repo: &Repo, revisions: &[String], since: Option<&str>, until: Option<&str>) -> Result<Vec<Id>> {
    let (mut tips, mut excluded) = (Vec::new(), Vec::new());
    let end = |name: &str| repo.resolve(if name.is_empty() { "HEAD" } else { name });
    for revision in revisions {
        if revision.contains("...") && is_range(revision) {
            return Err(Error::new(format!("'{revision}' is a symmetric range, which has two histories"))
                .hint("use <from>..<to> for each side"));
        }
        match (revision.split_once("..").filter(|_| is_range(revision)), revision.strip_prefix('^')) {
            (Some((from, to)), _) => {
                excluded.push(end(from)?);
                tips.push(end(to)?);
            }
            (None, Some(name)) => excluded.push(repo.resolve(name)?),
            (None, None) => tips.push(repo.resolve(revision)?),
        }
    }
    let (mut earliest, mut latest) = (None, None);
    match since.map(|text| bound(repo, "--since", text)).transpose()? {
        Some(Bound::Revision(id)) => excluded.push(id),
        Some(Bound::Date(moment)) => earliest = Some(moment.start),
        None => {}
    }
    match until.map(|text| bound(repo, "--until", text)).transpose()? {
        Some(Bound::Revision(_)) if !tips.is_empty() => {
            return Err(Error::usage("--until names a revision, so no other tip can be given"));
        }
        Some(Bound::Revision(id)) => tips.push(id),
        Some(Bound::Date(moment)) => latest = Some(moment.end()),
        None => {}
    }
    if tips.is_empty() {
        tips.push(repo.resolve("HEAD")?);
    }
    let mut commits = Vec::new();
    // Every commit's date is looked at: one that runs backwards must not end the walk, as it does in git.
    for id in repo.range(&tips, &excluded)? {
        let date = if earliest.or(latest).is_some() { repo.commit(id)?.committer.seconds() } else { None };
        if date.is_none_or(|date| (earliest.unwrap_or(i64::MIN)..=latest.unwrap_or(i64::MAX)).contains(&date)) {
            commits.push(id);
        }
    }
    Ok(commits)
}

/// The commits after which a range begins.
pub fn starts(repo: &Repo, revisions: &[String], since: Option<&str>) -> Result<Vec<Id>> {
    let ranges = revisions.iter().filter(|revision| is_range(revision));
    let names = ranges.filter_map(|range| range.split_once("..").map(|(from, _)| from).or(range.strip_prefix('^')));
    let mut starts =
        names.map(|name| repo.resolve(if name.is_empty() { "HEAD" } else { name })).collect::<Result<Vec<_>>>()?;
    starts.extend(since.and_then(|since| repo.resolve(since).ok()));
    Ok(starts)
}

/// The commits whose `Name <email>`, after the mailmap, matches any of the patterns. No pattern keeps all.
pub fn by_authors(repo: &Repo, commits: Vec<Id>, patterns: &[String]) -> Result<Vec<Id>> {
    if patterns.is_empty() {
        return Ok(commits);
    }
    let compile = |pattern: &String| {
        Regex::new(&from_basic(pattern))
            .map_err(|_| Error::usage(format!("--author: '{pattern}' is not a regular expression")))
    };
    let patterns = patterns.iter().map(compile).collect::<Result<Vec<_>>>()?;
    let maps = repo.config.boolean("log.mailmap")?.unwrap_or(true);
    let mut kept = Vec::new();
    for id in commits {
        let written = &repo.commit(id)?.author;
        let author = if maps { repo.mailmapped(written) } else { written.clone() };
        let line = format!("{} <{}>", author.name, author.email);
        kept.extend(patterns.iter().any(|pattern| pattern.is_match(&line)).then_some(id));
    }
    Ok(kept)
}

/// Git's patterns are POSIX basic ones, where `+` and `(` are plain until a backslash makes them special.
fn from_basic(pattern: &str) -> String {
    let (mut extended, mut rest) = (String::new(), pattern.chars());
    let flips = |c: char| "+?|(){}".contains(c);
    while let Some(c) = rest.next() {
        match (c, if c == '\\' { rest.next() } else { None }) {
            (_, Some(escaped)) if flips(escaped) => extended.push(escaped),
            (_, Some(escaped)) => extended.extend([c, escaped]),
            _ if flips(c) || (c == '*' && extended.is_empty()) => extended.extend(['\\', c]),
            _ => extended.push(c),
        }
    }
    extended
}

/// Git reads any text as a date, so a mistyped tag silently selects nothing. We refuse it.
fn bound(repo: &Repo, option: &str, text: &str) -> Result<Bound> {
    repo.resolve(text).map(Bound::Revision).or_else(|not_a_revision| {
        dates::parse_typed(text).map(Bound::Date).map_err(|cause| {
            let error = Error {
                message: format!("{option}: '{text}' is neither a revision nor a clear date"),
                ..not_a_revision
            };
            if cause.contains("either way") {
                error.hint(cause)
            } else {
                error.hint("give a tag, branch or commit, or a date such as 2024-02-01 or '3 weeks ago'")
            }
        })
    })
}
