//! The JSON record: what `--format=json` writes for one analysis, and what `--results` reads back.
//!
//! CSV, the summary, the HTML page and the dataset are all made from these types, so a fresh analysis and a saved one
//! give the same tables and totals. `report::RecordBuilder` is the one place that builds a record from an `Analysis`.
//!
//! The record is a promise to other programs. Fields are written in the order in which they are declared; add new
//! ones, and never rename or remove one. Reading follows three rules, so that any release can read any other's records:
//!
//! - Unknown fields are ignored, and a word such as a `kind` is kept as text, since a later release may add words.
//! - A field that a table or a total uses must be well formed, or the record is refused.
//! - Every other field is read with `or_default`, and can never cause a refusal. A new field belongs in this group.
//!
//! The `expecting` attributes give the words by which error messages call a type, whatever its name is here.

mod analysis;
mod backport;
mod candidate;
mod fields;
mod proof;
mod releases;
mod subject;
#[cfg(test)]
mod tests;
mod trail;
mod values;

pub use analysis::*;
pub use backport::*;
pub use candidate::*;
pub use proof::*;
pub use releases::*;
pub use subject::*;
pub use trail::*;
pub use values::*;
