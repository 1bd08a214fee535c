//! The charts that rank commits, files or releases by their number of bugs.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::chart::{Bar, Chart};
use crate::render::counted;

const MAX_BARS: usize = 10;
/// If more entries than this have one bug each, listing them ranks nothing, so none of them is shown.
const MAX_SINGLES: usize = 3;

/// Names a commit, a file or a release in a ranking. Entries with equal counts are shown in the order of this name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RankedName {
    /// Only a commit has an id.
    id: Option<String>,
    label: String,
}

/// Counts the bugs of each commit, of each file or of each release.
pub struct BugRanking {
    title: &'static str,
    singular_noun: &'static str,
    plural_noun: &'static str,
    fix_indices: BTreeMap<RankedName, Vec<usize>>,
}

impl BugRanking {
    pub fn new(title: &'static str, singular_noun: &'static str, plural_noun: &'static str) -> Self {
        Self { title, singular_noun, plural_noun, fix_indices: BTreeMap::new() }
    }

    /// Counts the bug of one fix against the entry with this id and label.
    pub fn add(&mut self, id: Option<String>, label: String, fix_index: usize) {
        self.fix_indices.entry(RankedName { id, label }).or_default().push(fix_index);
    }

    pub fn entry_count(&self) -> usize {
        self.fix_indices.len()
    }

    /// Returns a chart of the entries with the most bugs, with a note that sums up the others.
    pub fn chart(&self) -> Chart {
        let mut entries: Vec<(&RankedName, &Vec<usize>)> = self.fix_indices.iter().collect();
        entries.sort_by_key(|(_, fixes)| Reverse(fixes.len()));
        let counts: Vec<usize> = entries.iter().map(|(_, fixes)| fixes.len()).collect();
        let shown = number_to_show(&counts);

        let mut bars = Vec::new();
        for (name, fixes) in &entries[..shown] {
            bars.push(Bar::new(name.id.clone(), name.label.clone(), fixes.to_vec()));
        }
        let mut notes = Vec::new();
        if shown < counts.len() {
            let lead = if shown == 0 { "" } else { "and " };
            notes.push(format!("{lead}{}", self.describe_hidden(&counts[shown..])));
        }
        Chart { title: self.title.into(), bars, notes }
    }

    /// Returns words such as `12 files with at most 2 each`, for one or more counts in falling order.
    fn describe_hidden(&self, counts: &[usize]) -> String {
        let largest = counts[0];
        let smallest = counts[counts.len() - 1];
        let bound = if smallest < largest { "at most " } else { "" };
        format!("{} with {bound}{largest} each", counted(counts.len(), self.singular_noun, self.plural_noun))
    }
}

/// Returns how many of the counts, which are in falling order, get a bar. If several entries tie for last place and
/// don't all fit, none of them is shown, since any choice among them would be arbitrary.
fn number_to_show(counts: &[usize]) -> usize {
    let mut shown = 0;
    for tie in counts.chunk_by(|count, next| count == next) {
        let has_too_many_singles = tie[0] == 1 && tie.len() > MAX_SINGLES;
        if shown + tie.len() > MAX_BARS || has_too_many_singles {
            break;
        }
        shown += tie.len();
    }
    shown
}
