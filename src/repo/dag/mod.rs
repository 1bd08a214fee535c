//! Every walk over the graph of commits.
//!
//! `Dag`, which `Repo::dag` returns, answers single questions such as "does A reach B?" and reads no more commits
//! than it needs. A commit *reaches* itself and its ancestors. Dates may order commits that are otherwise equal, but
//! they never decide what descends from what, since they run backwards in real histories.
//!
//! A caller with many questions about the same history keeps a [`GrowingSubgraph`]. That loads as much of it as the
//! questions need as a [`Subgraph`], which answers with [`CommitSet`]s. Below it lie [`Topology`] and [`BitSet`], which
//! know commits only by their positions in a list.

mod ancestors;
mod bit_set;
mod commit_set;
mod growing;
mod merges;
mod order;
mod ranges;
mod reach;
mod subgraph;
#[cfg(test)]
mod tests;
mod topology;
mod view;

pub use ancestors::Ancestor;
pub use bit_set::BitSet;
pub use commit_set::CommitSet;
pub use growing::GrowingSubgraph;
pub use subgraph::Subgraph;
pub use topology::Topology;
