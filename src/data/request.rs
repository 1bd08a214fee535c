//! What is asked: a subject, and the options that were resolved for it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{FileRoles, Id, Method, Pathspec, RefFilter, Subject, Weights};

/// Flags and settings, reconciled once and shared by every request of a batch.
#[derive(Clone)]
pub struct Options {
    pub method: Method,
    pub weights: Arc<Weights>,
    /// Whether they also rank a bug with no fix, which otherwise has weights of its own.
    pub weighs_lines: bool,
    /// Whether reverts and commits that the message names count.
    pub declared: bool,
    /// Whether a language model is kept from learning what the fix's message says of its culprit.
    pub blind: bool,
    pub ignore_revs: BTreeSet<Id>,
    pub roles: FileRoles,
    pub pathspec: Pathspec,
    /// How many ancestors of a blamed commit the graph holds.
    pub graph_depth: usize,
    /// How many commits `auto` looks beyond the fixed lines' newest author; `None` is all of them.
    pub horizon: Option<u32>,
    /// Culprits that the user already knows.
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
        if !self.weighs_lines { Weights::for_lines() } else { self.weights.clone() }
    }
}

#[derive(Clone, Copy)]
pub struct GatherRequest<'a> {
    pub subject: &'a Subject,
    pub options: &'a Options,
    /// Whether a second thread may be used. It never changes the answer.
    pub spare_thread: bool,
}
