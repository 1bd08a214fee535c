//! Anchors that the fix does not touch but depends on: definitions, uses, enclosing conditions, the function's head.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Site, sites};
use crate::base::error::Result;
use crate::data::{Anchor, AnchorKind};
use crate::engine::gather::case::{Case, Name, Profile};
use crate::text::lines::hash;
use crate::text::syntax::{
    Outline, StatementKind, TokenKind, Usage, declares, distinct_lines_with_word, function_at, lines_with_word,
};

/// Of each kind, for one hunk.
const MOST: usize = 3;
const MOST_SITES: usize = 12;
const MOST_NAMES: usize = 30;
/// Uses of a name among which its declaration is looked for.
const MOST_USES: usize = 20;
/// The scope of a hunk that lies in no function.
const SCOPE_LINES: u32 = 40;

pub fn related(case: &Case<'_>, profile: &Profile) -> Result<Vec<Anchor>> {
    let mut anchors = Vec::new();
    let place_of = |site: &Site<'_>| profile.places.iter().find(|place| (place.file, place.hunk) == site.index);
    for (place, site) in sites(case).filter_map(|site| Some((place_of(&site)?, site))).take(MOST_SITES) {
        let lines = &place.lines;
        let outline = case.repo.outline_around(&site.version.file(), lines.start)?;
        let scope = place
            .function
            .as_ref()
            .map_or(lines.start.saturating_sub(SCOPE_LINES)..lines.end + SCOPE_LINES, |function| {
                function.lines.clone()
            });
        let tokens = [site.file.old_tokens(lines), site.file.new_tokens(&site.hunk.after)].concat();
        let words: FxHashSet<u32> =
            tokens.iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.hash as u32).collect();
        let mut names: Vec<&Name> = profile.names.iter().filter(|name| words.contains(&name.key)).collect();
        names.sort_by_key(|name| (!(name.gained || name.lost), name.occurrences));
        names.truncate(MOST_NAMES);
        let mut add = |kind: AnchorKind, found: &mut dyn Iterator<Item = (u32, Option<&Name>)>| {
            let mut seen = Vec::new();
            for (line, name) in found.filter(|(line, _)| !lines.contains(line)) {
                if seen.len() == MOST {
                    break;
                } else if !seen.contains(&line) {
                    seen.push(line);
                    anchors.push(site.anchor(
                        kind,
                        line,
                        name.map(|name| hash(name.text.as_bytes())).into_iter().collect(),
                    ));
                }
            }
        };
        let above = scope.start..lines.start.max(scope.start);
        add(
            AnchorKind::Definition,
            &mut names
                .iter()
                .filter_map(|&name| Some((definition(&site, outline.as_deref(), &above, name)?, Some(name)))),
        );
        let below = lines.end..scope.end.max(lines.end);
        add(
            AnchorKind::Use,
            &mut names
                .iter()
                .filter(|name| name.gained)
                .filter_map(|&name| Some((code_lines_with(&site, &below, name).next()?, Some(name)))),
        );
        let enclosing = outline.iter().flat_map(|outline| outline.enclosing(lines.start));
        let steering = enclosing.filter(|statement| {
            matches!(statement.kind, StatementKind::Branch | StatementKind::Loop) && statement.lines.start < lines.start
        });
        add(AnchorKind::Control, &mut steering.map(|statement| (statement.lines.start, None)).take(2));
        let head = place.function.as_ref().and_then(|function| {
            lines_with_word(&site.file.before, function.lines.clone(), function.name.as_bytes()).next()
        });
        add(AnchorKind::Signature, &mut head.map(|line| (line, None)).into_iter());
    }
    Ok(anchors)
}

/// The last assignment above the hunk, else the file's own declaration.
fn definition(site: &Site<'_>, outline: Option<&Outline>, above: &Range<u32>, name: &Name) -> Option<u32> {
    let declared = |lines: &Range<u32>| {
        let declaring = |line: &u32| declares(&site.file.old_tokens(&(*line..line + 1)), name.text.as_bytes());
        code_lines_with(site, lines, name).filter(declaring).last()
    };
    let Some(outline) = outline else { return declared(above) };
    let key = hash(name.text.as_bytes());
    let defines = |statement: &&crate::text::syntax::Statement| {
        statement.names_that(Usage::Defines).any(|defined| defined == key)
    };
    match outline.starting_in(above).iter().rev().find(defines) {
        Some(local) => code_lines_with(site, &local.lines, name).next(),
        None => outer_definition(site, name),
    }
}

/// A line outside every function that declares the name, or the head of a function of that name.
fn outer_definition(site: &Site<'_>, name: &Name) -> Option<u32> {
    let (file, whole) = (site.file, 0..u32::MAX);
    let is_outer_declaration = |&line: &u32| {
        let tokens = file.old_tokens(&(line..line + 1));
        let imports = tokens.first().is_some_and(|first| matches!(first.text, b"import" | b"use" | b"from" | b"using"));
        // `struct name` only uses a type.
        let is_type = tokens
            .windows(2)
            .any(|pair| matches!(pair[0].text, b"struct" | b"enum") && pair[1].text == name.text.as_bytes());
        let is_prototype = tokens.windows(2).any(|pair| pair[0].text == name.text.as_bytes() && pair[1].text == b"(")
            && tokens.last().is_some_and(|last| last.text == b";");
        !(imports || is_type || is_prototype)
            && declares(&tokens, name.text.as_bytes())
            && function_at(file.language, &file.before, line).is_none_or(|function| function.name == name.text)
    };
    distinct_lines_with_word(&file.before, whole, name.text.as_bytes()).take(MOST_USES).find(is_outer_declaration)
}

fn code_lines_with<'a>(site: &'a Site<'_>, lines: &Range<u32>, name: &'a Name) -> impl Iterator<Item = u32> + 'a {
    let is_code = |line: &u32| {
        site.file
            .old_tokens(&(*line..line + 1))
            .iter()
            .any(|token| token.kind == TokenKind::Word && token.text == name.text.as_bytes())
    };
    distinct_lines_with_word(&site.file.before, lines.clone(), name.text.as_bytes()).filter(is_code)
}
