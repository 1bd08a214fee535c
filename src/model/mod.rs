//! Plain data that every layer shares.

mod analysis;
mod commit;
mod options;
mod releases;
mod signals;
mod trail;

pub use analysis::*;
pub use commit::*;
pub use options::*;
pub use releases::*;
pub use signals::*;
pub use trail::*;
