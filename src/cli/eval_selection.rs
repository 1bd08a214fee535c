//! `git szz eval --selection`: how well fixes are told from other commits, and weights fitted to that.

use super::args::{Eval, Invocation, PlainFormat};
use super::console::Console;
use super::output_file::refuse_overwriting;
use super::range;
use super::workspace::{self, Workspace};
use crate::base::error::{Error, Result};
use crate::base::threads::in_order;
use crate::commands::eval::selection::{self, Score, Typed};
use crate::engine::select::{Classifier, Selector};
use crate::input::{Source, read_fixes};
use crate::render::{counted, json_line, printable, put};
use crate::session::settings::Choices;

/// Fewer commits than this would teach noise.
const LEAST_TO_FIT: usize = 100;
/// Commits read before looking whether there are enough.
const BATCH: usize = 200;

pub fn run(args: &Eval, invocation: &Invocation, console: &mut Console) -> Result<()> {
    if let Some(path) = &args.fit {
        refuse_overwriting(path, invocation.files_besides(&["fit", "weights"]))?;
    }
    let histories = match &args.input {
        None => vec![(None, args.range.clone())],
        Some(path) => read_fixes(&Source::read(path)?)?
            .into_iter()
            .map(|listed| listed.fault.map_or(Ok((listed.repo, vec![listed.name])), Err))
            .collect::<Result<_>>()?,
    };
    let given = args.weights.as_deref().map(Source::read).transpose()?;
    let given = given.map(|source| Classifier::parse(&source.name, &source.text)).transpose()?;
    let (mut commits, mut selected, mut last_selector) = (Vec::new(), Vec::new(), None);
    console.start_progress("Reading histories", histories.len(), invocation.flag("progress"));
    for (name, revisions) in histories {
        let name = name.unwrap_or_default();
        let folder = args.repos.as_deref().map(|repos| workspace::clone_folder(repos, &name)).transpose()?;
        let workspace = Workspace::open(folder.as_deref(), &Choices::default())?;
        console.warnings(&workspace.warnings);
        let selector = workspace.settings.selector(workspace.repo(), None)?;
        let typed = newest_typed(args, &workspace, &selector, &name, &revisions)?;
        selected
            .extend(typed.iter().map(|one| one.is_selected(&selector, given.as_ref().unwrap_or(&selector.classifier))));
        commits.extend(typed);
        last_selector = Some(selector);
        console.advance();
    }
    console.end_progress();
    let Some(selector) = last_selector.filter(|_| !commits.is_empty()) else {
        return Err(Error::new("no typed commit was found")
            .hint("eval --selection needs subjects that start with a type, such as 'fix:' and 'feat:'"));
    };
    let count = counted(commits.len(), "typed commit", "typed commits");
    if (args.fit.is_some() || args.cross_validate) && commits.len() < LEAST_TO_FIT {
        return Err(Error::new(format!("only {count}; fitting needs {LEAST_TO_FIT}")));
    }
    if let Some(path) = &args.fit {
        super::eval::save(path, &selection::fit(commits.iter()).to_json(), console)?;
        console.remark(&format!("wrote weights fitted to {count} to {}", path.display()));
        console.hints(&["to use them, set szz.select.weights to that file".to_owned()]);
    }
    if args.cross_validate {
        selected = selection::cross_validate(&commits, &selector);
    } else if args.fit.is_some() {
        return Ok(());
    }
    let scores = selection::scores(&commits, &selected);
    console.write(&match args.format {
        PlainFormat::Text => table(&scores),
        PlainFormat::Json => scores.iter().map(|score| json_line(score) + "\n").collect(),
    })
}

fn newest_typed(
    args: &Eval,
    workspace: &Workspace,
    selector: &Selector,
    name: &str,
    revisions: &[String],
) -> Result<Vec<Typed>> {
    let (repo, most, mut typed) = (workspace.repo(), args.max_count.unwrap_or(usize::MAX), Vec::new());
    for batch in range::commits(repo, revisions, None, None)?.chunks(BATCH) {
        if typed.len() >= most {
            break;
        }
        let read = |&id: &_| Typed::read(repo, workspace.options(), selector, name, id);
        in_order(batch, workspace.threads(args.jobs), read, |_, one| one.map(|one| typed.extend(one)))?;
    }
    typed.truncate(most);
    Ok(typed)
}

fn table(scores: &[Score]) -> String {
    let width = scores.iter().map(|score| printable(&score.repo).chars().count()).max().unwrap_or(0);
    let mut out = format!("{:width$}  commits  fixes  precision  recall     F1\n", "");
    for Score { repo, commits, fixes, precision, recall, f1 } in scores {
        put!(out, "{:width$}  {commits:7}  {fixes:5}  {precision:9.3}  {recall:6.3}  {f1:5.3}", printable(repo));
    }
    out
}
