//! What the engine is asked: a subject, and the options that were resolved for it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{FileRoles, Id, Method, Pathspec, RefFilter, Subject, Weights};

/// The flags and settings that can change an answer, reconciled once and shared by every subject of a batch.
#[derive(Clone)]
pub struct Options {
    pub method: Method,
    pub weights: Arc<Weights>,
    /// This tells whether `weights` also rank a bug with no fix, which otherwise has built-in weights of its own.
    pub weighs_lines: bool,
    /// This tells whether reverts and commits that the message names count.
    pub declared: bool,
    /// This tells whether a language model is kept from learning what the fix's message says of its culprit.
    pub blind: bool,
    pub ignore_revs: BTreeSet<Id>,
    pub roles: FileRoles,
    pub pathspec: Pathspec,
    /// The graph holds this many ancestors of a blamed commit.
    pub graph_depth: usize,
    /// `auto` looks this many commits beyond the fixed lines' newest author. `None` means all of them.
    pub horizon: Option<u32>,
    /// The user already knows that these are the culprits.
    pub assumed: Vec<Id>,
    pub refs: RefFilter,
}

impl Options {
    /// Returns the weights that rank the candidates for this subject.
    pub fn weights_for(&self, subject: &Subject) -> Arc<Weights> {
        if subject.fix().is_some() { self.weights.clone() } else { self.weights_without_fix() }
    }

    /// Returns the weights for a bug that has no fix yet.
    pub fn weights_without_fix(&self) -> Arc<Weights> {
        if self.weighs_lines { self.weights.clone() } else { Weights::for_lines() }
    }
}

/// The input of `gather`: one subject, and the options to study it under.
#[derive(Clone, Copy)]
pub struct GatherRequest<'a> {
    pub subject: &'a Subject,
    pub options: &'a Options,
    /// This tells whether a second thread may be used, which never changes the answer.
    pub spare_thread: bool,
}
