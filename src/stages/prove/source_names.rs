//! Tells whether an old commit's source has a name that the test uses.
//!
//! A test of an option that a commit does not know may fail just as it does with the bug, so the name's absence is the
//! only way to tell the two apart. And once a run has failed for want of a name, no commit without it need be run.

use std::collections::BTreeSet;

use gix::bstr::ByteSlice;
use rustc_hash::FxHashMap;

use super::discovery::is_test_file;
use crate::base::error::Result;
use crate::data::{File, FileRole, FileRoles, Id};
use crate::repo::Repo;
use crate::text::message::pattern;

/// A commit with more files than this is not searched, since that could take longer than a run.
const MAX_FILES_SEARCHED: usize = 20_000;
/// Only this many of the names that one run misses are looked for.
const MAX_MISSED_NAMES: usize = 8;

/// Searches the source of any commit for names. Documentation and tests do not count.
pub struct SourceNames<'a> {
    repo: &'a Repo,
    roles: &'a FileRoles,
    buggy_commit: Id,
    /// For each name, this tells of each blob that has been read whether the name is in it.
    known: FxHashMap<String, FxHashMap<Id, bool>>,
}

impl<'a> SourceNames<'a> {
    pub fn new(repo: &'a Repo, roles: &'a FileRoles, buggy_commit: Id) -> Self {
        Self { repo, roles, buggy_commit, known: FxHashMap::default() }
    }

    /// Tells whether the buggy commit's source has a name that this commit's lacks. A commit that cannot be searched
    /// lacks nothing.
    pub fn is_newer_than(&mut self, name: &str, commit: Id) -> bool {
        matches!(self.is_in(name, commit), Ok(Some(false))) && self.has(name, self.buggy_commit)
    }

    /// Returns the names that a run's output says are missing, and that are indeed newer than its commit.
    pub fn missed_in(&mut self, output: &str, commit: Id) -> Vec<String> {
        let mut names = names_said_to_be_missing(output);
        names.retain(|name| self.is_newer_than(name, commit));
        names
    }

    /// Tells whether a commit's source is known to have a name, or any other piece of text.
    pub fn has(&mut self, text: &str, commit: Id) -> bool {
        matches!(self.is_in(text, commit), Ok(Some(true)))
    }

    /// Returns the distinct lines of a commit's source that have a name, without their indentation. A commit that cannot
    /// be searched has none.
    pub fn lines_with(&self, name: &str, commit: Id) -> Vec<String> {
        let search = || -> Result<Vec<String>> {
            let files = self.source_files(commit)?.unwrap_or_default();
            self.repo.prefetch(files.iter().map(|file| file.blob))?;
            let mut found = BTreeSet::new();
            for file in files {
                let text = self.repo.text(file.blob)?;
                let lines = text.bytes().lines().filter(|line| has_word(line, name));
                found.extend(lines.map(|line| line.trim_ascii().to_str_lossy().into_owned()));
            }
            Ok(found.into_iter().collect())
        };
        search().unwrap_or_default()
    }

    /// Returns `None` for a commit that is too large to search.
    fn source_files(&self, commit: Id) -> Result<Option<Vec<File>>> {
        let mut files = self.repo.files(commit)?;
        if files.len() > MAX_FILES_SEARCHED {
            return Ok(None);
        }
        files.retain(|file| self.is_source(file));
        Ok(Some(files))
    }

    fn is_in(&mut self, name: &str, commit: Id) -> Result<Option<bool>> {
        let Some(mut files) = self.source_files(commit)? else { return Ok(None) };
        let known = self.known.entry(name.to_owned()).or_default();
        if files.iter().any(|file| known.get(&file.blob) == Some(&true)) {
            return Ok(Some(true));
        }
        files.retain(|file| !known.contains_key(&file.blob));
        self.repo.prefetch(files.iter().map(|file| file.blob))?;
        for file in files {
            let has_name = has_word(self.repo.text(file.blob)?.bytes(), name);
            known.insert(file.blob, has_name);
            if has_name {
                return Ok(Some(true));
            }
        }
        Ok(Some(false))
    }

    fn is_source(&self, file: &File) -> bool {
        self.roles.of(&file.path) != FileRole::Documentation && !is_test_file(self.roles, &file.path)
    }
}

/// Tells whether the text has the word, other than as a part of a longer one.
pub fn has_word(text: &[u8], word: &str) -> bool {
    let continues_word = |byte: Option<&u8>| byte.is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let stands_alone =
        |start: usize| !continues_word(text[..start].last()) && !continues_word(text.get(start + word.len()));
    !word.is_empty() && text.find_iter(word).any(stands_alone)
}

/// Returns the names that Python, Node, Go or Rust says it cannot find.
fn names_said_to_be_missing(output: &str) -> Vec<String> {
    let complaint = pattern!(
        r"(?x) (?: cannot\ import\ name | has\ no\ attribute | unexpected\ keyword\ argument | an\ export\ named )\ '(\w+)'
          | (\w+)\)?\ is\ not\ a\ (?:function|constructor)
          | \.go:[0-9:]+\ (?: undefined:\ (?:\w+\.)? | .*\ has\ no\ field\ or\ method\ | unknown\ field\ '? )(\w+)
          | error\[E[0-9]+\]:\ (?: no\ [a-z\ ]+\ named | cannot\ find\ [a-z,\ ]+ | unresolved\ import )\ `(?:\w+::)*(\w+)`"
    );
    let mut names: Vec<String> = Vec::new();
    for name in complaint.captures_iter(output).filter_map(|found| found.iter().skip(1).flatten().next()) {
        if names.len() < MAX_MISSED_NAMES && !names.iter().any(|known| known == name.as_str()) {
            names.push(name.as_str().to_owned());
        }
    }
    names
}

#[test]
fn each_language_says_which_name_is_missing() {
    for output in [
        "E   ImportError: cannot import name 'tax' from 'shop' (/w/shop.py)",
        "AttributeError: module 'shop' has no attribute 'tax'",
        "TypeError: price() got an unexpected keyword argument 'tax'",
        "TypeError: shop.tax is not a function",
        "TypeError: (0 , _shop.tax) is not a function",
        "SyntaxError: The requested module '../shop.mjs' does not provide an export named 'tax'",
        "./shop_test.go:6:5: undefined: shop.tax",
        "./shop_test.go:6:7: c.tax undefined (type Cart has no field or method tax)",
        "./shop_test.go:6:12: unknown field tax in struct literal of type Cart",
        "error[E0599]: no method named `tax` found for struct `Cart` in the current scope",
        "error[E0425]: cannot find function `tax` in this scope",
        "error[E0432]: unresolved import `shop::tax`",
    ] {
        assert_eq!(names_said_to_be_missing(output), ["tax"], "{output}");
    }
    assert!(names_said_to_be_missing("AssertionError: expected undefined: tax").is_empty());
}
