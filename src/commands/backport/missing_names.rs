//! Finds the names that a pick uses and the branch lacks, such as a helper that was added just before the fix.
//!
//! Names are matched by their spelling alone. So a name counts as missing only when the code before the pick defines
//! it, and the branch has that word nowhere in the definition's scope: the function, the file, or the whole project.
//! The name of a C header counts too, and so does one that the pick leaves undefined by removing its import.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use gix::bstr::ByteSlice;
use rustc_hash::FxHashMap;

use super::branch::Branch;
use super::dropped_imports::{StrandedUse, stranded_uses};
use crate::base::error::{Result, unless_damaged};
use crate::data::{Change, DependencyKind, File, FileVersion, Id, Path};
use crate::repo::PickSandbox;
use crate::text::lines::{Hunk, Text, Whitespace, hash, map_range_back};
use crate::text::message::pattern;
use crate::text::syntax::{
    DefinitionPlace, Language, Token, TokenKind, definition_of, distinct_lines_with_word, imports, lex, token_lines,
};

/// Definitions are looked for in this many of the files that differ from the branch's, the nearest first.
const MAX_FILES_SEARCHED: usize = 2000;

/// A name that would be undefined on the branch after a pick.
#[derive(Clone)]
pub struct MissingName {
    /// The commit that brought the definition, or that removed the use which would be left without one.
    pub settled_by: Id,
    pub kind: DependencyKind,
}

/// A name on a line that a pick adds.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct UsedName {
    name: Vec<u8>,
    /// Where the use goes in the file as it was before the pick.
    line: u32,
    /// Whether it follows `.` or `->`, so that no variable or import can be meant.
    is_member: bool,
}

/// A pick, and the tree that it would go onto.
#[derive(Clone, Copy)]
struct PickSite<'s> {
    sandbox: &'s PickSandbox<'s>,
    onto: Id,
    /// The parent of the picked commit.
    base: Id,
}

/// Looks for missing names, and remembers which words each file has.
pub struct NameFinder<'a> {
    branch: &'a Branch<'a>,
    /// The sorted hashes of the words of each blob that was read.
    words: RefCell<FxHashMap<Id, Rc<[u64]>>>,
    /// The answers so far, by the tree and then the pick.
    answers: RefCell<FxHashMap<[Id; 2], Vec<MissingName>>>,
}

impl<'a> NameFinder<'a> {
    pub fn new(branch: &'a Branch<'a>) -> Self {
        Self { branch, words: RefCell::default(), answers: RefCell::default() }
    }

    /// Returns the names that the commit `id` uses and the tree `onto` lacks.
    pub fn missing_from(&self, sandbox: &PickSandbox<'_>, onto: Id, id: Id) -> Result<Vec<MissingName>> {
        if let Some(known) = self.answers.borrow().get(&[onto, id]) {
            return Ok(known.clone());
        }
        let repo = self.branch.scene.repo;
        let Some(&base) = repo.parents(id)?.first() else { return Ok(Vec::new()) };
        let missing = self.search(PickSite { sandbox, onto, base }, &repo.patch(id)?.changes)?;
        self.answers.borrow_mut().insert([onto, id], missing.clone());
        Ok(missing)
    }

    fn search(&self, site: PickSite<'_>, changes: &[Change]) -> Result<Vec<MissingName>> {
        let mut missing = Vec::new();
        let mut sought = BTreeSet::new();
        let mut defined_by_pick = BTreeSet::new();
        let mut users = Vec::new();
        for change in changes.iter().filter(|change| Language::of(change.path()).name != Language::text().name) {
            let Some(new) = &change.new else { continue };
            let used = self.names_used(change, &mut defined_by_pick)?;
            let own = site.sandbox.file_at(site.onto, &change.old.as_ref().unwrap_or(new).path)?;
            if let (Some(old), Some(own)) = (&change.old, &own) {
                missing.extend(self.missing_in_own_file(site, old, own, &used)?);
                for StrandedUse { name, line } in stranded_uses(self.branch.scene.repo, change, own)? {
                    let lacks_line = |text: &Text| !text.bytes().contains_str(&line);
                    let remover = self.first_to_satisfy(FileVersion::of(site.base, old), lacks_line)?;
                    let kind = DependencyKind::StopsUsing(name);
                    missing.extend(remover.map(|settled_by| MissingName { settled_by, kind }));
                }
            }
            let own_words = own.map(|own| self.words_of(own.blob)).transpose()?.unwrap_or_default();
            sought.extend(used.into_iter().map(|used| used.name).filter(|name| !has_word(&own_words, name)));
            users.push(new);
        }
        sought.retain(|name| !defined_by_pick.contains(name));
        if !sought.is_empty() {
            missing.extend(self.missing_in_project(site, &users, sought)?);
        }
        missing.extend(self.missing_headers(site, changes)?);
        Ok(missing)
    }

    /// Returns the headers that a pick includes and that came after the fork. What such a header declares is often older,
    /// so no other name would be missed.
    fn missing_headers(&self, site: PickSite<'_>, changes: &[Change]) -> Result<Vec<MissingName>> {
        let repo = self.branch.scene.repo;
        let mut included = BTreeSet::new();
        for change in changes.iter().filter(|change| is_c(change.path())) {
            let diff = repo.file_diff(change)?;
            let added_lines = diff.hunks.iter().flat_map(|hunk| hunk.after.clone());
            included.extend(added_lines.filter_map(|line| included_header(diff.after.line(line))));
        }
        if included.is_empty() {
            return Ok(Vec::new());
        }
        let differing = site.sandbox.changes_between(Some(site.onto), site.sandbox.tree_of(site.base)?)?;
        let newer_files =
            differing.iter().filter(|change| change.old.is_none()).filter_map(|change| change.new.as_ref());
        let mut missing = Vec::new();
        for name in &included {
            if let Some(header) = newer_files.clone().find(|file| is_included_as(&file.path, name))
                && !self.knows_header(site, name)?
            {
                let (placed_by, _) = repo.last_placed(&FileVersion::of(site.base, header))?;
                if !self.branch.history.contains(placed_by) && self.branch.copy_of(placed_by)?.is_none() {
                    missing.push(MissingName { settled_by: placed_by, kind: DependencyKind::Defines(name.clone()) });
                }
            }
        }
        Ok(missing)
    }

    /// Tells whether the branch has a header of this name, or includes one that its build or the system provides.
    fn knows_header(&self, site: PickSite<'_>, name: &str) -> Result<bool> {
        let repo = self.branch.scene.repo;
        let mut on_branch = site.sandbox.changes_between(None, site.onto)?;
        if on_branch.iter().any(|change| is_included_as(change.path(), name)) {
            return Ok(true);
        }
        on_branch.retain(|change| is_c(change.path()));
        repo.prefetch_changes(&on_branch)?;
        for file in on_branch.iter().filter_map(|change| change.new.as_ref()) {
            let Some(text) = unless_damaged(repo.text(file.blob))? else { continue };
            let mut lines = text.bytes().lines().filter(|line| line.contains_str(name));
            if lines.any(|line| included_header(line).is_some_and(|header| header == name)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns the names on the lines that a change adds, except those that these lines define or import. The former
    /// are added to `defined`.
    fn names_used(&self, change: &Change, defined: &mut BTreeSet<Vec<u8>>) -> Result<Vec<UsedName>> {
        let language = Language::of(change.path());
        let diff = self.branch.scene.repo.file_diff(change)?;
        let mut used = BTreeSet::new();
        let mut bound_here = BTreeSet::new();
        for hunk in diff.hunks.iter() {
            for line in token_lines(&diff.new_tokens(&hunk.after)) {
                for (position, token) in line.iter().enumerate().filter(|(_, token)| token.is_name()) {
                    let name = token.text.to_vec();
                    if definition_of(language, line, &name) == Some(DefinitionPlace::Anywhere) {
                        bound_here.insert(name.clone());
                        defined.insert(name);
                    } else if token.kind == TokenKind::Word && !imports(language, line, &name) {
                        let is_member = position > 0 && matches!(line[position - 1].text, b"." | b"->");
                        used.insert(UsedName { name, line: hunk.before.start, is_member });
                    } else if imports(language, line, &name) {
                        bound_here.insert(name.clone());
                        // What is imported from the project must be defined in it, as a member must.
                        if token.kind == TokenKind::Word {
                            used.insert(UsedName { name, line: hunk.before.start, is_member: true });
                        }
                    }
                }
            }
        }
        Ok(used.into_iter().filter(|used| used.is_member || !bound_here.contains(&used.name)).collect())
    }

    /// Returns the imports and local variables that the pick relies on, and that the branch's version of the file lacks.
    fn missing_in_own_file(
        &self,
        site: PickSite<'_>,
        old: &File,
        own: &File,
        used: &[UsedName],
    ) -> Result<Vec<MissingName>> {
        let repo = self.branch.scene.repo;
        let Some(hunks) = repo.hunks(own.blob, old.blob, Whitespace::Counts)? else { return Ok(Vec::new()) };
        let language = Language::of(&old.path);
        let old_text = repo.text(old.blob)?;
        let own_text = repo.text(own.blob)?;
        let lacked_tokens: Vec<Token<'_>> =
            hunks.iter().flat_map(|hunk| lex(language, &old_text, hunk.after.clone())).collect();
        let mut missing = Vec::new();
        for line in token_lines(&lacked_tokens) {
            let is_on_line = |used: &&UsedName| !used.is_member && line.iter().any(|token| token.text == used.name);
            for used in used.iter().filter(is_on_line) {
                let Some(scope) = self.scope_on_branch(old, line, used, &hunks)? else { continue };
                if !has_in_code(language, &own_text, scope, &used.name) {
                    let definition = old_text.line(line[0].line).trim_ascii();
                    let is_defined = |text: &Text| text.bytes().contains_str(definition);
                    missing.extend(self.with_definer(FileVersion::of(site.base, old), &used.name, is_defined)?);
                }
            }
        }
        Ok(missing)
    }

    /// If a line of `old` imports the name, or declares it in the function that uses it, returns the lines of the
    /// branch's version in which that would hold. The hunks lead from that version to `old`.
    fn scope_on_branch(
        &self,
        old: &File,
        line: &[Token<'_>],
        used: &UsedName,
        hunks: &[Hunk],
    ) -> Result<Option<Range<u32>>> {
        let language = Language::of(&old.path);
        if imports(language, line, &used.name) {
            return Ok(Some(0..u32::MAX));
        }
        if line[0].line >= used.line || definition_of(language, line, &used.name) != Some(DefinitionPlace::Anywhere) {
            return Ok(None);
        }
        let function = self.branch.scene.repo.function_at(old, line[0].line)?;
        let function = function.filter(|function| function.lines.contains(&used.line));
        Ok(function.map(|function| map_range_back(hunks, &function.lines)))
    }

    /// Returns those of the names that a file before the pick defines, and that no file of the branch has.
    fn missing_in_project(
        &self,
        site: PickSite<'_>,
        users: &[&File],
        mut sought: BTreeSet<Vec<u8>>,
    ) -> Result<Vec<MissingName>> {
        let repo = self.branch.scene.repo;
        let is_related = |change: &Change| {
            users.iter().any(|user| Language::of(&user.path).family() == Language::of(change.path()).family())
        };
        let mut differing = site.sandbox.changes_between(Some(site.onto), site.sandbox.tree_of(site.base)?)?;
        differing.retain(is_related);
        differing.sort_by_key(|change| users.iter().all(|user| user.path.folder() != change.path().folder()));
        differing.truncate(MAX_FILES_SEARCHED);
        repo.prefetch_changes(&differing)?;
        self.drop_words_of(differing.iter().filter_map(|change| change.old.as_ref()), &mut sought)?;

        let mut homes = Vec::new();
        for file in differing.iter().filter_map(|change| change.new.as_ref()) {
            for name in sought.clone() {
                if has_word(&self.words_of(file.blob)?, &name) && self.defines_for_others(file, &name)? {
                    sought.remove(&name);
                    homes.push((name, file));
                }
            }
        }
        if homes.is_empty() {
            return Ok(Vec::new());
        }
        let mut lacked: BTreeSet<Vec<u8>> = homes.iter().map(|(name, _)| name.clone()).collect();
        let mut on_branch = site.sandbox.changes_between(None, site.onto)?;
        on_branch.retain(is_related);
        repo.prefetch_changes(&on_branch)?;
        self.drop_words_of(on_branch.iter().filter_map(|change| change.new.as_ref()), &mut lacked)?;

        let mut missing = Vec::new();
        for (name, file) in homes.iter().filter(|(name, _)| lacked.contains(name)) {
            let is_defined = |text: &Text| has_in_code(Language::of(&file.path), text, 0..u32::MAX, name);
            missing.extend(self.with_definer(FileVersion::of(site.base, file), name, is_defined)?);
        }
        Ok(missing)
    }

    /// Takes out of `names` each that one of the files has.
    fn drop_words_of<'f>(&self, files: impl Iterator<Item = &'f File>, names: &mut BTreeSet<Vec<u8>>) -> Result<()> {
        for file in files {
            if names.is_empty() {
                break;
            }
            let words = self.words_of(file.blob)?;
            names.retain(|name| !has_word(&words, name));
        }
        Ok(())
    }

    /// Tells whether a file defines the name as a function, or outside any function.
    fn defines_for_others(&self, file: &File, name: &[u8]) -> Result<bool> {
        let repo = self.branch.scene.repo;
        let language = Language::of(&file.path);
        let text = repo.text(file.blob)?;
        for line in distinct_lines_with_word(&text, 0..u32::MAX, name) {
            if definition_of(language, &lex(language, &text, line..line + 1), name).is_some()
                && repo.function_at(file, line)?.is_none_or(|function| function.name.as_bytes().ends_with(name))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Follows a file back to the commit that brought a definition. Returns `None` when the branch has that commit.
    fn with_definer(
        &self,
        start: FileVersion,
        name: &[u8],
        is_defined: impl Fn(&Text) -> bool,
    ) -> Result<Option<MissingName>> {
        let kind = DependencyKind::Defines(String::from_utf8_lossy(name).into());
        Ok(self.first_to_satisfy(start, is_defined)?.map(|settled_by| MissingName { settled_by, kind }))
    }

    /// Follows a file back to the commit since which a condition holds for it. Returns `None` when the branch has that commit.
    fn first_to_satisfy(&self, start: FileVersion, holds: impl Fn(&Text) -> bool) -> Result<Option<Id>> {
        let repo = self.branch.scene.repo;
        let mut version = start;
        // No way back is longer than the graph, unless grafts make a cycle.
        for _ in self.branch.graph.ids() {
            let revision = repo.last_change(&version)?;
            let id = revision.version.commit;
            if self.branch.history.contains(id) {
                break;
            }
            let mut earlier = None;
            for parent in revision.parents.iter().rev() {
                if holds(&*repo.text(parent.blob)?) {
                    earlier = Some(parent.clone());
                }
            }
            match earlier {
                Some(parent) => version = parent,
                None if self.branch.copy_of(id)?.is_some() => break,
                None => return Ok(Some(id)),
            }
        }
        Ok(None)
    }

    fn words_of(&self, blob: Id) -> Result<Rc<[u64]>> {
        if let Some(words) = self.words.borrow().get(&blob) {
            return Ok(words.clone());
        }
        // A file that a mirror left out is too large to be read anyway.
        let text = unless_damaged(self.branch.scene.repo.text(blob))?;
        let bytes = text.as_ref().map_or(&[][..], |text| text.bytes());
        let words = bytes.split(|&byte| byte.is_ascii() && !byte.is_ascii_alphanumeric() && byte != b'_');
        let distinct: rustc_hash::FxHashSet<u64> = words.filter(|word| !word.is_empty()).map(hash).collect();
        let mut sorted = Vec::from_iter(distinct);
        sorted.sort_unstable();
        Ok(self.words.borrow_mut().entry(blob).or_insert(sorted.into()).clone())
    }
}

fn is_c(path: &Path) -> bool {
    Language::of(path).family() == "C"
}

/// Returns the path that an `#include` line gives, without any `../` before it.
fn included_header(line: &[u8]) -> Option<String> {
    let line = line.to_str().ok()?;
    Some(pattern!(r#"\A\s*#\s*include\s*["<](?:\.\.?/)*([^">]+)[">]"#).captures(line)?[1].to_owned())
}

/// Tells whether a path ends in the name that an `#include` gives. The folders that a compiler searches are unknown.
fn is_included_as(path: &Path, name: &str) -> bool {
    path.bytes().strip_suffix(name.as_bytes()).is_some_and(|folder| folder.is_empty() || folder.ends_with(b"/"))
}

fn has_word(words: &[u64], name: &[u8]) -> bool {
    words.binary_search(&hash(name)).is_ok()
}

/// Tells whether one of the lines uses or imports a name. It does not count in a comment or a string, and so neither as a
/// folder in the path of another Go import.
fn has_in_code(language: &Language, text: &Text, lines: Range<u32>, name: &[u8]) -> bool {
    distinct_lines_with_word(text, lines, name).any(|line| {
        let tokens = lex(language, text, line..line + 1);
        tokens.iter().any(|token| token.kind == TokenKind::Word && token.text == name)
            || imports(language, &tokens, name)
    })
}
