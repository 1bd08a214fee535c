//! Tools about the code at one commit.

use std::ops::Range;

use super::{Arguments, Toolbox};
use crate::data::{File, Id, Spot, Version};
use crate::error::{Context, Error, Result};
use crate::report::put;
use crate::text::lines::Text;
use crate::text::syntax::{Function, Language, declares, function_at, lex, lines_with_word};

/// Lines on each side of one that lies in no function, or in a very long one.
const AROUND: u32 = 25;
const BLAMED_LINES: u32 = 200;
const MATCHES: usize = 300;
const SEARCHED_BYTES: usize = 256 << 20;

pub fn expand_context(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let version = tools.version(tools.commit_in(arguments)?, arguments.required("path")?)?;
    let line = line_in(tools, &version, arguments.number("line"))?;
    tools.context(&Spot { version, line })
}

pub fn blame(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let version = tools.version(tools.commit_in(arguments)?, arguments.required("path")?)?;
    let (text, start) = (tools.repo().text(version.blob)?, line_in(tools, &version, arguments.number("start"))?);
    let wanted = arguments.number("end").unwrap_or(0).clamp(start + 1, text.len());
    let lines = start..wanted.min(start + BLAMED_LINES);
    let trails = tools.trace(lines.clone().map(|line| Spot { version: version.clone(), line }).collect(), false)?;
    let mut out = String::new();
    for run in trails.chunk_by(|a, b| a.last().commit() == b.last().commit()) {
        put!(out, "{}", tools.heading(run[0].last().commit())?);
        out += &numbered(&text, run[0].anchor.spot.line..run[run.len() - 1].anchor.spot.line + 1);
    }
    if lines.end < wanted {
        put!(out, "[cut: at most {BLAMED_LINES} lines are blamed at once]");
    }
    Ok(out)
}

pub fn grep(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let pattern = regex::bytes::RegexBuilder::new(arguments.required("pattern")?)
        .multi_line(true)
        .size_limit(1 << 20)
        .build()
        .context(|| "bad pattern")?;
    let below = arguments.text("path").unwrap_or_default().trim_start_matches("./").trim_end_matches('.');
    search(
        tools,
        tools.commit_in(arguments)?,
        |file| file.path.bytes().starts_with(below.as_bytes()),
        |_, text| pattern.find_iter(text.bytes()).take(MATCHES).map(|found| text.line_at(found.start())).collect(),
    )
}

pub fn locate_symbol(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let name = arguments.required("name")?.trim().as_bytes();
    let is_kin = |file: &File| {
        tools.fixed_files().any(|fixed| Language::of(&fixed.path).family() == Language::of(&file.path).family())
    };
    search(tools, tools.commit_in(arguments)?, is_kin, |file, text| {
        let language = Language::of(&file.path);
        let heads_function = |line: u32| {
            function_at(language, text, line)
                .is_some_and(|function| function.lines.start == line && function.name.as_bytes() == name)
        };
        lines_with_word(text, 0..u32::MAX, name)
            .take(MATCHES)
            .filter(|&line| declares(&lex(language, text, line..line + 1), name) || heads_function(line))
            .collect()
    })
}

/// The fixed files and their folders come first, so that what is cut matters least.
fn search(
    tools: &Toolbox,
    commit: Id,
    wanted: impl Fn(&File) -> bool,
    find: impl Fn(&File, &Text) -> Vec<u32>,
) -> Result<String> {
    let mut files: Vec<File> = tools.repo().files(commit)?.into_iter().filter(wanted).collect();
    let near = |file: &File| {
        tools
            .fixed_files()
            .map(|fixed| usize::from(fixed.path.folder() == file.path.folder()) + usize::from(fixed.path == file.path))
            .max()
    };
    files.sort_by_cached_key(|file| std::cmp::Reverse(near(file)));
    tools.repo().prefetch(files.iter().map(|file| file.blob))?;
    let (mut out, mut matches, mut bytes, mut unreadable) = (String::new(), 0, 0, 0);
    for (done, file) in files.iter().enumerate() {
        if matches >= MATCHES || bytes >= SEARCHED_BYTES {
            put!(out, "[cut: {} files were not searched]", files.len() - done);
            break;
        }
        let Ok(text) = tools.repo().text(file.blob) else {
            unreadable += 1;
            continue;
        };
        let mut lines = find(file, &text);
        lines.dedup();
        (matches, bytes) = (matches + lines.len(), bytes + text.bytes().len());
        lines
            .into_iter()
            .for_each(|line| put!(out, "{}:{}: {}", file.path, line + 1, shown(text.line(line).trim_ascii())));
    }
    if unreadable > 0 {
        put!(out, "[cut: {unreadable} files could not be read]");
    }
    Ok(out)
}

fn line_in(tools: &Toolbox, version: &Version, number: Option<u32>) -> Result<u32> {
    let length = tools.repo().text(version.blob)?.len();
    number
        .filter(|number| (1..=length).contains(number))
        .map(|number| number - 1)
        .ok_or_else(|| Error::new(format!("give a line from 1 to {length}")))
}

fn shown(line: &[u8]) -> String {
    String::from_utf8_lossy(line[..line.len().min(1000)].trim_ascii_end()).into_owned()
}

pub fn numbered(text: &Text, lines: Range<u32>) -> String {
    (lines.start..lines.end.min(text.len())).map(|line| format!("{} {}\n", line + 1, shown(text.line(line)))).collect()
}

impl Toolbox {
    /// The function around a line, or as much of it as lies near.
    pub fn context(&self, spot: &Spot) -> Result<String> {
        let (text, function) =
            (self.repo().text(spot.version.blob)?, self.repo().function_at(&spot.version.file(), spot.line)?);
        let near = spot.line.saturating_sub(AROUND)..spot.line + AROUND + 1;
        let (lines, place) = match function {
            Some(Function { name, lines }) => (
                lines.start.max(near.start)..lines.end.min(near.end),
                format!(", in {name} (lines {}-{})", lines.start + 1, lines.end),
            ),
            None => (near, String::new()),
        };
        Ok(format!("{}{place}\n{}", spot.version.path, numbered(&text, lines)))
    }

    pub(super) fn function_named(&self, version: &Version, name: &str) -> Result<Function> {
        let (text, name) = (self.repo().text(version.blob)?, name.trim().trim_end_matches("()"));
        for line in lines_with_word(&text, 0..u32::MAX, name.as_bytes()).take(MATCHES) {
            if let Some(function) =
                self.repo().function_at(&version.file(), line)?.filter(|function| function.name == name)
            {
                return Ok(function);
            }
        }
        Err(Error::new(format!("{} defines no function '{}'", version.path, super::clipped(name, 80))))
    }
}
