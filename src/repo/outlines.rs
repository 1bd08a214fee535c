//! Syntax trees of files, and of the definition around one line.

use std::ops::Range;
use std::sync::Arc;

use super::Repo;
use crate::base::error::Result;
use crate::base::meter::{self, Task};
use crate::data::{File, Id, Path};
use crate::text::syntax::{self, Function, Language, Outline};

impl Repo {
    /// Of the whole file. `None` when it has no grammar or is past the limits.
    pub fn outline(&self, path: &Path, blob: Id) -> Result<Option<Arc<Outline>>> {
        let whole = 0..self.text(blob)?.len();
        self.outline_of(Language::of(path), blob, vec![whole])
    }

    /// Holds the definition that the line lies in and those around that, at a fraction of the whole file's cost.
    pub fn outline_around(&self, file: &File, line: u32) -> Result<Option<Arc<Outline>>> {
        let language = Language::of(&file.path);
        if !language.has_grammar() {
            return Ok(None);
        }
        let section = syntax::section_around(language, &*self.text(file.blob)?, line);
        match self.outline_of(language, file.blob, section)? {
            // The cut may have gone through a string. C has errors wherever it has macros, and no such strings.
            Some(outline) if outline.has_errors && language.family() != "C" => self.outline(&file.path, file.blob),
            found => Ok(found),
        }
    }

    fn outline_of(
        &self,
        language: &'static Language,
        blob: Id,
        lines: Vec<Range<u32>>,
    ) -> Result<Option<Arc<Outline>>> {
        if !language.has_grammar() {
            return Ok(None);
        }
        let key = (blob, language.name, lines.clone());
        meter::note(Task::Parses, &key, 1);
        self.caches.outlines.get_or(key, || Ok(syntax::outline(language, &*self.text(blob)?, &lines).map(Arc::new)))
    }

    /// From the syntax tree where there is one, else from the look of the lines.
    pub fn function_at(&self, file: &File, line: u32) -> Result<Option<Function>> {
        let parsed = self.outline_around(file, line)?.and_then(|outline| outline.function_at(line).cloned());
        Ok(match parsed {
            None => syntax::function_at(Language::of(&file.path), &*self.text(file.blob)?, line),
            found => found,
        })
    }
}
