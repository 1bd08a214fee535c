//! `git szz eval`: how far to trust the tool on a history, and weights fitted to it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::args::{Eval, Method, PlainFormat};
use super::console::Console;
use super::range;
use super::switches::Invocation;
use super::workspace::{self, Workspace};
use crate::analyze::in_order;
use crate::error::{Context, Error, Result};
use crate::eval::table::{self, Entry, Row};
use crate::eval::{self, Labelled, Outcome, Sample};
use crate::input::{Listed, Source, read_fixes};
use crate::model::{Algorithm, Fix, Id, Signal};
use crate::rank::{Training, Weights};
use crate::report::{counted, json_line, printable};

/// Fewer fixes than this would teach noise.
const LEAST_TO_FIT: usize = 20;
/// An ablation fits once for each fold and group, so it takes fewer folds.
const ABLATION_FOLDS: usize = 3;

struct Evaluation<'a> {
    args: &'a Eval,
    invocation: &'a Invocation,
    methods: Vec<Algorithm>,
    entries: Vec<Entry>,
    rows: Vec<Row>,
    /// The scored ones are in the order of `entries`.
    samples: Vec<Sample>,
    /// The weights in use, from which fitting starts.
    start: Option<Arc<Weights>>,
    threads: usize,
    all_ran: bool,
}

/// Whether every fix ran.
pub fn run(args: &Eval, invocation: &Invocation, console: &mut Console) -> Result<bool> {
    let fits = args.fit.is_some() || args.cross_validate;
    let methods = match (args.algorithm.is_empty(), fits) {
        (true, false) => vec![Algorithm::Auto, Algorithm::Classic, Algorithm::B],
        _ => args.algorithm.clone(),
    };
    let rows = methods.iter().map(|method| Row { method: method.name(), outcomes: Vec::new() }).collect();
    let mut run = Evaluation {
        args,
        invocation,
        methods,
        entries: Vec::new(),
        rows,
        samples: Vec::new(),
        start: None,
        threads: 1,
        all_ran: true,
    };
    let listed = args.input.as_deref().map(|path| read_fixes(&Source::read(path)?)).transpose()?;
    match (&args.repos, listed) {
        (Some(repos), Some(listed)) => {
            let mut by_repo: BTreeMap<String, Vec<Listed>> = BTreeMap::new();
            listed
                .into_iter()
                .for_each(|one| by_repo.entry(one.repo.clone().unwrap_or_default()).or_default().push(one));
            for (name, listed) in by_repo {
                run.in_repository(Some(&workspace::clone_folder(repos, &name)?), &name, Some(&listed), fits, console)?;
            }
        }
        (_, listed) => run.in_repository(None, "", listed.as_deref(), fits, console)?,
    }
    if run.entries.is_empty() {
        return Err(Error::new("no fix with a known culprit was found").hint(
            "eval needs 'Fixes: <hash>' trailers or phrases such as 'regression from <hash>', or a list with --input",
        ));
    }
    if fits {
        run.fit(console)?;
    }
    if !run.rows.is_empty() {
        let lines: Vec<String> = match args.format {
            PlainFormat::Text => table::text(&run.rows, &run.entries, args.misses)
                .iter()
                .map(|line| printable(line).into_owned())
                .collect(),
            PlainFormat::Json => table::json(&run.rows, &run.entries, args.misses).iter().map(json_line).collect(),
        };
        console.write(&(lines.join("\n") + "\n"))?;
    }
    Ok(run.all_ran)
}

impl Evaluation<'_> {
    fn in_repository(
        &mut self,
        folder: Option<&Path>,
        name: &str,
        listed: Option<&[Listed]>,
        fits: bool,
        console: &mut Console,
    ) -> Result<()> {
        let method =
            Method { vulnerability: self.args.vulnerability, weights: self.args.weights.clone(), ..Method::default() };
        let mut workspace = Workspace::open(folder, self.invocation, &method)?;
        workspace.prepare_for(&self.methods)?;
        console.warnings(&workspace.warnings);
        self.threads = workspace.threads(self.args.jobs)?;
        self.start.get_or_insert_with(|| workspace.analyzer.weights.clone());
        let mut scored = match listed {
            Some(listed) => self.resolve(&workspace, listed, console)?,
            None => self.declared(&workspace, &self.args.range)?,
        };
        scored.truncate(self.args.max_count.unwrap_or(usize::MAX));
        let mut extra = if self.args.harvest.is_some() { self.declared(&workspace, &[])? } else { Vec::new() };
        extra.retain(|one| scored.iter().all(|known| known.fix.id != one.fix.id));
        // Hash order samples the whole history evenly.
        extra.sort_by_key(|one| one.fix.id);
        extra.truncate(self.args.harvest.unwrap_or(0));
        let all: Vec<(bool, Labelled)> =
            scored.into_iter().map(|one| (true, one)).chain(extra.into_iter().map(|one| (false, one))).collect();

        let (analyzer, methods) = (&workspace.analyzer, self.methods.clone());
        let work = |(scored, one): &(bool, Labelled)| {
            let analyses: Vec<_> =
                methods.iter().filter(|_| *scored).map(|&method| workspace.analyze(&one.fix, method, true)).collect();
            let fault = analyses
                .iter()
                .find_map(|analysis| {
                    matches!(analysis.status, crate::model::Status::Failed(_))
                        .then(|| analysis.status.reason().map(str::to_owned))
                })
                .flatten();
            let outcomes: Vec<Outcome> =
                analyses.iter().map(|analysis| Outcome::new(analysis, &one.culprits)).collect();
            (outcomes, fault, fits.then(|| analyzer.pool_of(&one.fix)))
        };
        console.start_progress("Evaluating", all.len(), self.invocation.flag("progress"));
        in_order(&all, self.threads, work, |(scored, one), (outcomes, fault, pool)| {
            let id = one.fix.id.expect("a labelled fix is a commit");
            let fault = fault.or_else(|| pool.as_ref()?.as_ref().err().map(|error| error.message.clone()));
            if let Some(fault) = fault {
                self.all_ran = false;
                console.say("error", &format!("{}: {fault}", id.to_hex_with_len(12)));
            }
            if *scored {
                self.rows
                    .iter_mut()
                    .zip(outcomes)
                    .for_each(|(row, outcome)| row.outcomes.push((self.entries.len(), outcome)));
                self.entries.push(Entry {
                    repo: name.to_owned(),
                    fix: id,
                    subject: analyzer.repo.commit(id)?.subject(),
                });
            }
            self.samples.extend(pool.map(|pool| Sample::new(name, *scored, pool.unwrap_or_default(), &one.culprits)));
            console.advance();
            Ok(())
        })?;
        console.end_progress();
        Ok(())
    }

    fn declared(&self, workspace: &Workspace, revisions: &[String]) -> Result<Vec<Labelled>> {
        let (repo, mut found) = (workspace.repo(), Vec::new());
        let commits = range::commits(repo, revisions, None, None)?;
        in_order(
            &commits,
            self.threads,
            |&id| Labelled::declared_by(repo, id),
            |_, labelled| {
                found.extend(labelled?);
                Ok(())
            },
        )?;
        Ok(found)
    }

    fn resolve(&mut self, workspace: &Workspace, listed: &[Listed], console: &mut Console) -> Result<Vec<Labelled>> {
        let repo = workspace.repo();
        let label = |one: &Listed| {
            let names: Vec<&str> = [&one.name].into_iter().chain(&one.culprits).map(String::as_str).collect();
            let ids = repo.resolve_all(&names)?.into_iter().collect::<Result<Vec<Id>>>()?;
            if one.culprits.is_empty() {
                return Err(Error::new("no bug_commit_hash"));
            }
            Labelled::new(repo, Fix { reported: one.reported, ..repo.fix(ids[0])? }, ids[1..].to_vec())
        };
        let mut labelled = Vec::new();
        for one in listed {
            match one.fault.clone().map_or_else(|| label(one).context(|| &one.place), Err) {
                Ok(one) => labelled.push(one),
                Err(error) => {
                    self.all_ran = false;
                    console.say("error", &error.message);
                }
            }
        }
        Ok(labelled)
    }

    fn fit(&mut self, console: &mut Console) -> Result<()> {
        if self.samples.len() < LEAST_TO_FIT {
            return Err(Error::new(format!(
                "only {} with a known culprit; fitting needs {LEAST_TO_FIT}",
                counted(self.samples.len(), "fix", "fixes")
            )));
        }
        let vulnerability = self.args.vulnerability;
        let start = self.start.as_deref().filter(|_| !self.args.fresh);
        let save = |path: &Path, weights: &Weights| {
            std::fs::write(path, weights.to_json()).context(|| format!("could not write '{}'", path.display()))
        };
        if let Some(path) = &self.args.fit {
            save(path, &eval::fit(self.samples.iter(), &Training { start, vulnerability, without: None }))?;
            console.remark(&format!(
                "wrote weights fitted to {} to {}",
                counted(self.samples.len(), "fix", "fixes"),
                path.display()
            ));
            let key = if self.args.vulnerability { "szz.vulnerabilityWeights" } else { "szz.weights" };
            console.hints(&[format!(
                "to use them, set {key} to that file; --cross-validate shows whether they do better"
            )]);
        }
        let groups = Signal::ALL.iter().map(|signal| signal.group()).filter(|group| !["fix", "rules"].contains(group));
        let mut trials = vec![("refitted".to_owned(), None, usize::MAX)];
        if self.args.ablate {
            trials.push(("with everything".into(), None, ABLATION_FOLDS));
            trials.extend(groups.map(|group| (format!("without {group}"), Some(group), ABLATION_FOLDS)));
            trials.dedup();
        }
        let entry_of: Vec<usize> = self
            .samples
            .iter()
            .scan(0, |scored, sample| Some(std::mem::replace(scored, *scored + usize::from(sample.scored))))
            .collect();
        let mut fitted = Vec::new();
        for (method, without, folds) in trials.into_iter().filter(|_| self.args.cross_validate) {
            let mut row = Row { method, outcomes: Vec::new() };
            for fold in
                eval::cross_validate(&self.samples, &Training { start, vulnerability, without }, folds, self.threads)?
            {
                if let (true, Some(folder)) = (fitted.is_empty(), &self.args.save_folds) {
                    std::fs::create_dir_all(folder).context(|| format!("could not create '{}'", folder.display()))?;
                    save(&folder.join(format!("{}.json", fold.name.replace('/', "+"))), &fold.weights)?;
                }
                row.outcomes.extend(fold.outcomes.into_iter().map(|(sample, outcome)| (entry_of[sample], outcome)));
            }
            fitted.push(row);
        }
        if let Some(start) = start.filter(|_| self.args.cross_validate) {
            let scored = self.samples.iter().filter(|sample| sample.scored);
            fitted.push(Row {
                method: "not refitted".into(),
                outcomes: scored.map(|sample| sample.outcome(start)).enumerate().collect(),
            });
        }
        self.rows.splice(..0, fitted);
        Ok(())
    }
}
