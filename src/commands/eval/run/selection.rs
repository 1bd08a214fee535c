//! Runs `git szz eval --selection`, which measures how well fixes are told from other commits, and can fit weights to
//! that. It works on *typed* commits, whose subjects start with a type such as `fix:` or `feat:`.

use super::fitting::save_weights;
use crate::base::error::{Error, Result};
use crate::base::threads::in_order;
use crate::commands::clones::clone_path;
use crate::commands::command::{Command, EvalFormat, EvalOptions};
use crate::commands::console::Console;
use crate::commands::eval::selection::{self, SelectionScore, TypedCommit};
use crate::commands::outcome::ActionOutcome;
use crate::commands::range::RevisionRange;
use crate::data::Id;
use crate::engine::select::{Classifier, FixSelector};
use crate::input::{InputFile, read_fixes};
use crate::render::{counted, json_line, printable, put};
use crate::session::Session;
use crate::session::settings::Choices;

/// Weights that were fitted to fewer commits than this would be mostly noise.
const MIN_COMMITS_FOR_FITTING: usize = 100;
/// This many commits are read before looking whether there are enough typed ones.
const COMMITS_AT_ONCE: usize = 200;

/// A history in which typed commits are looked for.
struct HistoryToRead {
    repo_name: String,
    revisions: Vec<String>,
}

/// The typed commits of all the histories.
struct TypedCommits {
    commits: Vec<TypedCommit>,
    /// For each commit, whether it is taken as a fix once its type is hidden.
    selected: Vec<bool>,
    /// Cross-validation needs one set of settings for all the commits, and takes those of the history that was read last.
    selector: FixSelector,
}

pub fn run(command: &Command, options: &EvalOptions, console: &mut Console) -> Result<ActionOutcome> {
    let TypedCommits { commits, mut selected, selector } = read_histories(command, options, console)?;
    let count = counted(commits.len(), "typed commit", "typed commits");
    if options.fit.is_wanted() && commits.len() < MIN_COMMITS_FOR_FITTING {
        return Err(Error::new(format!("only {count}; fitting needs {MIN_COMMITS_FOR_FITTING}")));
    }
    if let Some(path) = &options.fit.output {
        save_weights(path, &selection::fit(commits.iter()).to_json(), console)?;
        console.remark(&format!("wrote weights fitted to {count} to {}", path.display()));
        console.hint("to use them, set szz.select.weights to that file");
    }
    if options.fit.cross_validate {
        selected = selection::cross_validate(&commits, &selector);
    } else if options.fit.output.is_some() {
        return Ok(ActionOutcome::Success);
    }
    let scores = selection::scores(&commits, &selected);
    console.write(&match options.format {
        EvalFormat::Text => score_table(&scores),
        EvalFormat::Json => scores.iter().map(|score| json_line(score) + "\n").collect(),
    })?;
    Ok(ActionOutcome::Success)
}

/// Returns the histories to read. `--input` has the form of a list of fixes, but here each entry names a history's
/// newest commit. Without it, the range of the command line is read.
fn histories_to_read(options: &EvalOptions) -> Result<Vec<HistoryToRead>> {
    let Some(path) = &options.list else {
        return Ok(vec![HistoryToRead { repo_name: String::new(), revisions: options.revisions.clone() }]);
    };
    let mut histories = Vec::new();
    for entry in read_fixes(&InputFile::read(path)?)? {
        if let Some(fault) = entry.fault {
            return Err(fault);
        }
        histories.push(HistoryToRead { repo_name: entry.repo.unwrap_or_default(), revisions: vec![entry.name] });
    }
    Ok(histories)
}

fn read_histories(command: &Command, options: &EvalOptions, console: &mut Console) -> Result<TypedCommits> {
    let histories = histories_to_read(options)?;
    let given_weights = options.weights.as_deref().map(InputFile::read).transpose()?;
    let given_classifier = given_weights.map(|source| Classifier::parse(&source.name, &source.text)).transpose()?;
    let mut commits = Vec::new();
    let mut selected = Vec::new();
    let mut last_selector = None;
    console.start_progress("Reading histories", histories.len(), command.output.progress);
    for history in &histories {
        let session = match &command.clones_folder {
            Some(folder) => Session::open(&clone_path(folder, &history.repo_name)?, &Choices::default())?,
            None => Session::open_here(&Choices::default())?,
        };
        console.warnings(&session.warnings);
        let selector = session.settings.selector(session.repo(), None)?;
        let classifier = given_classifier.as_ref().unwrap_or(&selector.classifier);
        for commit in newest_typed_commits(command, &session, &selector, history)? {
            selected.push(commit.is_selected(&selector, classifier));
            commits.push(commit);
        }
        last_selector = Some(selector);
        console.advance();
    }
    console.end_progress();
    match last_selector {
        Some(selector) if !commits.is_empty() => Ok(TypedCommits { commits, selected, selector }),
        _ => Err(Error::new("no typed commit was found")
            .hint("eval --selection needs subjects that start with a type, such as 'fix:' and 'feat:'")),
    }
}

fn newest_typed_commits(
    command: &Command,
    session: &Session,
    selector: &FixSelector,
    history: &HistoryToRead,
) -> Result<Vec<TypedCommit>> {
    let repo = session.repo();
    let wanted = command.filter.max_count.unwrap_or(usize::MAX);
    let read = |&id: &Id| TypedCommit::read(repo, &session.options, selector, &history.repo_name, id);
    let mut typed = Vec::new();
    for commits in RevisionRange::of_revisions(&history.revisions).commits(repo)?.chunks(COMMITS_AT_ONCE) {
        if typed.len() >= wanted {
            break;
        }
        in_order(commits, session.thread_count(command.threads), read, |_, commit| {
            typed.extend(commit?);
            Ok(())
        })?;
    }
    typed.truncate(wanted);
    Ok(typed)
}

fn score_table(scores: &[SelectionScore]) -> String {
    let width = scores.iter().map(|score| printable(&score.repo).chars().count()).max().unwrap_or(0);
    let mut table = format!("{:width$}  commits  fixes  precision  recall     F1\n", "");
    for SelectionScore { repo, commits, fixes, precision, recall, f1 } in scores {
        put!(table, "{:width$}  {commits:7}  {fixes:5}  {precision:9.3}  {recall:6.3}  {f1:5.3}", printable(repo));
    }
    table
}
