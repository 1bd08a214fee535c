//! Reads a security advisory: text, Markdown, an OSV record in JSON or YAML, or a CVE JSON record.

mod contents;
mod cve;
mod osv;
mod prose;
mod prose_dates;
mod read;
mod record_fields;

pub use contents::Advisory;
