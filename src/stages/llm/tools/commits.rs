//! Tools about single commits.

use super::paging::folded;
use super::{Arguments, Filter, Toolbox, paged, short};
use crate::base::error::Result;
use crate::data::{Candidate, EvidenceKind, Id};
use crate::render::put;

const CANDIDATES: usize = 15;
/// So much of a message comes on top of a page, so that it does not push the diff off.
const MESSAGE_ROOM: usize = 6000;

pub fn list_candidates(tools: &Toolbox, _: &Arguments<'_>) -> Result<String> {
    tools.candidates(CANDIDATES)
}

pub fn show(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let name = arguments.given("commit").trim();
    let filter =
        Filter { path: arguments.text("path"), text: arguments.text("text"), function: arguments.text("function") };
    let (message, diff) = if tools.is_the_fix(name) {
        (folded(&tools.fix.message), tools.fix_diff(&filter, tools.room)?)
    } else {
        let id = tools.ancestor(name)?;
        (tools.described(id)?, tools.commit_diff(id, &filter)?)
    };
    let skip = arguments.skip();
    let unread: usize = message.lines().skip(skip).map(|line| line.len() + 1).sum();
    Ok(paged(&format!("{message}\n\n{diff}"), skip, tools.room + unread.min(MESSAGE_ROOM)))
}

pub fn is_ancestor(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let (commit, later) = (tools.ancestor(arguments.given("commit"))?, arguments.given("of").trim());
    if tools.is_the_fix(later) {
        return Ok(format!("Yes: {} is an ancestor of the fix.", short(commit)));
    }
    let later = tools.ancestor(later)?;
    let (one, other) = (short(commit), short(later));
    Ok(if commit == later {
        "They are the same commit.".into()
    } else if tools.repo().reaches(&[later], commit)? {
        format!("Yes: {one} is an ancestor of {other}.")
    } else if tools.repo().reaches(&[commit], later)? {
        format!("No: {other} is an ancestor of {one}.")
    } else {
        format!("No: {one} and {other} are on branches that were merged later.")
    })
}

impl Toolbox {
    pub fn candidates(&self, count: usize) -> Result<String> {
        let mut out = String::new();
        for candidate in self.analysis.candidates.iter().take(count) {
            out += &self.candidate(candidate)?;
        }
        for skipped in self.analysis.skipped.iter().take(3) {
            put!(out, "skipped ({}): {}", skipped.reason.name(), self.heading(skipped.commit.id)?);
        }
        Ok(out)
    }

    /// Its heading, its odds and its best evidence.
    pub fn candidate(&self, candidate: &Candidate) -> Result<String> {
        let odds = candidate.percent().unwrap_or_else(|| candidate.source.name().into());
        let mut out = format!("{} [{odds}]\n", self.heading(candidate.local_id())?);
        let telling =
            candidate.evidence.iter().filter(|one| self.hidden.is_none() || one.kind != EvidenceKind::Citation);
        telling.take(2).for_each(|evidence| put!(out, "  {}", evidence.text));
        Ok(out)
    }

    /// Its heading and the rest of its message, less the credits.
    pub(super) fn described(&self, id: Id) -> Result<String> {
        let commit = self.repo().commit(id)?;
        let (heading, message) = (self.heading(id)?, self.message(&commit.message));
        let body = match message.split_once("\n\n") {
            // Old messages are often one long paragraph, of which the heading holds only the start.
            _ if heading.ends_with('…') => &message,
            Some((_, body)) => body.trim(),
            None => "",
        };
        let credits = crate::text::message::pattern!(r"(?m-u)^[A-Z][A-Za-z-]*-[bB]y: (?u:.*)\n?");
        Ok(folded(&format!("{heading}\n{}", credits.replace_all(body, ""))))
    }

    /// A changelog entry or a comment in the fix can name the culprit too.
    pub fn redacted(&self, text: String) -> String {
        let Some(hidden) = &self.hidden else { return text };
        let without_subjects = hidden
            .iter()
            .filter(|(_, subject)| subject.contains(' '))
            .fold(text, |text, (_, subject)| text.replace(subject, "[hidden]"));
        let hash = crate::text::message::pattern!(r"(?-u:\b)[0-9a-fA-F]{7,64}(?-u:\b)");
        let conceal = |found: &regex::Captures<'_>| {
            let names_one = hidden.iter().any(|(id, _)| id.to_string().starts_with(&found[0].to_ascii_lowercase()));
            if names_one { "[hidden]".to_owned() } else { found[0].to_owned() }
        };
        hash.replace_all(&without_subjects, conceal).into_owned()
    }
}
