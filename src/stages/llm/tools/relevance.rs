//! Tells which lines of an earlier commit have to do with the fix.

use super::toolbox::Toolbox;
use super::vocabulary::{names_on_line, names_on_lines};
use crate::base::error::Result;
use crate::data::{File, FileLine, Id, fixed_lines};
use crate::text::syntax::Language;

/// A line must share this many words with the fix's message before that is more than chance.
const FEWEST_SHARED_WORDS: usize = 2;

/// Returns the lines of a commit to which the offline analysis was led. The surest come first: those traced from the
/// lines that the fix changes, then those that a search found, and then those traced from any other line.
pub fn lines_traced_to(toolbox: &Toolbox, commit: Id) -> Vec<&FileLine> {
    let trails = &toolbox.analysis.trails;
    let from_fixed_lines = fixed_lines(trails).flat_map(|trail| &trail.steps).map(|step| &step.place);
    let from_searches = toolbox.candidate(commit).into_iter().flat_map(|candidate| &candidate.evidence_lines);
    let from_any_line = trails.iter().flat_map(|trail| &trail.steps).map(|step| &step.place);
    from_fixed_lines.chain(from_searches).chain(from_any_line).filter(|spot| spot.version.commit == commit).collect()
}

/// Tells whether a line of any version has to do with the fix: by a name on it, by its words, or because its function
/// is, calls or is called by one that the fix changes.
pub fn bears_on_fix(toolbox: &Toolbox, file: &File, line: u32) -> Result<bool> {
    let vocabulary = &toolbox.vocabulary;
    let language = Language::of(&file.path);
    let text = toolbox.repo().text(file.blob)?;

    let names = names_on_line(language, &text, line);
    let shares_a_name = names.iter().any(|name| {
        vocabulary.changed_names.contains(name)
            || vocabulary.nearby_names.contains(name)
            || vocabulary.is_fixed_function(name)
    });
    if shares_a_name || vocabulary.count_message_words(&names) >= FEWEST_SHARED_WORDS {
        return Ok(true);
    }

    let Some(function) = toolbox.repo().function_at(file, line)? else { return Ok(false) };
    let name = function.name.as_bytes();
    let is_called_by_fixed_code =
        vocabulary.names_in_functions.contains(name) || vocabulary.changed_names.contains(name);
    if vocabulary.is_fixed_function(name) || is_called_by_fixed_code {
        return Ok(true);
    }
    let names_in_body = names_on_lines(language, &text, function.lines);
    Ok(names_in_body.iter().any(|callee| vocabulary.is_fixed_function(callee)))
}
