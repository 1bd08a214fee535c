//! Which writer the options ask for.

use super::args::Format;
use super::switches::Invocation;
use super::{display, settings};
use crate::error::{Error, Result};
use crate::repo::Config;
use crate::report::{Csv, Detail, Json, Pyszz, Report, Text};

/// The options that shape the output, with settings applied.
#[derive(Debug)]
pub struct Shape {
    pub format: Format,
    top: Option<usize>,
    explain: bool,
    list: bool,
}

impl Shape {
    pub fn new(invocation: &Invocation, config: &Config) -> Result<Self> {
        let (args, output) = (&invocation.args, &invocation.args.output);
        let configured = settings::choice(config, "szz.format")?;
        let only_text = output.oneline || output.show_patch;
        let shape = Self {
            format: output.format.or(configured.filter(|_| !only_text)).unwrap_or(Format::Text),
            top: output.top.map(|top| top as usize).or(settings::number(config, "szz.top", 1)?),
            explain: invocation.switch("explain", config, "szz.explain")?,
            list: output.list,
        };
        if args.batch.resume && !matches!(shape.format, Format::Json | Format::Csv | Format::Pyszz) {
            return Err(Error::usage("--resume needs --format=json, csv or pyszz"));
        }
        Ok(shape)
    }

    pub fn report(&self, invocation: &Invocation, config: &Config, terminal: bool) -> Result<Box<dyn Report>> {
        let look = display::look(&invocation.args.output.display, config, terminal)?;
        Ok(match self.format {
            Format::Json => Box::new(Json { top: self.top.unwrap_or(10), explain: self.explain }),
            Format::Csv => Box::new(Csv { top: self.top.unwrap_or(3) }),
            Format::Pyszz => Box::new(Pyszz::default()),
            Format::Text => {
                let oneline = invocation.switch("oneline", config, "szz.oneline")?;
                let patch = invocation.switch("show_patch", config, "szz.showPatch")?;
                Box::new(Text::new(
                    look,
                    Detail { oneline, patch, explain: self.explain, list: self.list, top: self.top.unwrap_or(3) },
                ))
            }
        })
    }
}
