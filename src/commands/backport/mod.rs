//! Works out what a stable branch needs: which fixes, whether they apply, and what must go with them.
//! Nothing is written to the repository.
//!
//! `plan` takes these steps:
//!
//! 1. **Choose** the fixes of the range (`fix_finder`, `merged_fixes`).
//! 2. **Judge** each, oldest first (`judging`, `need`), unless it was turned down (`rejections`). Follow-ups (`later`),
//!    prerequisites and the rest of a `series` join the plan here.
//! 3. **Pick** the needed ones in turn (`sequence`), on a `TrialBranch` (`picks`). A fix is left out when it conflicts,
//!    uses a name that the branch lacks (`missing_names`), or must go with one that is left out.
//! 4. **Test** the result under `--run`, and leave out the picks that break the command (`testing`).
//! 5. **Explain** what each fix that was left out would take (`dependencies`).
//!
//! `run` is the command, and `output` prints a plan, whether it is fresh or saved.

mod branch;
mod dependencies;
mod dropped_imports;
mod fix_finder;
mod judging;
mod later;
mod merged_fixes;
mod missing_names;
mod need;
mod output;
mod picks;
mod plan;
mod rejections;
mod run;
mod sequence;
mod series;
mod testing;

pub use fix_finder::FixFinder;
pub use output::run_saved_plan;
pub use plan::{PlanScope, plan};
pub use run::{run_backport, run_fixes_of};
