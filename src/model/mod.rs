//! Plain data that every layer shares.

mod analysis;
mod commit;
mod options;
mod trail;

pub use analysis::*;
pub use commit::*;
pub use options::*;
pub use trail::*;
