//! Writes a plan as a list for git to follow. Only the clean picks are active, so that the list always runs to its end.

use super::text::{PlanEntry, PlanWriter};
use super::wording::PlanWording;
use crate::base::error::Result;
use crate::data::{BackportNeed, HexId};
use crate::render::{DisplayStyle, printable, put};
use crate::repo::Config;

/// The kinds of list that `--todo` writes. The comment on each variant is its text in `--help`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum TodoFormat {
    /// pick lines, with what is left out in comments
    Rebase,
    /// The same, but each commit names its original, as with git cherry-pick -x
    RebaseX,
    /// Only ids, for xargs git cherry-pick
    CherryPick,
}

/// Writes the picks of a plan in one of the formats of `--todo`.
pub struct TodoWriter<'a> {
    entries: &'a [PlanEntry<'a>],
    words: PlanWording<'a>,
    format: TodoFormat,
    /// Git takes a line that starts with this for a comment.
    comment: String,
}

impl<'a> TodoWriter<'a> {
    pub fn new(plan: &'a PlanWriter<'a>, format: TodoFormat, config: &Config) -> Self {
        // The two keys are one setting, and under `auto` a list's comments keep their usual sign.
        let mut settings = config.values().iter().rev();
        let setting =
            settings.find(|setting| ["core.commentchar", "core.commentstring"].contains(&setting.key.as_str()));
        let comment =
            setting.and_then(|setting| setting.text.clone()).filter(|sign| !sign.eq_ignore_ascii_case("auto"));
        let words = PlanWording { repo: plan.words.repo, look: DisplayStyle::default() };
        Self { entries: &plan.entries, words, format, comment: comment.unwrap_or("#".into()) }
    }

    pub fn list(&self) -> Result<String> {
        let mut out = String::new();
        for entry in self.entries {
            match self.format {
                TodoFormat::Rebase | TodoFormat::RebaseX => self.write_rebase_entry(entry, &mut out)?,
                TodoFormat::CherryPick if entry.backport.is_picked() => put!(out, "{}", entry.id),
                TodoFormat::CherryPick => {}
            }
        }
        Ok(out)
    }

    /// Writes a clean pick as a command, and a troublesome or doubtful one as a comment that says why.
    fn write_rebase_entry(&self, entry: &PlanEntry<'_>, out: &mut String) -> Result<()> {
        let Self { words, comment, .. } = self;
        let backport = entry.backport;
        let why = match &backport.why {
            Some(why) if backport.guess => format!(" [guess: {}]", words.sentence(why)),
            Some(why) => format!(" [{}]", words.sentence(why)),
            None => String::new(),
        };
        if backport.is_picked() {
            put!(out, "{}{why}", self.rebase_command(entry.id)?);
        } else if backport.is_left_out() {
            put!(out, "{comment} needed, but {}:", words.pick(backport));
            for &id in backport.depends_on.iter().flatten() {
                put!(out, "{comment}   {}{}", self.rebase_command(id)?, words.remarks_on(backport, id));
            }
            put!(out, "{comment}   {}{why}", self.rebase_command(entry.id)?);
        } else if backport.has_status(BackportNeed::Unsure) {
            put!(out, "{comment} unsure, as {}:", words.reason(backport));
            put!(out, "{comment}   {}{why}", self.rebase_command(entry.id)?);
        }
        Ok(())
    }

    /// Returns the line that picks a commit in `git rebase -i`, ending in its subject. `pick` refuses a merge and names
    /// no original, so those need `exec`. There the subject is a comment of the shell, which ends only with the line.
    fn rebase_command(&self, id: HexId) -> Result<String> {
        let repo = self.words.repo;
        let subject = repo.commit(id.id())?.subject_line();
        let mut options = Vec::from_iter((self.format == TodoFormat::RebaseX).then_some("-x"));
        if repo.parents(id.id())?.len() > 1 {
            options.push("-m 1");
        }
        Ok(if options.is_empty() {
            format!("pick {id} {}", printable(&subject))
        } else {
            format!("exec git cherry-pick {} {id} # {}", options.join(" "), printable(&subject))
        })
    }
}
