//! `--summary`, in the manner of `git diff --stat`.

use super::tally::{Bar, Tally};
use super::{Record, Report};
use crate::base::error::Result;
use crate::data::Saved;
use crate::render::{Look, printable, put};
use crate::repo::Repo;

const LABEL_WIDTH: usize = 52;
const BAR_WIDTH: usize = 20;

pub struct Summary {
    pub look: Look,
    pub tally: Tally,
}

impl Report for Summary {
    fn write_item(&mut self, record: &Record<'_>, out: &mut String) -> Result<()> {
        self.write_record(&super::RecordBuilder::with_top(0).build(record), record.repo, out)
    }

    fn write_record(&mut self, saved: &Saved, repo: Option<&Repo>, _out: &mut String) -> Result<()> {
        self.tally.add(saved, repo).map(drop)
    }

    fn end(&mut self, out: &mut String) -> Result<()> {
        let palette = &self.look.palette;
        for chart in self.tally.charts() {
            let id_width = |bar: &Bar| bar.id.as_ref().map_or(0, |id| id.len() + 1);
            let width = chart
                .bars
                .iter()
                .map(|bar| id_width(bar) + printable(&bar.label).chars().count())
                .max()
                .unwrap_or(0)
                .min(LABEL_WIDTH);
            let most = chart.bars.iter().map(|bar| bar.count).max().unwrap_or(0);
            put!(out, "{}", palette.meta.style(&chart.title));
            for bar in &chart.bars {
                let id = bar.id.as_ref().map(|id| format!("{} ", palette.commit.style(id))).unwrap_or_default();
                let room = width.saturating_sub(id_width(bar));
                let marks =
                    "+".repeat(if most > BAR_WIDTH { (bar.count * BAR_WIDTH).div_ceil(most) } else { bar.count });
                let marks = if marks.is_empty() { marks } else { format!(" {}", palette.old.style(marks)) };
                put!(
                    out,
                    " {id}{:room$} | {:digits$}{marks}",
                    shortened(&printable(&bar.label), room, bar.id.is_some()),
                    bar.count,
                    digits = most.to_string().len()
                );
            }
            chart.notes.iter().for_each(|note| put!(out, " {}", palette.note.style(note)));
            put!(out);
        }
        put!(out, " {}", self.tally.sentence());
        self.tally.omissions().iter().for_each(|omission| put!(out, " {omission}"));
        Ok(())
    }
}

/// A subject keeps its start, and a path its end.
fn shortened(label: &str, room: usize, keep_start: bool) -> String {
    match label.chars().count().checked_sub(room) {
        None | Some(0) => label.to_owned(),
        Some(_) if keep_start => label.chars().take(room.saturating_sub(3)).chain("...".chars()).collect(),
        Some(excess) => "...".chars().chain(label.chars().skip(excess + 3)).collect(),
    }
}
