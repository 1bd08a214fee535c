//! Reads the settings that say what is written, and how a run goes about it.

use super::values;
use crate::base::error::Result;
use crate::repo::Config;
use crate::report::Format;

/// The defaults for the flags that shape a run's output. Each field is the setting of its name.
pub struct OutputSettings {
    pub format: Option<Format>,
    pub top: Option<usize>,
    pub oneline: bool,
    pub explain: bool,
    pub show_patch: bool,
    pub jobs: Option<usize>,
    pub progress: Option<bool>,
    pub releases: bool,
    /// This is the template for `--trailer`. A bad one is kept as an error, so that it stops only the runs that print it.
    pub trailer: Result<String>,
    pub ask_for_trailer: Option<bool>,
    pub osv_repo: Option<String>,
}

impl OutputSettings {
    pub(super) fn read(config: &Config) -> Result<Self> {
        Ok(Self {
            format: values::choice(config, "szz.format")?,
            top: values::number_at_least(config, "szz.top", 1)?,
            oneline: values::switch(config, "szz.oneline")?,
            explain: values::switch(config, "szz.explain")?,
            show_patch: values::switch(config, "szz.showPatch")?,
            jobs: values::number_at_least(config, "szz.jobs", 0)?,
            progress: config.boolean("szz.progress")?,
            releases: values::switch(config, "szz.releases")?,
            trailer: config.parse("szz.trailer", parse_trailer_template).map(Option::unwrap_or_default),
            ask_for_trailer: config.boolean("szz.askForTrailer")?,
            osv_repo: config.string("szz.osv.repo")?.map(str::to_owned),
        })
    }
}

fn parse_trailer_template(text: &str) -> Result<String, &'static str> {
    let names_the_commit = text.contains("%h") || text.contains("%H");
    if names_the_commit { Ok(text.to_owned()) } else { Err("expected %h or %H in it") }
}
