//! Shows ids, paths, dates and names as the user's git settings ask. None of these settings changes an answer.

use super::date::DateFormat;
use super::palette::Palette;
use super::safe::{NonAscii, printable, quoted_path};
use crate::data::{Commit, Id, Path, Signature};
use crate::repo::Repo;

/// The user's choices of how things are shown in a terminal. The default has no colour.
#[derive(Clone)]
pub struct DisplayStyle {
    pub palette: Palette,
    /// The digits of an abbreviated id. With `None`, the repository's size decides.
    pub abbrev: Option<usize>,
    pub date: DateFormat,
    /// Tells whether people are shown under the names that `.mailmap` gives them.
    pub mailmap: bool,
    /// Tells whether the characters of a path that are not ASCII are escaped, as under `core.quotePath`.
    pub quote_path: bool,
    /// The columns of the terminal. Text that goes elsewhere has none, and its lines are never broken.
    pub width: Option<usize>,
}

impl Default for DisplayStyle {
    fn default() -> Self {
        Self {
            palette: Palette::default(),
            abbrev: None,
            date: DateFormat::short(),
            mailmap: true,
            quote_path: true,
            width: None,
        }
    }
}

impl DisplayStyle {
    /// Returns the id abbreviated and coloured.
    pub fn id(&self, repo: &Repo, id: Id) -> String {
        self.palette.commit.style(repo.abbreviate(id, self.abbrev)).to_string()
    }

    /// Returns the path, in quotes if git would quote it.
    pub fn path(&self, path: &Path) -> String {
        self.prefixed_path("", path)
    }

    /// Returns the path after a prefix such as `a/`, which goes inside any quotes.
    pub(super) fn prefixed_path(&self, prefix: &str, path: &Path) -> String {
        quoted_path(prefix, path, if self.quote_path { NonAscii::Escape } else { NonAscii::Keep })
    }

    /// Returns the text in the style of a side remark. An empty text stays empty, with no colour codes.
    pub fn note(&self, text: &str) -> String {
        if text.is_empty() { String::new() } else { self.palette.note.style(text).to_string() }
    }

    /// Returns the person's name, which the caller must still make printable.
    pub fn name(&self, repo: &Repo, person: &Signature) -> String {
        if self.mailmap { repo.mailmapped(person).name } else { person.name.clone() }
    }

    /// Returns the commit's id and subject, such as `a17d3e0 Add UserService`.
    pub fn title(&self, repo: &Repo, commit: &Commit) -> String {
        format!("{} {}", self.id(repo, commit.id), printable(&commit.subject_line()))
    }

    /// Returns the title followed by the date and the author, such as `a17d3e0 Add UserService (2021-03-04, A U Thor)`.
    pub fn title_and_byline(&self, repo: &Repo, commit: &Commit) -> String {
        format!("{} {}", self.title(repo, commit), self.byline(repo, commit))
    }

    /// Returns the date and the author, such as `(2021-03-04, A U Thor)`.
    pub fn byline(&self, repo: &Repo, commit: &Commit) -> String {
        let name = self.name(repo, &commit.author);
        let date = commit.author.time.map_or("no date".into(), |time| self.date.show(time));
        let byline = if name.is_empty() { format!("({date})") } else { format!("({date}, {name})") };
        printable(&byline).into_owned()
    }
}
