//! The causes that a fix's message states, once they have been found in its history.

use crate::data::Id;

/// One statement of a cause. Where it leaves several commits open, the code chooses among them.
pub struct Declaration {
    pub commits: Vec<Id>,
    pub form: DeclaredBy,
}

/// What in the message led to a declaration's commits.
pub enum DeclaredBy {
    Hash,
    /// The quoted subject did, since the hash is of no ancestor or of one with another subject.
    Subject {
        /// The ancestor that the hash stands for, if there is one.
        hashed: Option<Id>,
    },
    PullRequest(u32),
}

/// All the causes that one message states, in its order.
#[derive(Default)]
pub struct Declarations {
    statements: Vec<Declaration>,
}

impl Declarations {
    pub fn iter(&self) -> impl Iterator<Item = &Declaration> {
        self.statements.iter()
    }

    pub(super) fn push(&mut self, declaration: Declaration) {
        self.statements.push(declaration);
    }

    /// Returns every commit that some declaration leaves open.
    pub fn ids(&self) -> impl Iterator<Item = Id> + '_ {
        self.iter().flat_map(|declaration| declaration.commits.iter().copied())
    }

    pub fn contains(&self, id: &Id) -> bool {
        self.ids().any(|declared| declared == *id)
    }

    pub fn is_empty(&self) -> bool {
        self.statements.is_empty()
    }
}
