//! `--summary`: charts of a batch's totals, drawn in the manner of `git diff --stat`.

use super::item::ReportItem;
use super::record::RecordBuilder;
use super::totals::{Bar, BugTotals, Chart};
use super::writer::ReportWriter;
use crate::base::error::Result;
use crate::data::AnalysisRecord;
use crate::render::{DisplayStyle, printable, put};
use crate::repo::Repo;

/// Labels and bars are at most this wide, so that a line with its count fits in 80 columns.
const WIDEST_LABEL: usize = 52;
const WIDEST_BAR: usize = 20;
const ELLIPSIS: &str = "...";

/// Counts each fix without writing anything, and writes the charts and the totals at the end.
pub struct SummaryWriter {
    pub look: DisplayStyle,
    pub totals: BugTotals,
}

impl ReportWriter for SummaryWriter {
    fn write_item(&mut self, item: &ReportItem<'_>, out: &mut String) -> Result<()> {
        // Only the verdict is counted, so the record needs no other candidates.
        self.write_record(&RecordBuilder::with_top(0).build(item), item.repo, out)
    }

    fn write_record(&mut self, record: &AnalysisRecord, repo: Option<&Repo>, _out: &mut String) -> Result<()> {
        self.totals.add(record, repo)?;
        Ok(())
    }

    fn end(&mut self, out: &mut String) -> Result<()> {
        for chart in self.totals.charts() {
            write_chart(&self.look, &chart, out);
        }
        put!(out, " {}", self.totals.sentence());
        for omission in self.totals.omissions() {
            put!(out, " {omission}");
        }
        Ok(())
    }
}

fn write_chart(look: &DisplayStyle, chart: &Chart, out: &mut String) {
    let label_widths = chart.bars.iter().map(|bar| id_width(bar) + printable(&bar.label).chars().count());
    let column_width = label_widths.max().unwrap_or(0).min(WIDEST_LABEL);
    let largest_count = chart.bars.iter().map(|bar| bar.count).max().unwrap_or(0);
    let count_width = largest_count.to_string().len();

    put!(out, "{}", look.palette.meta.style(&chart.title));
    for bar in &chart.bars {
        let id = bar.id.as_ref().map(|id| format!("{} ", look.palette.commit.style(id))).unwrap_or_default();
        let label_width = column_width.saturating_sub(id_width(bar));
        let label = shortened_label(bar, label_width);
        let marks = bar_marks(look, bar.count, largest_count);
        put!(out, " {id}{label:label_width$} | {:count_width$}{marks}", bar.count);
    }
    for note in &chart.notes {
        put!(out, " {}", look.note(note));
    }
    put!(out);
}

/// Returns the columns that a bar's commit id takes, with the space after it.
fn id_width(bar: &Bar) -> usize {
    bar.id.as_ref().map_or(0, |id| id.len() + 1)
}

/// Returns a plus sign for each bug, or proportionally fewer when the chart's longest bar would not fit.
fn bar_marks(look: &DisplayStyle, count: usize, largest_count: usize) -> String {
    let length = if largest_count > WIDEST_BAR { (count * WIDEST_BAR).div_ceil(largest_count) } else { count };
    if length == 0 { String::new() } else { format!(" {}", look.palette.old.style("+".repeat(length))) }
}

/// Cuts a label down to `width` characters. A commit's subject keeps its start, and a path keeps its end.
fn shortened_label(bar: &Bar, width: usize) -> String {
    let label = printable(&bar.label);
    let length = label.chars().count();
    if length <= width {
        return label.into_owned();
    }
    let kept = width.saturating_sub(ELLIPSIS.len());
    if bar.id.is_some() {
        label.chars().take(kept).chain(ELLIPSIS.chars()).collect()
    } else {
        ELLIPSIS.chars().chain(label.chars().skip(length - kept)).collect()
    }
}
