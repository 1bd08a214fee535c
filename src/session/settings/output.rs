//! Defaults for what is written, and for how a run goes about it.

use super::keys::Kind::{Personal, Single};
use super::keys::{Key, key};
use super::values;
use crate::base::error::Result;
use crate::repo::Config;
use crate::report::Format;

#[rustfmt::skip]
pub(super) const KEYS: &[Key] = &[
    key("format", Single, &["text"], "The default for --format."),
    key("top", Single, &[], "The default for --top."),
    key("oneline", Single, &["false"], "The default for --oneline."),
    key("explain", Single, &["false"], "The default for --explain."),
    key("showPatch", Single, &["false"], "The default for -p."),
    key("jobs", Personal, &[], "The default for -j."),
    key("progress", Personal, &[], "The default for --progress."),
    key("releases", Single, &["false"], "The default for --releases."),
    key("trailer", Single, &["Fixes: %h (\"%s\")"], "What --trailer prints. %h is the id in 12 or more digits, %H the whole id, %s the subject."),
    key("osv.repo", Single, &[], "The repository's URL in OSV records; by default that of the remote origin."),
];

pub struct Output {
    pub format: Option<Format>,
    pub top: Option<usize>,
    pub oneline: bool,
    pub explain: bool,
    pub show_patch: bool,
    pub jobs: Option<usize>,
    pub progress: Option<bool>,
    pub releases: bool,
    /// A bad template stops only the runs that print it.
    pub trailer: Result<String>,
    pub osv_repo: Option<String>,
}

impl Output {
    pub(super) fn read(config: &Config) -> Result<Self> {
        let names_a_commit = |text: &str| {
            if text.contains("%h") || text.contains("%H") {
                Ok(text.to_owned())
            } else {
                Err("expected %h or %H in it")
            }
        };
        Ok(Self {
            format: values::choice(config, "szz.format")?,
            top: values::number(config, "szz.top", 1)?,
            oneline: values::switch(config, "szz.oneline")?,
            explain: values::switch(config, "szz.explain")?,
            show_patch: values::switch(config, "szz.showPatch")?,
            jobs: values::number(config, "szz.jobs", 0)?,
            progress: config.boolean("szz.progress")?,
            releases: values::switch(config, "szz.releases")?,
            trailer: config.parse("szz.trailer", names_a_commit).map(Option::unwrap_or_default),
            osv_repo: config.string("szz.osv.repo")?.map(str::to_owned),
        })
    }
}
