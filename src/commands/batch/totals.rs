//! Counts what a batch has done, for the line that ends a range.

use crate::data::{Analysis, SelectedBy, Status};
use crate::render::counted;
use crate::report::WrittenResult;

/// How many commits a run has scanned, and what became of the fixes among them. A resumed run counts the old ones too.
#[derive(Default)]
pub struct RunTotals {
    /// How many jobs are done, whether or not they were fixes.
    pub scanned: usize,
    pub selected: usize,
    pub failed: usize,
    by_keyword: usize,
    by_classifier: usize,
    answered: usize,
}

impl RunTotals {
    /// Counts a fix that this run analysed.
    pub fn add_new(&mut self, analysis: &Analysis) {
        self.add_selected(analysis.subject.selected_by());
        self.answered += usize::from(analysis.status == Status::Found);
        self.failed += usize::from(matches!(analysis.status, Status::Failed(_)));
    }

    /// Counts a fix whose record an earlier run wrote.
    pub fn add_resumed(&mut self, selected_by: SelectedBy, record: &WrittenResult) {
        self.add_selected(selected_by);
        self.answered += usize::from(record.answered);
        self.failed += usize::from(record.failed);
    }

    fn add_selected(&mut self, selected_by: SelectedBy) {
        self.selected += 1;
        self.by_keyword += usize::from(selected_by == SelectedBy::Keyword);
        self.by_classifier += usize::from(selected_by == SelectedBy::Classifier);
    }

    /// Returns the closing line of a run that only listed its fixes.
    pub fn describe_listing(&self) -> String {
        format!("{}{}", self.describe_selection(), self.describe_failures())
    }

    /// Returns the closing line of a run that traced its fixes.
    pub fn describe_tracing(&self) -> String {
        format!("{}, {} answered{}", self.describe_selection(), self.answered, self.describe_failures())
    }

    fn describe_selection(&self) -> String {
        let mut weak_grounds = Vec::new();
        if self.by_keyword > 0 {
            weak_grounds.push(format!("{} by keyword only", self.by_keyword));
        }
        if self.by_classifier > 0 {
            weak_grounds.push(format!("{} by the classifier", self.by_classifier));
        }
        let aside = if weak_grounds.is_empty() { String::new() } else { format!(" ({})", weak_grounds.join(", ")) };
        let commits = counted(self.scanned, "commit", "commits");
        format!("{commits} scanned, {} selected{aside}", counted(self.selected, "fix", "fixes"))
    }

    fn describe_failures(&self) -> String {
        if self.failed == 0 { String::new() } else { format!(", {} failed", self.failed) }
    }
}
