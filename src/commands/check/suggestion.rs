//! Chooses the commit that a trailer should name. The author knows more than we do, so what the message says comes first,
//! and the code's answer is offered only where the message leaves room for it.

use super::quotation::is_quoted_from;
use crate::data::{Analysis, Candidate, Confidence, Fix, Id, SuggestedCulprit, SuggestionSource};
use crate::repo::Copies;
use crate::session::Session;
use crate::text::message::{NamedCommits, blamed_requests, followed_up_hashes, own_pull_requests};

/// Git takes no shorter word for a hash.
const SHORTEST_ABBREVIATION: usize = 4;

/// Weighs what one fix's message says about its culprit against what its code points to.
pub struct CulpritSuggester<'a> {
    pub session: &'a Session,
    pub fix: &'a Fix,
    /// The message without its trailers.
    pub prose: String,
    /// What the code points to. It is `None` for a merge or a revert, which are not traced.
    pub analysis: Option<Analysis>,
}

impl CulpritSuggester<'_> {
    /// Returns the commit for a trailer that is missing or names no ancestor. `quoted` is the subject that it quotes.
    pub fn suggest(&self, quoted: Option<&str>) -> Option<SuggestedCulprit> {
        let blamed = NamedCommits::parse(&self.prose).culprits;
        let suggestion = if blamed.is_empty() {
            from_code(self.best_answer().filter(|best| self.prose_allows(best))?)
        } else {
            self.ancestors_named_by(&blamed).first().copied().map(SuggestedCulprit::from_message)?
        };
        let commit = self.session.repo().commit(suggestion.id).ok()?;
        quoted.is_none_or(|quoted| is_quoted_from(quoted, &commit)).then_some(suggestion)
    }

    /// Returns the ancestor that the first hash anywhere in a malformed trailer stands for.
    pub fn meant_by(&self, line: &str) -> Option<SuggestedCulprit> {
        let words = line.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| word.len() >= SHORTEST_ABBREVIATION);
        self.ancestors_named_by(&words.collect::<Vec<_>>()).first().copied().map(SuggestedCulprit::from_message)
    }

    /// Returns whichever of these commits the code points to.
    pub fn choose_between(&self, commits: &[Id]) -> Option<SuggestedCulprit> {
        self.best_answer().filter(|best| is_among(best, commits)).map(from_code)
    }

    /// Tells whether the message also speaks of one of these commits outside its trailers.
    pub fn prose_names_any(&self, commits: &[Id]) -> bool {
        let named = NamedCommits::parse(&self.prose);
        self.ancestors_named_by(&[named.culprits, named.mentions].concat()).iter().any(|id| commits.contains(id))
    }

    fn best_answer(&self) -> Option<&Candidate> {
        self.analysis.as_ref()?.answers().next().filter(|best| best.confidence() > Confidence::Low)
    }

    /// Tells whether an answer fits a message that blames no hash outright. A message that speaks of earlier commits,
    /// as in "since abc1234", or that blames a pull request, most likely means one of those.
    fn prose_allows(&self, answer: &Candidate) -> bool {
        let mentioned = self.ancestors_named_by(&NamedCommits::parse(&self.prose).mentions);
        let speaks_of_commits = !mentioned.is_empty() || !followed_up_hashes(&self.prose).is_empty();
        let requests = blamed_requests(&self.prose);
        let is_of_blamed_request =
            own_pull_requests(&answer.commit.message).iter().any(|own| requests.contains(&own.request.number));
        is_among(answer, &mentioned) || is_of_blamed_request || (!speaks_of_commits && requests.is_empty())
    }

    /// Returns the ancestors of the fix that the hashes stand for. An unreadable history only costs a suggestion.
    fn ancestors_named_by(&self, hashes: &[&str]) -> Vec<Id> {
        let repo = self.session.repo();
        let on_branch = |id| Copies::on_branch(repo, &self.session.options.roles, id, &self.fix.parents).ok()?;
        hashes.iter().filter_map(|digits| repo.commit_named(digits)).filter_map(on_branch).collect()
    }
}

pub fn from_code(answer: &Candidate) -> SuggestedCulprit {
    let source = SuggestionSource::Code { confidence: answer.confidence(), probability: answer.probability() };
    SuggestedCulprit { id: answer.local_id(), source }
}

/// Tells whether the answer, or its copy on this branch, is one of the commits.
pub fn is_among(answer: &Candidate, commits: &[Id]) -> bool {
    commits.contains(&answer.local_id()) || commits.contains(&answer.commit.id)
}
