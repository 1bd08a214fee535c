//! Writes the page: its fixed beginning, a block of data for each fix, and then the totals and the script.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::row::fix_row;
use crate::base::error::Result;
use crate::data::AnalysisRecord;
use crate::render::{counted, json_line, put};
use crate::repo::Repo;
use crate::report::item::ReportItem;
use crate::report::record::RecordBuilder;
use crate::report::totals::BugTotals;
use crate::report::writer::ReportWriter;

/// The heading names up to this many repositories, and only counts a greater number.
const MAX_NAMED_REPOSITORIES: usize = 3;

/// What the page's heading says was examined. Where the records name repositories or methods, those are shown instead.
#[derive(Default)]
pub struct PageHeading {
    pub repository: Option<String>,
    pub range: String,
    pub method: Option<String>,
}

/// Writes a page with charts of a batch's totals, and a table of its fixes.
pub struct HtmlWriter {
    totals: BugTotals,
    /// Each fix shows this many of its best candidates, and its whole verdict.
    top: usize,
    heading: PageHeading,
    /// These three sets hold the names that the records so far have given.
    repositories: BTreeSet<String>,
    methods: BTreeSet<String>,
    versions: BTreeSet<String>,
}

impl HtmlWriter {
    pub fn new(totals: BugTotals, top: usize, heading: PageHeading) -> Self {
        Self {
            totals,
            top,
            heading,
            repositories: BTreeSet::new(),
            methods: BTreeSet::new(),
            versions: BTreeSet::new(),
        }
    }
}

impl ReportWriter for HtmlWriter {
    fn begin(&mut self, out: &mut String) {
        out.push_str(&include_str!("page.html").replace("/* style */", include_str!("page.css")));
    }

    fn write_item(&mut self, item: &ReportItem<'_>, out: &mut String) -> Result<()> {
        self.write_record(&RecordBuilder::with_top(self.top).build(item), item.repo, out)
    }

    fn write_record(&mut self, record: &AnalysisRecord, repo: Option<&Repo>, out: &mut String) -> Result<()> {
        self.repositories.extend(record.repo.clone());
        self.methods.insert(record.algorithm.clone());
        self.versions.insert(record.version.clone());
        let counted_fix = self.totals.add(record, repo)?;
        embed_json("fix", &fix_row(record, &counted_fix, repo, self.top), out);
        Ok(())
    }

    fn end(&mut self, out: &mut String) -> Result<()> {
        let repository = match self.repositories.len() {
            0 => self.heading.repository.clone(),
            1..=MAX_NAMED_REPOSITORIES => join_names(&self.repositories),
            count => Some(counted(count, "repository", "repositories")),
        };
        let summary = json!({
            "repository": repository,
            "range": self.heading.range,
            "method": join_names(&self.methods).or(self.heading.method.clone()),
            "version": join_names(&self.versions).unwrap_or(env!("CARGO_PKG_VERSION").into()),
            "sentence": self.totals.sentence(),
            "omissions": self.totals.omissions(),
            "trend": self.totals.trend_periods(),
            "charts": self.totals.charts(),
        });
        embed_json("summary", &summary, out);
        put!(out, "<script>\n{}</script>\n</body>\n</html>", include_str!("page.js"));
        Ok(())
    }
}

/// Joins the names by commas, or returns `None` when there are none.
fn join_names(names: &BTreeSet<String>) -> Option<String> {
    (!names.is_empty()).then(|| names.iter().map(String::as_str).collect::<Vec<_>>().join(", "))
}

/// Writes a block of data that the script finds by its class. Every `<` is escaped, so that no text can end the block.
fn embed_json(class: &str, data: &Value, out: &mut String) {
    let json = json_line(data).replace('<', "\\u003c");
    put!(out, "<script type=\"application/json\" class=\"{class}\">{json}</script>");
}
