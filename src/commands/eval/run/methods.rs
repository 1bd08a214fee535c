//! Runs plain `git szz eval`, which tells how far to trust each method on a history, and can fit weights to it.

use std::collections::BTreeMap;

use super::fitting;
use super::trials::MethodTrials;
use crate::base::error::{Error, Result};
use crate::commands::batch::warn_of_dates;
use crate::commands::clones::clone_path;
use crate::commands::command::{Command, EvalFormat, EvalOptions};
use crate::commands::console::Console;
use crate::commands::eval::table;
use crate::commands::outcome::ActionOutcome;
use crate::input::{InputFile, ListedFix, read_fixes};
use crate::render::{json_line, printable};
use crate::repo::Repo;
use crate::session::DateFilter;

pub fn run(command: &Command, options: &EvalOptions, console: &mut Console) -> Result<ActionOutcome> {
    let mut trials = MethodTrials::new(command, options);
    match (read_list(command, options, console)?, &command.clones_folder) {
        (Some(entries), Some(folder)) => {
            for (name, entries) in by_repository(entries) {
                trials.add_repository(Repo::open(&clone_path(folder, &name)?)?, &name, Some(&entries), console)?;
            }
        }
        (entries, _) => trials.add_repository(Repo::discover()?, "", entries.as_deref(), console)?,
    }
    if trials.scored_fixes.is_empty() {
        return Err(Error::new("no fix with a known culprit was found").hint(
            "eval needs 'Fixes: <hash>' trailers or phrases such as 'regression from <hash>', or a list with --input",
        ));
    }
    if options.fit.is_wanted() {
        let fitted_rows = fitting::fit_weights(&trials, console)?;
        trials.rows.splice(..0, fitted_rows);
    }
    print_scores(&trials, console)?;
    Ok(ActionOutcome::from_failures(trials.failures))
}

/// Returns the entries of `--input`, or `None` when it was not given.
fn read_list(command: &Command, options: &EvalOptions, console: &mut Console) -> Result<Option<Vec<ListedFix>>> {
    let Some(path) = &options.list else { return Ok(None) };
    let mut entries = read_fixes(&InputFile::read(path)?)?;
    match command.reports.date_filter {
        DateFilter::On => warn_of_dates(&entries, console),
        DateFilter::Off => entries.iter_mut().for_each(|entry| entry.reported = None),
    }
    Ok(Some(entries))
}

fn by_repository(entries: Vec<ListedFix>) -> BTreeMap<String, Vec<ListedFix>> {
    let mut groups: BTreeMap<String, Vec<ListedFix>> = BTreeMap::new();
    for entry in entries {
        groups.entry(entry.repo.clone().unwrap_or_default()).or_default().push(entry);
    }
    groups
}

fn print_scores(trials: &MethodTrials<'_>, console: &mut Console) -> Result<()> {
    let MethodTrials { rows, scored_fixes, options, .. } = trials;
    if rows.is_empty() {
        return Ok(());
    }
    let lines: Vec<String> = match options.format {
        EvalFormat::Text => {
            let lines = table::text(rows, scored_fixes, options.lists_misses);
            lines.iter().map(|line| printable(line).into_owned()).collect()
        }
        EvalFormat::Json => table::json(rows, scored_fixes, options.lists_misses).iter().map(json_line).collect(),
    };
    console.write(&(lines.join("\n") + "\n"))
}
