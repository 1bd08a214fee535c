//! Finds the lines that frames mean when they name only a function, as those of a kernel oops do.

use std::ops::Range;

use regex::bytes::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::error::{Context, Result};
use crate::data::{File, LineSpan};
use crate::repo::Repo;
use crate::text::failure::Frame;
use crate::text::lines::indent;
use crate::text::syntax::distinct_lines_with_word;

/// Only this many functions are looked for, from the innermost outwards.
const MAX_FUNCTIONS: usize = 32;

/// The places where a commit's C files define the functions that a trace names.
pub struct FunctionDefinitions<'a> {
    by_name: FxHashMap<&'a str, Vec<LineSpan>>,
}

impl<'a> FunctionDefinitions<'a> {
    /// Searches the files, which are read only if some frame names a function and no file.
    pub fn find(repo: &Repo, files: &[&File], frames: &'a [Frame]) -> Result<Self> {
        let mut seen = FxHashSet::default();
        let bare = frames.iter().filter(|frame| frame.is_bare_function()).map(|frame| frame.function.as_str());
        let names: Vec<&str> = bare.filter(|name| seen.insert(*name)).take(MAX_FUNCTIONS).collect();
        let mut by_name: FxHashMap<&str, Vec<LineSpan>> = FxHashMap::default();
        if names.is_empty() {
            return Ok(Self { by_name });
        }
        let alternatives: Vec<String> = names.iter().map(|name| regex::escape(name)).collect();
        let any_name = Regex::new(&format!(r"(?-u)({})\s*\(", alternatives.join("|")))
            .context(|| "cannot search for the functions of the trace")?;
        let c_files = files.iter().filter(|file| file.path.extension() == b"c");
        repo.prefetch(c_files.clone().map(|file| file.blob))?;
        for &file in c_files {
            let text = repo.text(file.blob)?;
            for found in any_name.find_iter(text.bytes()) {
                // Calls are indented, which spares parsing the files that have nothing else.
                let line = text.line_at(found.start());
                if indent(text.line(line)) == 0
                    && let Some(function) = repo.function_at(file, line)?
                    && let Some(name) = names.iter().find(|name| **name == function.name)
                {
                    by_name.entry(name).or_default().push(LineSpan { file: file.clone(), lines: function.lines });
                }
            }
        }
        by_name.values_mut().for_each(Vec::dedup);
        Ok(Self { by_name })
    }

    /// Returns the definition of a function. Of several, it takes the one whose file defines most of the trace's other
    /// functions. When that does not decide, it warns and returns `None`.
    pub fn of(&self, name: &str, warnings: &mut Vec<String>) -> Option<&LineSpan> {
        let namesakes = self.by_name.get(name)?;
        let functions_in_file = |definition: &LineSpan| {
            self.by_name.values().filter(|spans| spans.iter().any(|span| span.file == definition.file)).count()
        };
        let most = namesakes.iter().map(functions_in_file).max()?;
        let mut best = namesakes.iter().filter(|definition| functions_in_file(definition) == most);
        let first = best.next()?;
        let Some(second) = best.next() else { return Some(first) };
        let place = |span: &LineSpan| format!("{}:{}", span.file.path, span.lines.start + 1);
        let warning = format!("`{name}` was left out: it could be {} or {}", place(first), place(second));
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
        None
    }
}

/// Returns the lines of a function's definition that name the function which it called.
pub fn calls_in(repo: &Repo, caller: &LineSpan, callee: &str) -> Result<Vec<Range<u32>>> {
    let text = repo.text(caller.file.blob)?;
    let lines = distinct_lines_with_word(&text, caller.lines.clone(), callee.as_bytes());
    Ok(lines.map(|line| line..line + 1).collect())
}
