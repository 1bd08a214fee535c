//! Joins a command with the settings of the place where it runs.

use std::path::PathBuf;
use std::sync::Arc;

use super::command::Command;
use super::console::{self, Console, OutputFile, refuse_overwriting};
use super::output::OutputPlan;
use crate::base::error::Result;
use crate::render::DisplayStyle;
use crate::repo::Repo;
use crate::session::Session;
use crate::session::settings::Settings;

/// What every action on fixes starts from: the command, the current repository, the settings, and the output that
/// follows from them.
pub struct RunContext<'a> {
    pub command: &'a Command,
    /// The current repository, or `None` for a run that works on other clones or needs no repository.
    pub session: Option<Arc<Session>>,
    pub settings: Arc<Settings>,
    pub plan: OutputPlan,
}

impl<'a> RunContext<'a> {
    /// Applies the settings to the console and to the output, and shows the session's warnings.
    pub fn new(command: &'a Command, session: Option<Arc<Session>>, console: &mut Console) -> Result<Self> {
        let settings = match &session {
            Some(session) => session.settings.clone(),
            None => Arc::new(Settings::without_repository()?),
        };
        console.configure(&settings.config)?;
        if let Some(session) = &session {
            console.warnings(&session.warnings);
        }
        let plan = OutputPlan::new(command, &settings)?;
        Ok(Self { command, session, settings, plan })
    }

    pub fn repo(&self) -> Option<&Repo> {
        self.session.as_deref().map(Session::repo)
    }

    /// Returns whether the user chose to see progress, or `None` when that is left to the console.
    pub fn wants_progress(&self) -> Option<bool> {
        self.command.output.progress.or(self.settings.output.progress)
    }

    /// Returns the colours, the date format and the length of ids that text is written with.
    pub fn look(&self) -> Result<DisplayStyle> {
        let output = &self.command.output;
        let config = &self.settings.config;
        let is_terminal = output.destination.file().is_none() && console::stdout_is_watched(config)?;
        console::look(&output.display, config, is_terminal)
    }

    /// Opens the file of `-o`, or returns `None` when there is none. It refuses a file that the run reads: one that the
    /// command line or the settings name, or one of `more_inputs`.
    pub fn open_output_file(&self, more_inputs: Vec<(String, PathBuf)>) -> Result<Option<OutputFile>> {
        let Some(path) = self.command.output.destination.file() else { return Ok(None) };
        let mut inputs = self.command.typed.input_files.clone();
        inputs.extend(self.settings.files(self.repo(), &self.command.method));
        inputs.extend(more_inputs);
        refuse_overwriting(path, inputs)?;
        OutputFile::open(path).map(Some)
    }
}
