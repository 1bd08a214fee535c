//! Finds the commit that a pull request's number or a forge's address stands for, from the clone alone.

use std::sync::Arc;

use gix::bstr::ByteSlice;

use super::repository::Repo;
use crate::base::error::{Error, Result};
use crate::data::{Commit, Forge, Id, PullRequest};
use crate::text::message::{ForgeName, RequestRelation, TrackerProject, own_pull_requests};

/// An error lists at most this many commits for the user to choose from.
const MAX_LISTED: usize = 8;

impl Repo {
    pub(super) fn resolve_forge_name(&self, name: ForgeName<'_>) -> Result<Id> {
        match name {
            ForgeName::Commit(digits) => self.commit_named(&digits.to_ascii_lowercase()).ok_or_else(|| {
                Error::new(format!("{digits} is not the hash of one commit in this clone"))
                    .hint("'git fetch' may bring it")
            }),
            ForgeName::Request { request, project } => {
                self.refuse_other_project(request, project.as_ref())?;
                self.commit_of_request(request)
            }
        }
    }

    /// Each project has numbers of its own, and so has each of its forks.
    fn refuse_other_project(&self, request: PullRequest, project: Option<&TrackerProject>) -> Result<()> {
        let Some(project) = project else { return Ok(()) };
        if self.projects().is_empty() || self.projects().iter().any(|own| own.is_same_as(project)) {
            return Ok(());
        }
        let mark = if request.forge == Forge::GitLab { '!' } else { '#' };
        Err(Error::new(format!("{request} belongs to {}, which is not a remote of this clone", project.path))
            .hint(format!("if this clone has that project's history, write '{mark}{}'", request.number)))
    }

    /// Looks in HEAD's history first, since other branches may hold backports that repeat the number.
    fn commit_of_request(&self, request: PullRequest) -> Result<Id> {
        let mut mentions = Vec::new();
        for tips in [&["HEAD"][..], &["--branches", "--remotes", "--tags", "HEAD"]] {
            mentions = self.commits_with_number(request.number, tips)?;
            for relation in [RequestRelation::Whole, RequestRelation::Part, RequestRelation::Closes] {
                let landed: Vec<_> =
                    mentions.iter().filter(|commit| lands(commit, request, relation)).cloned().collect();
                if !landed.is_empty() {
                    return self.only_landing(request, &landed);
                }
            }
        }
        match self.heads_of(request)?.last() {
            Some(&head) => self.only_commit_of_ref(request, head),
            None => Err(self.unknown_request(request, mentions)),
        }
    }

    /// Returns the commits whose messages have the number, newest first.
    fn commits_with_number(&self, number: u32, tips: &[&str]) -> Result<Vec<Arc<Commit>>> {
        let pattern = format!("--grep=[^0-9]{number}([^0-9]|$)");
        let command = ["rev-list", "--ignore-missing", "--extended-regexp", &pattern];
        let listing = self.git.run(command.iter().chain(tips).chain(&["--"]))?;
        listing.lines().filter_map(|line| Id::from_hex(line).ok()).map(|id| self.commit(id)).collect()
    }

    /// Chooses among the commits that say they came from the request: its one merge, or the oldest of some copies.
    fn only_landing(&self, request: PullRequest, landed: &[Arc<Commit>]) -> Result<Id> {
        let is_merge = |commit: &&Arc<Commit>| self.parents(commit.id).is_ok_and(|parents| parents.len() > 1);
        if let [merge] = landed.iter().filter(is_merge).collect::<Vec<_>>()[..] {
            return Ok(merge.id);
        }
        let oldest = &landed[landed.len() - 1];
        if landed.iter().all(|commit| commit.subject_line() == oldest.subject_line() && commit.author == oldest.author)
        {
            return Ok(oldest.id);
        }
        Err(self.with_choices(Error::new(format!("{} commits name {request}", landed.len())), landed))
    }

    /// A request that no message names is open, or was rebased. Its ref stands for it only if it has a single commit.
    fn only_commit_of_ref(&self, request: PullRequest, head: Id) -> Result<Id> {
        let own_commits = self.dag().range(&[head], self.head()?.as_slice())?;
        let head = self.abbreviate(head, None);
        match own_commits[..] {
            [only] => Ok(only),
            [] => Err(Error::new(format!("nothing tells where {request} begins"))
                .hint(format!("its last commit is {head}; name that, or a range that ends there"))),
            _ => Err(Error::new(format!("{request} has {} commits that HEAD lacks", own_commits.len()))
                .hint(format!("name one of them, or take them all with 'git szz --all-commits HEAD..{head}'"))),
        }
    }

    fn unknown_request(&self, request: PullRequest, mut mentions: Vec<Arc<Commit>>) -> Error {
        let mut error = Error::new(format!("no commit of this clone says that it came from {request}"));
        let issue = format!("#{}", request.number);
        mentions.retain(|commit| self.issues_cited(&commit.message).contains(&issue));
        if !mentions.is_empty() {
            return self
                .with_choices(error.hint(format!("{issue} may be an issue, since some commits cite it")), &mentions);
        }
        if self.is_shallow() {
            error = error.hint("this clone is shallow; 'git fetch --unshallow' may bring it");
        }
        match self.fetch_command(request) {
            Some(command) => error.hint(format!("if it is open or was rebased, run '{command}' and try again")),
            None => error,
        }
    }

    fn with_choices(&self, error: Error, commits: &[Arc<Commit>]) -> Error {
        let lines =
            commits.iter().map(|commit| format!("  {} {}", self.abbreviate(commit.id, None), commit.subject_line()));
        lines.take(MAX_LISTED).fold(error.hint("name the fix by its commit:"), Error::hint)
    }
}

/// Tells whether a commit's message names the request in this way. `#12` may be of any forge that writes it so.
fn lands(commit: &Commit, request: PullRequest, relation: RequestRelation) -> bool {
    let uses_hash_sign = |forge| matches!(forge, Forge::GitHub | Forge::Other);
    let is_same_forge = |forge| forge == request.forge || (uses_hash_sign(forge) && uses_hash_sign(request.forge));
    let mut landings = own_pull_requests(&commit.message).into_iter();
    landings.any(|own| own.kind == relation && own.request.number == request.number && is_same_forge(own.request.forge))
}
