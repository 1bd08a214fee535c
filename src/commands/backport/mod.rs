//! Works out what a stable branch needs: which fixes, whether they apply, and what must go with them.
//! Nothing is written to the repository.

mod branch;
mod dependencies;
mod fix_finder;
mod later;
mod need;
mod picks;
mod plan;
mod run;

pub use fix_finder::FixFinder;
pub use plan::{PlanScope, plan};
pub use run::{run_backport, run_fixes_of};
