//! The scratch work tree in which `--run` tests commits.
//!
//! It lies in a repository of its own, which borrows the user's objects and writes nothing back.
//!
//! - `lender` reads what is borrowed from the user's repository, and `repository` creates the new one and runs git in it.
//! - `overlay` is a set of files to lay over a commit, and `compose` builds overlays and trees. `contents` reads and
//!   writes single files.
//! - `draft` makes a commit of an uncommitted fix.
//! - `checkout` moves the work tree from commit to commit, with `submodules` and `timestamps`.
//! - `packages` lends it the user's `node_modules` and virtual environments, and `attributes` overrules a commit's own.
//! - `picking` has git try the cherry-picks of a backport plan, in a repository of its own.
//! - `emptying` removes every file, for a run that must start clean.

mod attributes;
mod checkout;
mod compose;
mod contents;
mod draft;
mod emptying;
mod lender;
mod missing;
mod overlay;
mod packages;
mod picking;
mod repository;
mod submodules;
mod timestamps;

pub use crate::base::platform::remove_folder;
pub use missing::MissingContent;
pub use overlay::FileOverlay;
pub use picking::{MergedPick, PickSandbox};
pub use repository::ScratchRepository;
