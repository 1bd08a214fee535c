//! What a writer is handed for each fix.

use crate::data::Analysis;
use crate::repo::Repo;

/// One analysis to be reported, with what a writer needs to know about where it came from.
pub struct ReportItem<'a> {
    pub analysis: &'a Analysis,
    /// This is `None` when the repository could not be opened, and the analysis is then a failure.
    pub repo: Option<&'a Repo>,
    /// The repository's name, in a batch over several.
    pub repo_name: Option<&'a str>,
    /// The text by which the user named the fix.
    pub name_as_given: &'a str,
    /// The object that the `--input` file holds for the fix.
    pub input_fields: Option<&'a serde_json::Map<String, serde_json::Value>>,
    /// A digest of the options that shape the record, by which `--resume` knows its own file.
    pub options_digest: &'a str,
}

impl<'a> ReportItem<'a> {
    /// Returns an item that belongs to no batch.
    pub fn alone(repo: &'a Repo, analysis: &'a Analysis) -> Self {
        Self { analysis, repo: Some(repo), repo_name: None, name_as_given: "", input_fields: None, options_digest: "" }
    }

    /// Returns the fix's id, or what the user wrote when it has none.
    pub(super) fn fix_name(&self) -> String {
        match self.analysis.subject.fix_id() {
            Some(id) => id.to_string(),
            None => self.name_as_given.to_owned(),
        }
    }
}
