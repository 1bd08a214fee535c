//! Affected releases in the text report.

use super::field;
use crate::data::{BugOrigin, Id, Releases, UnsureReason};
use crate::render::{Look, counted, printable};
use crate::repo::Repo;

/// Without `--explain`, longer lists are cut.
const LISTED: usize = 8;

/// `v1.0 to v1.4`
fn ranges(releases: &Releases) -> Vec<String> {
    let range = |run: &Vec<String>| {
        if run.len() == 1 { run[0].clone() } else { format!("{} to {}", run[0], run[run.len() - 1]) }
    };
    releases.affected.iter().map(range).collect()
}

fn listed(mut names: Vec<String>, whole: bool) -> String {
    if !whole && names.len() > LISTED + 1 {
        // The newest matter most to someone who must ship a fix.
        let dropped = names.drain(2..names.len() - (LISTED - 2)).count();
        names.insert(2, format!("({dropped} more)"));
    }
    printable(&names.join(", ")).into_owned()
}

/// `v1.0 to v1.4 (5 tags)`
pub fn affected(releases: &Releases, whole: bool) -> String {
    match releases.unsure.iter().filter(|unsure| unsure.is_tag).count() {
        0 => surely_affected(releases, whole),
        open => format!("{}; unsure of {}", surely_affected(releases, whole), counted(open, "tag", "tags")),
    }
}

fn surely_affected(releases: &Releases, whole: bool) -> String {
    let count: usize = releases.affected.iter().map(Vec::len).sum();
    let tags = match count {
        0 => "no release".to_owned(),
        1 => listed(ranges(releases), whole),
        _ => format!("{} ({})", listed(ranges(releases), whole), counted(count, "tag", "tags")),
    };
    match releases.origin {
        BugOrigin::Commit => tags,
        BugOrigin::FirstCommit => format!("{tags}, and any from before the first commit"),
        BugOrigin::ShallowBoundary => format!("{tags}, and perhaps older ones beyond this shallow clone"),
        BugOrigin::Unknown => "unknown, since no culprit was found".into(),
    }
}

/// For each reason, the refs that it leaves open.
pub fn unsure(releases: &Releases, whole: bool, show: impl Fn(Id) -> String) -> Vec<String> {
    let mut reasons: Vec<(UnsureReason, Vec<String>)> = Vec::new();
    for unsure in &releases.unsure {
        match reasons.iter_mut().find(|(why, _)| *why == unsure.why) {
            Some((_, names)) => names.push(unsure.name.clone()),
            None => reasons.push((unsure.why, vec![unsure.name.clone()])),
        }
    }
    reasons.into_iter().map(|(why, names)| format!("{}: {}", listed(names, whole), why.reason(&show))).collect()
}

pub fn in_full(repo: &Repo, look: &Look, releases: &Releases, whole: bool, out: &mut String) {
    field(out, "Affected", [surely_affected(releases, whole)]);
    field(
        out,
        "Fixed in",
        [if releases.fixed.is_empty() { "no release yet".into() } else { listed(releases.fixed.clone(), whole) }],
    );
    field(
        out,
        "Needs fix",
        (!releases.unfixed_branches.is_empty()).then(|| listed(releases.unfixed_branches.clone(), whole)),
    );
    field(out, "Unsure", unsure(releases, whole, |id| look.id(repo, id)));
    let mut echoes: Vec<_> = releases.copies_and_reverts.iter().collect();
    echoes.sort_by_key(|echo| (echo.of_fix, echo.found_on.as_ref().map(|name| (name.len(), name))));
    let describe = |echo: &&crate::data::CopyOrRevert| {
        let what = format!(
            "{} of the {}",
            if echo.reverts { "revert" } else { "copy" },
            if echo.of_fix { "fix" } else { "culprit" }
        );
        let place = echo.found_on.as_ref().map(|name| format!(" on {}", printable(name))).unwrap_or_default();
        format!(
            "{} {what}{place} {}",
            look.id(repo, echo.id),
            look.palette.note.style(format!("({})", echo.matched_by.name()))
        )
    };
    field(out, "Copies", echoes.iter().map(describe));
}
