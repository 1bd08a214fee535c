//! The interface that every output format implements.

use super::item::ReportItem;
use super::written::WrittenLine;
use crate::base::error::{Error, Result};
use crate::data::{Analysis, AnalysisRecord};
use crate::repo::Repo;

/// Writes the results of a run in one output format, by appending text to a buffer that the caller prints.
///
/// The caller calls `begin`, then `write_item` or `write_record` for each fix, and then `end`. The last four methods
/// serve `--resume`, and a format that cannot be resumed leaves them as they are.
pub trait ReportWriter {
    /// Writes whatever comes before the first result.
    fn begin(&mut self, _out: &mut String) {}

    /// Writes the result of an analysis that has just been made.
    fn write_item(&mut self, item: &ReportItem<'_>, out: &mut String) -> Result<()>;

    /// Writes a result from its JSON record, with its repository if that is at hand. A format that needs the whole
    /// analysis refuses.
    fn write_record(&mut self, _record: &AnalysisRecord, _repo: Option<&Repo>, _out: &mut String) -> Result<()> {
        Err(Error::usage("this output cannot be made from saved results"))
    }

    /// Writes whatever comes after the last result.
    fn end(&mut self, _out: &mut String) -> Result<()> {
        Ok(())
    }

    /// Returns what standard error should say about a result that this format leaves out.
    fn remark(&self, _analysis: &Analysis) -> Option<String> {
        None
    }

    /// Returns what standard error should say once everything is written.
    fn warnings(&self) -> &[String] {
        &[]
    }

    /// Reads back a line that this format wrote, or returns `None` for any other line.
    fn resume_after(&mut self, _line: &str) -> Option<WrittenLine> {
        None
    }

    /// Tells the writer that the file already holds results, from a run that this one continues.
    fn carry_on(&mut self) {}

    /// Returns the texts with which a result's line can start, by which a half-written line is recognised.
    fn record_starts(&self) -> &'static [&'static str] {
        &[""]
    }

    /// Tells whether each result holds the digest of its options. If not, a file beside the output holds it.
    fn has_room_for_options(&self) -> bool {
        true
    }
}
