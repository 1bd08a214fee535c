//! Holds what the fix's message says of its cause against the history.

use super::declarations::{Declaration, Declarations, DeclaredBy};
use super::own_history::{blamed_in_own_history, in_own_history};
use super::requests::commits_of_request;
use crate::base::error::Result;
use crate::data::Id;
use crate::engine::gather::fix::PreparedFix;
use crate::text::message::{NamedCommits, QuotedSubject, blamed_requests, is_same_subject, quotes_subject};

/// Each mentioned commit can cost a search of the history, so only this many are looked up.
const MAX_MENTIONS: usize = 5;
/// The same goes for the pull requests that a message blames.
const MAX_REQUESTS: usize = 3;
/// At most this many commits with one subject are weighed against each other.
const MAX_NAMESAKES: usize = 5;

/// The ancestors that the fix's message names.
#[derive(Default)]
pub struct NamedAncestors {
    /// Those that it blames.
    pub declared: Declarations,
    /// Those that it names without blame.
    pub mentioned: Vec<Id>,
    /// How many commits each of both kinds lies before the fix's parent.
    pub distances: Vec<(Id, u32)>,
    /// These say where the message and the history disagree.
    pub warnings: Vec<String>,
}

/// Returns the ancestors that the fix's message names, or none when the options say to ignore the message.
pub fn named_ancestors(fix: &PreparedFix<'_>) -> Result<NamedAncestors> {
    let mut named = NamedAncestors::default();
    if !fix.options.declared {
        return Ok(named);
    }
    let claims = NamedCommits::parse(fix.whole_message);
    for digits in &claims.culprits {
        if let Some(declaration) = declared_by_hash(fix, digits, claims.quotation(digits), &mut named.warnings)?
            && !declaration.commits.iter().any(|id| named.declared.contains(id))
        {
            named.declared.push(declaration);
        }
    }
    // Beside a hash, a number most likely says the same less exactly.
    if named.declared.is_empty() {
        named.declared = declared_by_request(fix, &mut named.warnings)?;
    }
    for digits in claims.mentions.iter().take(MAX_MENTIONS) {
        if let Some(id) = in_own_history(fix, digits)?
            && !named.declared.contains(&id)
            && !named.mentioned.contains(&id)
        {
            named.mentioned.push(id);
        }
    }
    for id in named.declared.ids().chain(named.mentioned.iter().copied()) {
        named.distances.push((id, fix.repo.dag().distance(&[fix.parent], id)?.unwrap_or_default()));
    }
    Ok(named)
}

fn declared_by_request(fix: &PreparedFix<'_>, warnings: &mut Vec<String>) -> Result<Declarations> {
    let mut declarations = Declarations::default();
    for number in blamed_requests(fix.whole_message).into_iter().take(MAX_REQUESTS) {
        let commits = commits_of_request(fix, number)?;
        if commits.is_empty() {
            warnings.push(format!(
                "the message blames #{number}, but no commit in the fix's history is known to come from it"
            ));
        } else {
            declarations.push(Declaration { commits, form: DeclaredBy::PullRequest(number) });
        }
    }
    Ok(declarations)
}

/// Returns the ancestors that a blamed hash, and the subject quoted after it, may stand for.
fn declared_by_hash(
    fix: &PreparedFix<'_>,
    digits: &str,
    quotation: Option<QuotedSubject>,
    warnings: &mut Vec<String>,
) -> Result<Option<Declaration>> {
    let hashed = blamed_in_own_history(fix, digits)?;
    if let Some(quotation) = quotation
        && quotes_another_commit(fix, &quotation, digits, hashed)?
    {
        let mut commits = ancestors_with_subject(fix, &quotation.text)?;
        if let Some(&nearest) = commits.first() {
            warnings.push(warn_of_other_subject(digits, hashed, nearest));
            commits.extend(hashed);
            return Ok(Some(Declaration { commits, form: DeclaredBy::Subject { hashed } }));
        }
        if hashed.is_some() && quotation.has_marks {
            warnings.push(format!("the message blames {digits}, but the subject that it quotes is not that commit's"));
        }
    }
    // Digits alone may be some other number.
    if hashed.is_none() && digits.contains(|c: char| c.is_ascii_alphabetic()) {
        warnings.push(format!("the message blames {digits}, which is not in the fix's history"));
    }
    Ok(hashed.map(|id| Declaration { commits: vec![id], form: DeclaredBy::Hash }))
}

/// Tells whether the quotation may lead to another commit than the hash does. It doesn't if it is the subject of the
/// named commit: an ancestor with that subject which is no copy only looks like it. Nor does it if it is the subject of
/// `hashed`, the copy on this branch, which may have been given a new one.
fn quotes_another_commit(
    fix: &PreparedFix<'_>,
    quotation: &QuotedSubject,
    digits: &str,
    hashed: Option<Id>,
) -> Result<bool> {
    // The subject of a commit that the clone lacks is unknown, so a pick that names its hash is believed.
    let Some(named) = fix.repo.commit_named(digits) else { return Ok(hashed.is_none()) };
    for id in std::iter::once(named).chain(hashed) {
        if quotes_subject(&quotation.text, &fix.repo.commit(id)?.subject_line()) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn warn_of_other_subject(digits: &str, hashed: Option<Id>, with_subject: Id) -> String {
    let short = with_subject.to_hex_with_len(12);
    match hashed {
        Some(_) => format!("the message blames {digits}, but the subject that it quotes is that of {short}"),
        None => format!(
            "the message blames {digits}, which is not in the fix's history; {short} has the subject that it quotes"
        ),
    }
}

/// Returns the nearest ancestors with the quoted subject, or else those with a subject of which it is the start.
fn ancestors_with_subject(fix: &PreparedFix<'_>, quoted: &str) -> Result<Vec<Id>> {
    let mut with_same = Vec::new();
    let mut with_longer = Vec::new();
    let start = quoted.trim_end_matches(['.', '…', ' ']);
    for commit in fix.repo.recent_ancestors(&[fix.parent]) {
        let commit = commit?;
        let subject = commit.subject_line();
        if is_same_subject(quoted, &subject) {
            with_same.push(commit.id);
        } else if subject.starts_with(start) && quotes_subject(quoted, &subject) {
            with_longer.push(commit.id);
        }
    }
    let mut ancestors = if with_same.is_empty() { with_longer } else { with_same };
    ancestors.truncate(MAX_NAMESAKES);
    Ok(ancestors)
}
