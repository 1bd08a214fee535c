//! Tools about a function, given its name.

use super::code::{MATCHES, SEARCHED_BYTES, numbered, search};
use super::forerunner::{Forerunner, HOPS};
use super::{Arguments, Toolbox, clipped, short};
use crate::base::error::{Error, Result};
use crate::data::{File, FileVersion, Id};
use crate::render::put;
use crate::text::lines::Text;
use crate::text::syntax::{Function, Language, declares, lex, lines_with_word};

/// Definitions of one name that are shown.
const NAMESAKES: usize = 3;

/// The name alone, out of `Class::name()` and the like.
fn bare(name: &str) -> &str {
    let name = name.split('(').next().unwrap_or_default().trim();
    name.rsplit([':', '.', '#', ' ']).next().unwrap_or_default()
}

pub fn read_function(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let (name, path, commit) = (arguments.given("name"), arguments.text("path"), tools.commit_in(arguments)?);
    let mut out = String::new();
    for (version, function) in tools.definitions(commit, name, path)? {
        out += &listing(tools, &version, function)?;
    }
    if out.is_empty() { absent(tools, commit, name, path) } else { Ok(out) }
}

fn listing(tools: &Toolbox, version: &FileVersion, Function { name, lines }: Function) -> Result<String> {
    let code = numbered(&*tools.repo().text(version.blob)?, lines.clone());
    Ok(format!("{}, {name} (lines {}-{})\n{code}", version.path, lines.start + 1, lines.end))
}

/// For a function that is not at a commit: when it came, and what stood in its place.
pub(super) fn absent(tools: &Toolbox, commit: Id, name: &str, path: Option<&str>) -> Result<String> {
    let (shown, at) = (clipped(bare(name), 80), short(commit));
    let later = if commit == tools.parent { Vec::new() } else { tools.definitions(tools.parent, name, path)? };
    let Some((version, _)) = later.first() else {
        return Err(Error::new(format!("no function '{shown}' was found at {at}; try grep")));
    };
    let mut birth = tools.birth(version, name)?;
    if tools.repo().reaches(&[commit], birth.version.commit)? {
        return Ok(format!("No definition of {shown} was found at {at}; try grep."));
    }
    let mut out = format!("{shown} did not exist yet at {at}. It begins in {}\n", tools.heading(birth.version.commit)?);
    for _ in 0..HOPS {
        let Some(Forerunner { spot, name, .. }) = tools.forerunner(&birth)? else { break };
        if let Some((version, function)) =
            tools.definitions(commit, &name, Some(&spot.version.path.to_string()))?.into_iter().next()
        {
            put!(out, "Its likely predecessor there: {}", listing(tools, &version, function)?.trim_end());
            break;
        }
        birth = tools.birth(&spot.version, &name)?;
    }
    Ok(out)
}

/// Every use counts, since a function is also called through a pointer or a table.
pub fn callers(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let name = bare(arguments.given("name"));
    let uses = |file: &File, text: &Text| {
        let (language, mut found, mut defined) = (Language::of(&file.path), Vec::new(), None);
        for line in lines_with_word(text, 0..u32::MAX, name.as_bytes()).take(MATCHES) {
            let tokens = lex(language, text, line..line + 1);
            if tokens.iter().all(|token| token.text != name.as_bytes()) {
                continue;
            }
            match tools.repo().function_at(file, line)? {
                // The first mention within a function of that name is its own heading.
                Some(own) if own.name == name && defined.replace(own.lines.start) != Some(own.lines.start) => {}
                Some(caller) => found.push((line, format!(" in {}", caller.name))),
                None if declares(&tokens, name.as_bytes()) && tokens[0].text != name.as_bytes() => {}
                None => found.push((line, String::new())),
            }
        }
        Ok(found)
    };
    if name.is_empty() {
        return Err(Error::new("give the name of a function"));
    }
    search(tools, tools.commit_in(arguments)?, |file| tools.is_kin(file), uses)
}

impl Toolbox {
    /// There are several where a name is overloaded, or defined once for each platform.
    pub(super) fn functions_named(&self, file: &File, name: &str) -> Result<Vec<Function>> {
        let (text, name, mut found) = (self.repo().text(file.blob)?, bare(name), Vec::new());
        for line in lines_with_word(&text, 0..u32::MAX, name.as_bytes()).take(if name.is_empty() { 0 } else { MATCHES })
        {
            found.extend(self.repo().function_at(file, line)?.filter(|function| bare(&function.name) == name));
        }
        found.dedup();
        // Without a syntax tree's word for it, a prototype of several lines looks like a function.
        let outline = if found.is_empty() { None } else { self.repo().outline(&file.path, file.blob)? };
        found.retain(|function| {
            let first_stop = text.span(function.lines.clone()).iter().find(|byte| b"{;".contains(byte));
            first_stop != Some(&b';') || outline.as_ref().is_some_and(|outline| outline.functions.contains(function))
        });
        Ok(found)
    }

    pub(super) fn function_named(&self, version: &FileVersion, name: &str) -> Result<Function> {
        let longest = self.functions_named(&version.file(), name)?.into_iter().max_by_key(|one| one.lines.len());
        longest.ok_or_else(|| Error::new(format!("{} defines no function '{}'", version.path, clipped(name, 80))))
    }

    /// In the file at `path`, or else in the nearest files that define the name.
    pub(super) fn definitions(
        &self,
        commit: Id,
        name: &str,
        path: Option<&str>,
    ) -> Result<Vec<(FileVersion, Function)>> {
        let within = |file: &File| -> Result<Vec<(FileVersion, Function)>> {
            let functions = self.functions_named(file, name)?.into_iter();
            Ok(functions.map(|function| (FileVersion::of(commit, file), function)).collect())
        };
        let named = path.and_then(|path| self.version(commit, path).ok());
        let (mut found, mut bytes) = (named.map_or(Ok(Vec::new()), |version| within(&version.file()))?, 0);
        if found.is_empty() {
            for file in self.files_nearest_first(commit, |file| self.is_kin(file))? {
                bytes += self.repo().text(file.blob)?.bytes().len();
                found.extend(within(&file)?);
                let is_fixed = self.fixed_files().any(|fixed| fixed.path == file.path);
                if found.len() >= if is_fixed { 1 } else { NAMESAKES } || bytes > SEARCHED_BYTES {
                    break;
                }
            }
        }
        found.truncate(NAMESAKES);
        Ok(found)
    }
}
