//! The `options` of a record: one short text that stands for everything that can change an answer in a run.

use std::collections::BTreeSet;

use super::jobs::Job;
use super::worker::{Clones, Worker};
use super::workspace::{self, Workspace};
use super::writers::Shape;
use crate::text::lines::hash;

/// Ends every digest, and goes up with each release whose answers differ from the one before.
const RELEASE: u16 = 2;

/// `jobs` are those of all shards, so that shards agree.
pub fn of_run(worker: &Worker<'_>, shape: &Shape, jobs: &[Job]) -> String {
    let (invocation, choices) = (worker.invocation, worker.invocation.choices());
    let describe = |workspace: &Workspace| {
        workspace.settings.describe(workspace.options()) + &workspace.settings.describe_classifier(workspace.repo())
    };
    let clones: Vec<Option<String>> = match &worker.clones {
        Clones::Here(here) => vec![Some(describe(here))],
        // Each clone has settings and ignore lists of its own. One that cannot be opened says so in its records.
        Clones::Below(repos, _) => {
            let open = |name: &str| Workspace::open(Some(&workspace::clone_folder(repos, name)?), &choices);
            let names: BTreeSet<&str> = jobs.iter().filter_map(Job::repo_name).collect();
            names.into_iter().map(|name| open(name).as_ref().ok().map(describe)).collect()
        }
    };
    let dated = jobs.iter().filter_map(Job::listed).filter_map(|listed| Some((&listed.name, listed.reported?)));
    let all = format!(
        "{:?}",
        (
            (env!("CARGO_PKG_VERSION"), shape, clones, invocation.flag("strict"), &invocation.args.choice.message),
            (&choices.paths, &choices.tags, &choices.branches),
            (
                (invocation.args.choice.all_commits, &choices.extensions, invocation.args.method.no_date_filter),
                &invocation.args.reach.backport,
                &invocation.args.reach.fixes_of
            ),
            (&worker.advisory, &worker.joint_fixes, worker.reported, &worker.issues, dated.collect::<Vec<_>>()),
        )
    );
    let symptom = jobs.iter().find_map(|job| {
        if let Job::Uncommitted(_, fix) = job { Some(fix).filter(|subject| subject.symptom().is_some()) } else { None }
    });
    let all = symptom.map_or(all.clone(), |symptom| format!("{all}{symptom:?}"));
    let proving = &invocation.args.proving;
    let all = if proving.run.is_some() { format!("{all}{proving:?}{:?}", invocation.args.symptom.good) } else { all };
    format!("v1-{:012x}{RELEASE:04x}", hash(all.as_bytes()) >> 16)
}

/// The first release had no marker, so its digests end in anything.
pub fn is_of_first_release(digest: &str) -> bool {
    let marker = digest.strip_prefix("v1-").filter(|digits| digits.len() == 16).and_then(|digits| digits.get(12..));
    marker
        .and_then(|marker| u16::from_str_radix(marker, 16).ok())
        .is_some_and(|marker| !(2..=RELEASE).contains(&marker))
}
