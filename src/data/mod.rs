//! Plain data that every layer shares.

mod analysis;
mod arrival;
mod backport;
mod commit;
mod confidence;
mod evidence;
mod method;
mod proof;
mod record;
mod releases;
mod request;
mod review;
mod scope;
mod signals;
mod subject;
mod symptom;
mod trail;
mod weights;

pub use analysis::*;
pub use arrival::*;
pub use backport::*;
pub use commit::*;
pub use confidence::*;
pub use evidence::*;
pub use method::*;
pub use proof::*;
pub use record::*;
pub use releases::*;
pub use request::*;
pub use review::*;
pub use scope::*;
pub use signals::*;
pub use subject::*;
pub use symptom::*;
pub use trail::*;
pub use weights::*;
