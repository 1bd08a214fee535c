//! `git szz eval`: how far to trust the tool on a history, and weights fitted to it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::args::{Eval, Invocation, PlainFormat};
use super::console::Console;
use super::{labels, workspace};
use crate::base::error::{Context, Error, Result};
use crate::base::threads::in_order;
use crate::commands::eval::table::{self, Entry, Row};
use crate::commands::eval::{self, Labelled, Outcome, Sample};
use crate::data::{Algorithm, Fix, Goal, Id, Method, SignalGroup, Weights};
use crate::engine::decide::Training;
use crate::engine::gather::{History, Inquiry};
use crate::input::{Listed, Source, read_fixes};
use crate::render::{counted, json_line, printable};
use crate::repo::Repo;
use crate::session::pipeline::Pipeline;
use crate::session::settings::{Choices, Settings, weights_key};

/// Fewer fixes than this would teach noise.
const LEAST_TO_FIT: usize = 20;
/// With fewer, adjusted weights have done worse than the built-in ones.
const ENOUGH_TO_FIT: usize = 80;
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
    warned: BTreeSet<String>,
    all_ran: bool,
}

/// Whether every fix ran.
pub fn run(args: &Eval, invocation: &Invocation, console: &mut Console) -> Result<bool> {
    if let Some(repo_name) = &args.labels {
        return labels::print(args, repo_name, console).map(|()| true);
    }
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
        warned: BTreeSet::new(),
        all_ran: true,
    };
    let mut listed = args.input.as_deref().map(|path| read_fixes(&Source::read(path)?)).transpose()?;
    if args.no_date_filter {
        listed.iter_mut().flatten().for_each(|one| one.reported = None);
    } else {
        super::oracle::warn_of_dates(listed.as_deref().unwrap_or_default(), console);
    }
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

/// Writes fitted weights to a file, or to standard output for `-`.
pub fn save(path: &Path, weights: &str, console: &mut Console) -> Result<()> {
    if path == "-" {
        return console.write(weights);
    }
    std::fs::write(path, weights).context(|| format!("could not write '{}'", path.display()))
}

impl Evaluation<'_> {
    fn goal(&self) -> Goal {
        if self.args.vulnerability { Goal::Vulnerability } else { Goal::Regression }
    }

    fn in_repository(
        &mut self,
        folder: Option<&Path>,
        name: &str,
        listed: Option<&[Listed]>,
        fits: bool,
        console: &mut Console,
    ) -> Result<()> {
        let history = Arc::new(History::new(folder.map_or_else(Repo::discover, Repo::open)?));
        let (repo, settings) = (&history.repo, Arc::new(Settings::of(&history.repo)?));
        let mut warnings: BTreeSet<String> = settings.warnings.iter().cloned().collect();
        let mut resolve = |algorithm: Algorithm| {
            let choices = Choices {
                algorithm: Some(algorithm),
                vulnerability: self.args.vulnerability,
                escalate: (!algorithm.asks_a_model()).then_some(false),
                weights: self.args.weights.clone(),
                ..Choices::default()
            };
            let pipeline = Pipeline::with_settings(history.clone(), settings.clone(), &choices)?.with_blind_model();
            warnings.extend(pipeline.warnings.clone());
            Ok::<Pipeline, Error>(pipeline)
        };
        let pipelines = self.methods.iter().map(|&algorithm| resolve(algorithm)).collect::<Result<Vec<_>>>()?;
        let to_fit = fits.then(|| resolve(Algorithm::Auto)).transpose()?;
        warnings.retain(|warning| self.warned.insert(warning.clone()));
        console.warnings(&warnings.into_iter().collect::<Vec<_>>());
        self.threads = workspace::threads(self.args.jobs, &settings, &pipelines);
        self.start = self.start.take().or_else(|| {
            let options = &to_fit.as_ref()?.options;
            Some(if self.args.lines { options.weights_without_fix() } else { options.weights.clone() })
        });
        let mut scored = match listed {
            Some(listed) => self.resolve(repo, listed, console)?,
            None => labels::declared(repo, &self.args.range, self.threads)?,
        };
        scored.truncate(self.args.max_count.unwrap_or(usize::MAX));
        let mut extra =
            if self.args.harvest.is_some() { labels::declared(repo, &[], self.threads)? } else { Vec::new() };
        extra.retain(|one| scored.iter().all(|known| known.fix.id != one.fix.id));
        // Hash order samples the whole history evenly.
        extra.sort_by_key(|one| one.fix.id);
        extra.truncate(self.args.harvest.unwrap_or(0));
        if self.args.lines && fits {
            extra.extend(scored.iter().cloned());
        }
        let all: Vec<(bool, Labelled)> =
            scored.into_iter().map(|one| (true, one)).chain(extra.into_iter().map(|one| (false, one))).collect();

        let work = |(scored, one): &(bool, Labelled)| {
            let subject = match pipelines.iter().chain(&to_fit).next().filter(|_| self.args.lines) {
                Some(pipeline) => one.unfixed(repo, &pipeline.options, !*scored),
                None => one.fix.clone().into(),
            };
            let to_run = if *scored { &pipelines[..] } else { &[] };
            let analyses: Vec<_> = to_run.iter().map(|pipeline| pipeline.analyze(&subject, false)).collect();
            let outcomes: Vec<Outcome> =
                analyses.iter().map(|analysis| Outcome::new(analysis, &one.culprits)).collect();
            let fault = analyses.into_iter().find_map(|analysis| analysis.succeeded().err());
            (outcomes, fault, to_fit.as_ref().map(|pipeline| pipeline.gather_only(&subject)))
        };
        console.start_progress("Evaluating", all.len(), self.invocation.flag("progress"));
        in_order(&all, self.threads, work, |(scored, one), (outcomes, fault, inquiry)| {
            let id = one.fix.id.expect("a labelled fix is a commit");
            let (inquiry, fault) = match inquiry.transpose() {
                Ok(inquiry) => (inquiry, fault),
                Err(error) => (Some(Inquiry::blank(one.fix.clone().into(), Method::Fitted(self.goal()))), Some(error)),
            };
            if let Some(fault) = fault {
                self.all_ran = false;
                console.say("error", &format!("{}: {fault}", id.to_hex_with_len(12)));
            }
            if *scored {
                self.rows
                    .iter_mut()
                    .zip(outcomes)
                    .for_each(|(row, outcome)| row.outcomes.push((self.entries.len(), outcome)));
                self.entries.push(Entry { repo: name.to_owned(), fix: id, subject: repo.commit(id)?.subject() });
            }
            self.samples.extend(inquiry.map(|inquiry| Sample::new(name, *scored, inquiry, &one.culprits)));
            console.advance();
            Ok(())
        })?;
        console.end_progress();
        Ok(())
    }

    fn resolve(&mut self, repo: &Repo, listed: &[Listed], console: &mut Console) -> Result<Vec<Labelled>> {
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
        if self.samples.len() < ENOUGH_TO_FIT {
            let warning =
                format!("weights fitted to fewer than {ENOUGH_TO_FIT} fixes often do worse than the built-in ones");
            console.say("warning", &warning);
        }
        let goal = self.goal();
        let start = self.start.as_deref().filter(|_| !self.args.fresh);
        if let Some(path) = &self.args.fit {
            let weights = eval::fit(self.samples.iter(), &Training { start, goal, without: None });
            save(path, &weights.to_json(), console)?;
            console.remark(&format!(
                "wrote weights fitted to {} to {}",
                counted(self.samples.len(), "fix", "fixes"),
                path.display()
            ));
            let key = weights_key(goal);
            let how =
                if self.args.lines { "give that file to --weights".into() } else { format!("set {key} to that file") };
            console.hints(&[format!("to use them, {how}; --cross-validate shows whether they do better")]);
        }
        let groups = SignalGroup::ALL.iter().filter(|group| !matches!(group, SignalGroup::Fix | SignalGroup::Rules));
        let mut trials = vec![("refitted".to_owned(), None, usize::MAX)];
        if self.args.ablate {
            trials.push(("with everything".into(), None, ABLATION_FOLDS));
            trials.extend(groups.map(|&group| (format!("without {}", group.name()), Some(group), ABLATION_FOLDS)));
        }
        let entry_of: Vec<usize> = self
            .samples
            .iter()
            .scan(0, |scored, sample| Some(std::mem::replace(scored, *scored + usize::from(sample.is_scored()))))
            .collect();
        let mut fitted = Vec::new();
        for (method, without, folds) in trials.into_iter().filter(|_| self.args.cross_validate) {
            let mut row = Row { method, outcomes: Vec::new() };
            for fold in eval::cross_validate(&self.samples, &Training { start, goal, without }, folds, self.threads)? {
                if let (true, Some(folder)) = (fitted.is_empty(), &self.args.save_folds) {
                    std::fs::create_dir_all(folder).context(|| format!("could not create '{}'", folder.display()))?;
                    save(
                        &folder.join(format!("{}.json", fold.name.replace('/', "+"))),
                        &fold.weights.to_json(),
                        console,
                    )?;
                }
                row.outcomes.extend(fold.outcomes.into_iter().map(|(sample, outcome)| (entry_of[sample], outcome)));
            }
            fitted.push(row);
        }
        if let Some(start) = start.filter(|_| self.args.cross_validate) {
            fitted.push(Row {
                method: "not refitted".into(),
                outcomes: self.samples.iter().filter_map(|sample| sample.outcome(start)).enumerate().collect(),
            });
        }
        self.rows.splice(..0, fitted);
        Ok(())
    }
}
