//! Works out what a dataset says about its own making, so that a paper can cite it and another run can repeat it.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::base::error::Result;
use crate::commands::command::{Command, Input};
use crate::data::Id;
use crate::render::safe::shell_quoted;
use crate::repo::{Config, Repo};
use crate::report::dataset::DatasetOrigin;
use crate::session::Session;
use crate::session::settings::keys::{self, SettingKind};

/// These options choose which rows are written, or how. They change no value in a row.
#[rustfmt::skip]
const OPTIONS_LEFT_OUT: &[&str] = &[
    "dataset", "format", "output", "jobs", "progress", "no-progress", "since", "until", "author", "max-count", "results",
];
/// This is the one personal setting that can change a label. The others may hold an address or a secret.
const MODEL_SETTING: &str = "llm.model";

/// The digests of the options under which the fixes were traced.
#[derive(Default)]
pub struct LabelDigests {
    /// This run's own options have this digest.
    pub own: String,
    /// These are the digests in the saved results, if the labels come from any.
    pub saved: BTreeSet<String>,
}

/// `commits` is the whole range, with children before their parents.
pub fn describe(command: &Command, session: &Session, commits: &[Id], digests: LabelDigests) -> Result<DatasetOrigin> {
    let mut words = vec!["git".to_owned()];
    for setting in chosen_settings(&session.settings.config) {
        words.extend(["-c".to_owned(), setting]);
    }
    words.extend(["szz".to_owned(), "--dataset".to_owned()]);
    let kept = command.typed.spellings.iter().filter(|typed| !OPTIONS_LEFT_OUT.contains(&typed.long_name.as_str()));
    words.extend(kept.map(|typed| typed.text.clone()));
    // Results that were traced under this run's own options give the same rows as tracing again, so they go unnamed.
    if let Input::Results(saved) = &command.input
        && digests.saved.iter().any(|digest| *digest != digests.own)
    {
        words.extend(saved.files.iter().map(|file| format!("--results={}", file.display())));
    }
    if !command.method.paths.is_empty() {
        words.push("--".to_owned());
        words.extend(command.method.paths.iter().map(|path| path.to_string_lossy().into_owned()));
    }
    Ok(DatasetOrigin {
        digests: if digests.saved.is_empty() { vec![digests.own] } else { digests.saved.into_iter().collect() },
        tips: tips_of(session.repo(), commits)?,
        command: words.iter().map(|word| shell_quoted(word)).collect::<Vec<_>>().join(" "),
    })
}

/// Returns `szz.<name>=<value>` for each value that the user or the project has set.
fn chosen_settings(config: &Config) -> Vec<String> {
    let mut chosen = Vec::new();
    for key in keys::all().filter(|key| key.kind != SettingKind::Personal || key.name == MODEL_SETTING) {
        let name = format!("szz.{}", key.name);
        // The defaults come first among the values.
        for value in config.values_of(&name).skip(key.defaults.len()) {
            chosen.push(format!("{name}={}", value.text.as_deref().unwrap_or("true")));
        }
    }
    chosen
}

/// Returns those of the commits that are parents of none of the others.
fn tips_of(repo: &Repo, commits: &[Id]) -> Result<Vec<Id>> {
    let mut awaited_parents = FxHashSet::default();
    let mut tips = Vec::new();
    for &id in commits {
        if !awaited_parents.remove(&id) {
            tips.push(id);
        }
        awaited_parents.extend(repo.parents(id)?);
    }
    Ok(tips)
}
