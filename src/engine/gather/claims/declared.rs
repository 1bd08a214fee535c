//! What the fix's message says of its cause, held against the history.

use super::{SEARCHED_COMMITS, in_own_history, requests};
use crate::base::error::Result;
use crate::data::Id;
use crate::engine::gather::case::Case;
use crate::text::message::{Claims, Quotation, blamed_requests, is_same_subject, quotes_subject};

const MOST_MENTIONS: usize = 5;
const MOST_REQUESTS: usize = 3;
/// Commits of one subject that are weighed against each other.
const MOST_NAMESAKES: usize = 5;

/// One statement of a cause. Where it leaves several commits, the code chooses among them.
pub struct Declaration {
    pub commits: Vec<Id>,
    pub form: Form,
}

pub enum Form {
    Hash,
    /// The hash is of no ancestor, or of one with another subject than the message quotes.
    Subject {
        hashed: Option<Id>,
    },
    PullRequest(u32),
}

#[derive(Default)]
pub struct Declarations(pub Vec<Declaration>);

impl Declarations {
    pub fn ids(&self) -> impl Iterator<Item = Id> + '_ {
        self.0.iter().flat_map(|declaration| declaration.commits.iter().copied())
    }

    pub fn contains(&self, id: &Id) -> bool {
        self.ids().any(|declared| declared == *id)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The ancestors that the fix's message points to.
#[derive(Default)]
pub struct Pointers {
    pub declared: Declarations,
    pub mentioned: Vec<Id>,
    /// Of both kinds.
    pub distances: Vec<(Id, u32)>,
    pub warnings: Vec<String>,
}

pub fn pointers(case: &Case<'_>) -> Result<Pointers> {
    let mut pointers = Pointers::default();
    if !case.options.declared {
        return Ok(pointers);
    }
    let claims = Claims::parse(case.whole_message);
    for digits in &claims.culprits {
        let declaration = by_hash(case, digits, claims.quotation(digits), &mut pointers.warnings)?;
        pointers
            .declared
            .0
            .extend(declaration.filter(|new| !new.commits.iter().any(|id| pointers.declared.contains(id))));
    }
    // Beside a hash, a number most likely says the same less exactly.
    let numbers = if pointers.declared.is_empty() { blamed_requests(case.whole_message) } else { Vec::new() };
    for number in numbers.into_iter().take(MOST_REQUESTS) {
        match requests::commits_of(case, number)? {
            commits if commits.is_empty() => pointers.warnings.push(format!(
                "the message blames #{number}, but no commit in the fix's history is known to come from it"
            )),
            commits => pointers.declared.0.push(Declaration { commits, form: Form::PullRequest(number) }),
        }
    }
    for digits in claims.mentions.iter().take(MOST_MENTIONS) {
        let id = in_own_history(case, digits)?;
        pointers.mentioned.extend(id.filter(|id| !pointers.declared.contains(id) && !pointers.mentioned.contains(id)));
    }
    for id in pointers.declared.ids().chain(pointers.mentioned.iter().copied()) {
        pointers.distances.push((id, case.repo.distance(&[case.parent], id)?.unwrap_or_default()));
    }
    Ok(pointers)
}

fn by_hash(
    case: &Case<'_>,
    digits: &str,
    quotation: Option<Quotation>,
    warnings: &mut Vec<String>,
) -> Result<Option<Declaration>> {
    let hashed = in_own_history(case, digits)?;
    let mut agrees = quotation.is_none();
    // A cherry-pick may have been given a new subject.
    for id in hashed.into_iter().chain(hashed.and_then(|_| case.repo.commit_named(digits))) {
        let subject = case.repo.commit(id)?.subject();
        agrees |= quotation.as_ref().is_some_and(|quotation| quotes_subject(&quotation.text, &subject));
    }
    let titled = match &quotation {
        Some(quotation) if !agrees => titled(case, &quotation.text)?,
        _ => Vec::new(),
    };
    if let Some(first) = titled.first() {
        let first = first.to_hex_with_len(12);
        warnings.push(match hashed {
            Some(_) => format!("the message blames {digits}, but the subject that it quotes is that of {first}"),
            None => format!(
                "the message blames {digits}, which is not in the fix's history; {first} has the subject that it quotes"
            ),
        });
        return Ok(Some(Declaration {
            commits: titled.into_iter().chain(hashed).collect(),
            form: Form::Subject { hashed },
        }));
    }
    if hashed.is_none() && digits.contains(|c: char| c.is_ascii_alphabetic()) {
        warnings.push(format!("the message blames {digits}, which is not in the fix's history"));
    } else if hashed.is_some() && !agrees && quotation.is_some_and(|quotation| quotation.has_marks) {
        warnings.push(format!("the message blames {digits}, but the subject that it quotes is not that commit's"));
    }
    Ok(hashed.map(|id| Declaration { commits: vec![id], form: Form::Hash }))
}

/// The nearest ancestors with that subject, or else with one of which it is the start.
fn titled(case: &Case<'_>, quoted: &str) -> Result<Vec<Id>> {
    let (mut same, mut longer) = (Vec::new(), Vec::new());
    let start = quoted.trim_end_matches(['.', '…', ' ']);
    for step in case.repo.ancestors(&[case.parent]).take(SEARCHED_COMMITS) {
        let (id, _) = step?;
        let subject = case.repo.commit(id)?.subject();
        if is_same_subject(quoted, &subject) {
            same.push(id);
        } else if subject.starts_with(start) && quotes_subject(quoted, &subject) {
            longer.push(id);
        }
    }
    let mut found = if same.is_empty() { longer } else { same };
    found.truncate(MOST_NAMESAKES);
    Ok(found)
}
