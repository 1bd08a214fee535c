//! Searching history for culprits that blame cannot reach.
//!
//! A culprit need not have written any line that the fix changes. It may have removed a check, changed a callee, or
//! added a caller. So `FixSearch` reads the commits that could have done so, and hands them to `evidence` to weigh:
//!
//! 1. the messages of the fix's recent ancestors;
//! 2. every edit of the fixed files, with how close it came to the fix's hunks (`fixed_files`);
//! 3. the edits that touch the fix's names in files that probably define or call them (`related_files`).
//!
//! To measure that closeness, `positions` carries the fix's hunks and functions back through each diff of their file.
//! The same walk gives the history of any range of lines (`line_history`), and the graph of the commits around a fix
//! (`graph`). `Searcher` caches what was read, since the fixes of one repository meet the same commits again and again.

mod fix_search;
mod fixed_files;
mod graph;
mod graph_builder;
mod limits;
mod line_history;
mod message_text;
mod positions;
mod related_files;
mod searcher;

pub use fix_search::FixSearch;
pub use graph::{CommitInGraph, FixGraph, GraphTier};
pub use graph_builder::build_graph;
pub use limits::SearchLimits;
pub use line_history::history_of_lines;
pub use searcher::Searcher;
