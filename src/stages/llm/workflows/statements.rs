//! Asks the locator for the faulty statements of the code before the fix, and finds the lines that it quotes.

use serde::Deserialize;
use serde_json::Value;

use super::schema;
use crate::base::error::{Error, Result};
use crate::data::FileLine;
use crate::stages::llm::model_text::is_quoted_from;
use crate::stages::llm::role::ModelRole;
use crate::stages::llm::role_runner::RoleRunner;
use crate::stages::llm::tools::{ECHOED_CHARACTERS, Toolbox, as_data, clipped, resolve_file};

/// The locator is asked for up to this many statements, and any more are ignored.
const MAX_STATEMENTS: usize = 3;

/// The locator's answer, as the model wrote it.
#[derive(Deserialize)]
struct LocatorAnswer {
    statements: Vec<Statement>,
}

/// One statement that the locator holds to be faulty. Serde puts this type's name in the objection to a malformed one,
/// so the name is part of a prompt.
#[derive(Deserialize)]
struct Statement {
    path: String,
    /// The line's number, counted from 1, which may well be wrong.
    line: i64,
    code: String,
}

/// Returns the lines before the fix that the locator picks, of which there is at least one.
pub fn ask_for_faulty_lines(runner: &mut RoleRunner<'_>, instructions: &str, question: &str) -> Result<Vec<FileLine>> {
    let toolbox = runner.toolbox;
    let locator = ModelRole::without_tools("locator", instructions, answer_schema());
    runner.ask(&locator, as_data(question), |answer: LocatorAnswer| {
        if answer.statements.is_empty() {
            return Err(Error::new("name at least one statement"));
        }
        answer.statements.iter().take(MAX_STATEMENTS).map(|statement| statement.locate(toolbox)).collect()
    })
}

fn answer_schema() -> Value {
    let statement =
        schema::object(&[("path", schema::string()), ("line", schema::integer()), ("code", schema::string())]);
    schema::object(&[("statements", schema::list_of(statement))])
}

impl Statement {
    /// Returns the line that holds the statement. Models miscount lines, so the quoted code decides, and the number only
    /// chooses among lines that are alike.
    fn locate(&self, toolbox: &Toolbox) -> Result<FileLine> {
        let version = resolve_file(toolbox, toolbox.parent, &self.path)?;
        let text = toolbox.repo().text(version.blob)?;
        let code = self.code.trim().lines().next().unwrap_or_default();
        let nearest_holder = (0..text.len())
            .filter(|&line| is_quoted_from(code, &String::from_utf8_lossy(text.line(line))))
            .min_by_key(|&line| i64::from(line + 1).abs_diff(self.line));
        let Some(line) = nearest_holder else {
            let code = clipped(code, ECHOED_CHARACTERS);
            return Err(Error::new(format!("'{code}' is not in {} before the fix", self.path)));
        };
        Ok(FileLine { version, line })
    }
}
