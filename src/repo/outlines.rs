//! The syntax of files in the repository, parsed whole or only around one line, and cached.

use std::ops::Range;
use std::sync::Arc;

use super::caches::OutlineKey;
use super::repository::Repo;
use crate::base::error::Result;
use crate::base::meter::{self, WorkKind};
use crate::data::{File, Id, Path};
use crate::text::syntax::{self, Function, Language, Outline};

impl Repo {
    /// Returns the outline of a whole file, or `None` when its language has no grammar or it is past the limits.
    pub fn outline(&self, path: &Path, blob: Id) -> Result<Option<Arc<Outline>>> {
        let every_line = 0..self.text(blob)?.len();
        self.outline_of_lines(Language::of(path), blob, vec![every_line])
    }

    /// Returns an outline that holds the definition in which the line lies, and those that enclose it. This costs a
    /// fraction of the whole file's outline.
    pub fn outline_around(&self, file: &File, line: u32) -> Result<Option<Arc<Outline>>> {
        let language = Language::of(&file.path);
        if !language.has_grammar() {
            return Ok(None);
        }
        let section = syntax::section_around(language, &*self.text(file.blob)?, line);
        let outline = self.outline_of_lines(language, file.blob, section)?;
        // Errors suggest that the cut went through a string. C has errors wherever it has macros, and no such strings.
        if outline.as_ref().is_some_and(|outline| outline.has_errors) && language.family() != "C" {
            return self.outline(&file.path, file.blob);
        }
        Ok(outline)
    }

    fn outline_of_lines(
        &self,
        language: &'static Language,
        blob: Id,
        lines: Vec<Range<u32>>,
    ) -> Result<Option<Arc<Outline>>> {
        if !language.has_grammar() {
            return Ok(None);
        }
        let key = OutlineKey { blob, language: language.name, lines: lines.clone() };
        meter::note(WorkKind::Parses, &key, 1);
        self.caches.outlines.get_or(key, || Ok(syntax::outline(language, &*self.text(blob)?, &lines).map(Arc::new)))
    }

    /// Returns the function in which a line lies, from the syntax tree where there is one and else from the look of
    /// the lines.
    pub fn function_at(&self, file: &File, line: u32) -> Result<Option<Function>> {
        if let Some(outline) = self.outline_around(file, line)?
            && let Some(function) = outline.function_at(line)
        {
            return Ok(Some(function.clone()));
        }
        Ok(syntax::function_at(Language::of(&file.path), &*self.text(file.blob)?, line))
    }
}
