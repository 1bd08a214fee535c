//! `--backport`, `--fixes-of` and `--check`: the modes whose answer is not one record for each job.

use super::args::Invocation;
use super::console::Console;
use super::display;
use super::jobs::{Job, Origin};
use super::mine::comment;
use super::workspace::Workspace;
use super::writers::Shape;
use crate::base::error::{Error, Result};
use crate::base::threads::in_order;
use crate::commands::backport::{self, Examiner, Scope};
use crate::commands::check::Reviewer;
use crate::data::{Fix, Id, Status, TrailerFlaw, UNSHALLOW_HINT};
use crate::render::{Look, counted};
use crate::report::{Format, Json, PlanWriter, Record, Report, Reviews, Trailer};

pub struct Task<'a> {
    pub invocation: &'a Invocation,
    pub here: &'a Workspace,
    pub shape: &'a Shape,
    pub origin: Origin,
    pub jobs: &'a [Job],
    pub reports: &'a crate::session::BugReports,
    pub digest: &'a str,
    pub terminal: bool,
}

impl Task<'_> {
    /// Whether every fix could be examined.
    pub fn backport(&self, branch: &str, console: &mut Console) -> Result<bool> {
        let repo = self.here.repo();
        let scope = match self.origin {
            Origin::Implied => Scope::SinceFork,
            Origin::Range => Scope::Range(self.commits()?),
            Origin::Arguments | Origin::List => Scope::Fixes(self.commits()?),
        };
        let plan = backport::plan(&self.examiner()?, branch, scope, &mut self.progress(console))?;
        console.end_progress();
        let writer = PlanWriter { repo, plan: &plan, look: self.look()? };
        let todo = self.invocation.args.reach.todo;
        console.write(&match (todo, self.shape.format) {
            (Some(kind), _) => writer.todo(kind)?,
            (None, Format::Json) => {
                writer.json(&Json { top: self.shape.top, explain: self.shape.explain }, self.digest)
            }
            (None, _) => writer.text(self.shape.oneline)?,
        })?;
        let failed = || plan.fixes.iter().filter(|fix| matches!(fix.analysis.status, Status::Failed(_)));
        failed().for_each(|fix| comment(&fix.analysis, false, false, console));
        console.warnings(&plan.warnings);
        if todo.is_some() {
            console.warnings(&writer.parted());
        }
        console.remark(&writer.totals());
        let is_branch = |name: &&String| repo.resolve(&format!("refs/heads/{name}")).is_ok();
        if let Some(name) =
            self.invocation.args.revisions.iter().find(is_branch).filter(|_| self.origin == Origin::Arguments)
        {
            console.hints(&[format!(
                "'{name}' was taken as one fix; for all of its fixes, give the range {branch}..{name}"
            )]);
        } else if plan.scanned == 0 && self.origin == Origin::Implied {
            console.hints(&[format!("HEAD has nothing that '{branch}' lacks; give a range, such as {branch}..main")]);
        }
        Ok(failed().next().is_none())
    }

    pub fn fixes_of(&self, name: &str, report: &mut dyn Report, console: &mut Console) -> Result<bool> {
        let (repo, pipeline) = (self.here.repo(), &self.here.pipeline);
        let id = repo.resolve(name)?;
        let commits = match self.origin {
            Origin::Implied => None,
            Origin::Range => Some(self.commits()?),
            Origin::Arguments | Origin::List => Some(repo.range(&self.commits()?, &[id])?),
        };
        let later = backport::later_fixes(&self.examiner()?, id, commits, &mut self.progress(console))?;
        console.end_progress();
        let (mut out, mut failed, listed) = (String::new(), 0, later.fixes.len());
        report.begin(&mut out);
        for mut analysis in later.fixes {
            match (&analysis.status, self.shape.releases) {
                (Status::Failed(_), _) => failed += 1,
                (_, Some(top)) => analysis = pipeline.with_releases(analysis, top)?,
                (_, None) => {}
            }
            report.record(&Record { options_digest: self.digest, ..Record::alone(repo, &analysis) }, &mut out)?;
            comment(&analysis, false, !matches!(self.shape.format, Format::Json | Format::Csv), console);
        }
        report.end(&mut out)?;
        console.write(&out)?;
        console.warnings(report.warnings());
        let found = if listed == failed { "no fix".into() } else { counted(listed - failed, "fix", "fixes") };
        let (short, scanned) = (repo.abbreviate(id, None), counted(later.scanned, "later commit", "later commits"));
        console.remark(&format!("{found} of {short} found in {scanned}"));
        Ok(failed == 0)
    }

    /// Whether no trailer is wrong.
    pub fn check(&self, console: &mut Console) -> Result<bool> {
        let (repo, settings, look) = (self.here.repo(), &self.here.settings, self.look()?);
        let template = settings.output.trailer.clone()?;
        let selector = self.here.selector(self.invocation)?;
        let reviewer = Reviewer { blind: &self.here.pipeline, selector, template: &template };
        let writer = Reviews { trailer: Trailer { template: template.clone(), abbrev: look.abbrev }, look };
        let fixes: Vec<Fix> = match self.jobs {
            [Job::Uncommitted(_, fix)] => fix.fix().cloned().into_iter().collect(),
            _ => self.commits()?.into_iter().map(|id| repo.fix(id)).collect::<Result<_>>()?,
        };
        let (oldest_first, mut flaws): (Vec<&Fix>, Vec<TrailerFlaw>) = match self.origin {
            Origin::Range => (fixes.iter().rev().collect(), Vec::new()),
            _ => (fixes.iter().collect(), Vec::new()),
        };
        let threads = self.here.threads(self.invocation.args.batch.jobs);
        console.start_progress("Checking commits", fixes.len(), self.wants_progress());
        in_order(
            &oldest_first,
            threads,
            |&fix| reviewer.review(fix.clone()),
            |_, review| {
                let review = review?;
                flaws.extend(review.remarks.iter().map(|remark| remark.flaw));
                console.advance();
                let is_json = self.shape.format == Format::Json;
                console.write(&if is_json { writer.json(repo, &review)? } else { writer.text(repo, &review)? })
            },
        )?;
        console.end_progress();
        let is_cut = fixes.iter().filter_map(|fix| fix.id).any(|id| repo.is_shallow_boundary(id));
        if flaws.contains(&TrailerFlaw::Unverifiable) || (is_cut && self.origin == Origin::Range) {
            return Err(Error::new("this shallow clone lacks history that the check needs").hint(UNSHALLOW_HINT));
        }
        let errors = flaws.iter().filter(|flaw| flaw.is_error()).count();
        let (checked, warnings) = (counted(fixes.len(), "commit", "commits"), flaws.len() - errors);
        let found = format!("{}, {}", counted(errors, "error", "errors"), counted(warnings, "warning", "warnings"));
        console.remark(&format!("{checked} checked: {found}"));
        Ok(errors == 0)
    }

    fn commits(&self) -> Result<Vec<Id>> {
        let id = |job: &Job| match job {
            Job::Scanned(id) => Ok(*id),
            Job::Named(listed) => listed.fault.clone().map_or_else(|| self.here.repo().resolve(&listed.name), Err),
            Job::Uncommitted(..) => Err(Error::usage("only commits can be picked or fixed later")),
        };
        self.jobs.iter().map(id).collect()
    }

    fn examiner(&self) -> Result<Examiner<'_>> {
        let (selector, threads) =
            (self.here.selector(self.invocation)?, self.here.threads(self.invocation.args.batch.jobs));
        Examiner::new(&self.here.pipeline, selector, self.reports, threads)
    }

    fn look(&self) -> Result<Look> {
        display::look(&self.invocation.args.output.display, &self.here.settings.config, self.terminal)
    }

    fn wants_progress(&self) -> Option<bool> {
        self.invocation.flag("progress").or(self.here.settings.output.progress)
    }

    fn progress(&self, console: &mut Console) -> impl FnMut(usize, usize) {
        move |done, total| {
            if done == 1 {
                console.start_progress("Tracing fixes", total, self.wants_progress());
            }
            console.advance();
        }
    }
}
