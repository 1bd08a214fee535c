//! Reads a security advisory: text, Markdown, an OSV record in JSON or YAML, or a CVE JSON record.
//!
//! Each format has a reader of its name. The files that end in `_claims` find what the advisory says of the culprit, the fix
//! and the affected versions, with which an answer is later compared.

mod contents;
mod cve;
mod cve_claims;
mod cve_fields;
mod osv;
mod osv_claims;
mod prose;
mod prose_claims;
mod prose_dates;
mod read;
mod record_fields;
mod version_phrase;

pub use contents::Advisory;
