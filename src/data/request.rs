//! What is asked: a subject, and the options that were resolved for it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Fix, Id, Method, Pathspec, RefFilter, Roles, Weights};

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
    pub roles: Roles,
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
    pub fn weights_for(&self, lacks_fix: bool) -> Arc<Weights> {
        if lacks_fix && !self.weighs_lines { Weights::for_lines() } else { self.weights.clone() }
    }
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub subject: &'a Fix,
    pub options: &'a Options,
    /// Whether a second thread may be used. It never changes the answer.
    pub spare_thread: bool,
}
