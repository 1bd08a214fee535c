//! Whether another version of a file has the old or the new lines of a change, at each place that the change touches.

use std::ops::Range;
use std::sync::Arc;

use crate::text::lines::{Text, diff_sequences, is_blank, line_key};
use crate::text::syntax::{Function, Language, function_at, lex};

/// Lines compared on each side of a site.
const CONTEXT: usize = 8;
/// As many equal lines on both sides identify a place by themselves.
const FULL_CONTEXT: usize = 3;
/// Lines on each side among which half must be recognised when the site's own neighbours are not.
const SURROUNDINGS: usize = 4;
/// How far a line outside any function may move and still be the same line.
const NEARBY: usize = 20;
/// A site counts for its lines up to this many, so that one long addition cannot outvote the rest of a fix.
const HEAVIEST: usize = 4;

/// A file without its blank lines and whitespace.
pub struct Code {
    text: Arc<Text>,
    keys: Vec<u64>,
    lines: Vec<u32>,
}

impl Code {
    pub fn new(text: Arc<Text>) -> Self {
        let lines: Vec<u32> = (0..text.len()).filter(|&line| !is_blank(text.line(line))).collect();
        Self { keys: lines.iter().map(|&line| line_key(text.line(line))).collect(), lines, text }
    }

    fn function_at(&self, language: &Language, at: usize) -> Option<Function> {
        function_at(language, &self.text, *self.lines.get(at)?)
    }

    /// The function that a line is in, else the lines near it.
    fn keys_around(&self, language: &Language, at: usize) -> &[u64] {
        let index = |line: u32| self.lines.partition_point(|&own| own < line);
        &self.keys[match self.function_at(language, at) {
            Some(function) => index(function.lines.start)..index(function.lines.end),
            None => at.saturating_sub(NEARBY)..(at + NEARBY).min(self.keys.len()),
        }]
    }

    fn has_once(&self, key: u64) -> bool {
        self.keys.iter().filter(|&&own| own == key).count() == 1
    }

    /// Those of the lines that hold more than comments and brackets.
    fn telling(&self, language: &Language, range: &Range<usize>) -> Vec<usize> {
        if range.is_empty() {
            return Vec::new();
        }
        let tokens = lex(language, &self.text, self.lines[range.start]..self.lines[range.end - 1] + 1);
        let lines: Vec<u32> = tokens.iter().filter(|token| !token.is_punctuation()).map(|token| token.line).collect();
        range.clone().filter(|&at| lines.binary_search(&self.lines[at]).is_ok()).collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Seen {
    Old,
    New,
    Neither,
}

struct Side {
    range: Range<usize>,
    telling: Vec<usize>,
}

/// One hunk.
pub struct Site {
    old: Side,
    new: Side,
}

impl Site {
    pub fn weight(&self) -> usize {
        self.old.telling.len().max(self.new.telling.len()).min(HEAVIEST)
    }

    pub fn removes(&self) -> bool {
        !self.old.telling.is_empty()
    }
}

pub struct Edit {
    language: &'static Language,
    before: Code,
    after: Code,
    pub sites: Vec<Site>,
}

impl Edit {
    /// Without `code_only`, comments and brackets tell the versions apart too.
    pub fn new(language: &'static Language, before: Code, after: Code, code_only: bool) -> Self {
        let side = |code: &Code, range: &Range<u32>| {
            let range = range.start as usize..range.end as usize;
            Side { telling: if code_only { code.telling(language, &range) } else { range.clone().collect() }, range }
        };
        let sites = diff_sequences(before.keys.iter().copied(), after.keys.iter().copied())
            .iter()
            .map(|hunk| Site { old: side(&before, &hunk.before), new: side(&after, &hunk.after) })
            .filter(|site| site.weight() > 0)
            .collect();
        Self { language, before, after, sites }
    }

    /// One answer for each site.
    pub fn read(&self, target: &Code) -> Vec<Seen> {
        let (old, new) = (Overlay::new(&self.before, target), Overlay::new(&self.after, target));
        let read = |site: &Site| {
            let (seen, place) = match (old.fit(&site.old.range), new.fit(&site.new.range)) {
                (Some(as_old), Some(as_new)) if as_old.context() == as_new.context() => return Seen::Neither,
                (Some(as_old), Some(as_new)) if as_old.context() > as_new.context() => (Seen::Old, as_old),
                (_, Some(as_new)) => (Seen::New, as_new),
                (Some(as_old), None) => (Seen::Old, as_old),
                (None, None) => {
                    match (old.loose_fit(&site.old, &new, &site.new), new.loose_fit(&site.new, &old, &site.old)) {
                        (Some(as_old), None) => (Seen::Old, as_old),
                        (None, Some(as_new)) => (Seen::New, as_new),
                        _ => return Seen::Neither,
                    }
                }
            };
            let (own, side, rival, rival_side) = match seen {
                Seen::Old => (&self.before, &site.old, &self.after, &site.new),
                _ => (&self.after, &site.new, &self.before, &site.old),
            };
            let rival_lines: Vec<u64> = rival_side.telling.iter().map(|&at| rival.keys[at]).collect();
            let has_moved = side.telling.is_empty() && self.has_nearby(own, target, &place, &rival_lines);
            if has_moved || self.is_another_function(own, target, &place) { Seen::Neither } else { seen }
        };
        self.sites.iter().map(read).collect()
    }

    /// Whether lines that are missing from their place stand elsewhere in the same function.
    fn has_nearby(&self, own: &Code, target: &Code, place: &Place, lines: &[u64]) -> bool {
        let (ours, theirs) = (own.keys_around(self.language, place.own), target.keys_around(self.language, place.at));
        let count = |keys: &[u64], line: u64| keys.iter().filter(|&&key| key == line).count();
        let tried = &lines[..lines.len().min(NEARBY)];
        4 * tried.iter().filter(|&&line| count(theirs, line) > count(ours, line)).count() >= 3 * tried.len()
    }

    /// A function of another name may be the same one renamed, if the lines around agree and we lack that name.
    fn is_another_function(&self, own: &Code, target: &Code, place: &Place) -> bool {
        let (ours, theirs) = (own.function_at(self.language, place.own), target.function_at(self.language, place.at));
        ours.zip(theirs).is_some_and(|(ours, theirs)| {
            ours.name != theirs.name
                && (place.above.min(place.below) < FULL_CONTEXT
                    || own.keys.contains(&line_key(target.text.line(theirs.lines.start))))
        })
    }
}

/// A line of ours, the target's line for it, and how many lines agree above and below the site.
struct Place {
    own: usize,
    at: usize,
    above: usize,
    below: usize,
}

impl Place {
    fn context(&self) -> usize {
        self.above + self.below
    }
}

/// One version of the file laid over the target.
struct Overlay<'a> {
    own: &'a Code,
    target: &'a Code,
    /// For each of our lines, the target's.
    map: Vec<Option<usize>>,
    /// For each of the target's lines, whether it is one of ours.
    explained: Vec<bool>,
}

impl<'a> Overlay<'a> {
    fn new(own: &'a Code, target: &'a Code) -> Self {
        let (mut map, mut next) = (Vec::with_capacity(own.keys.len()), 0);
        for hunk in diff_sequences(own.keys.iter().copied(), target.keys.iter().copied()) {
            map.extend((next..hunk.after.start as usize).map(Some));
            map.resize(hunk.before.end as usize, None);
            next = hunk.after.end as usize;
        }
        map.extend((next..target.keys.len()).map(Some));
        let mut explained = vec![false; target.keys.len()];
        map.iter().flatten().for_each(|&at| explained[at] = true);
        Self { own, target, map, explained }
    }

    /// Where the lines stand unchanged between their neighbours: in their place, or in a block that has moved.
    fn fit(&self, range: &Range<usize>) -> Option<Place> {
        let start = match self.map.get(range.start) {
            Some(mapped) => *mapped,
            None => Some(self.target.keys.len()),
        };
        let in_place = start.and_then(|start| self.compare(range, self.target, start));
        let enough = if range.is_empty() { FULL_CONTEXT } else { 2 };
        in_place.filter(|place| place.above.min(place.below) > 0 && place.context() >= enough).or_else(|| {
            let only_block = |code: &Code| {
                let places = (0..=code.keys.len()).filter_map(|start| self.compare(range, code, start));
                let mut whole = places.filter(|place| place.above.min(place.below) >= FULL_CONTEXT);
                whole.next().filter(|_| whole.next().is_none())
            };
            only_block(self.target).filter(|_| only_block(self.own).is_some())
        })
    }

    fn compare(&self, range: &Range<usize>, other: &Code, start: usize) -> Option<Place> {
        let (ours, theirs, end) = (&self.own.keys, &other.keys, start + range.len());
        // The edge of a file agrees with the edge of the other, however far we look.
        let agreeing = |pair: &dyn Fn(usize) -> (Option<u64>, Option<u64>)| {
            (0..CONTEXT).map(pair).take_while(|(ours, theirs)| ours == theirs).count()
        };
        let up = |keys: &[u64], from: usize, step: usize| Some(keys[from.checked_sub(step + 1)?]);
        // The line above an empty range is in the function that the gap belongs to.
        let back = usize::from(range.is_empty());
        (theirs.get(start..end)? == &ours[range.clone()]).then(|| Place {
            own: range.start.saturating_sub(back),
            at: start.saturating_sub(back),
            above: agreeing(&|step| (up(ours, range.start, step), up(theirs, start, step))),
            below: agreeing(&|step| (ours.get(range.end + step).copied(), theirs.get(end + step).copied())),
        })
    }

    /// Where the target has most of this side's lines and few of the other's, though something around them differs.
    fn loose_fit(&self, side: &Side, rival: &Self, rival_side: &Side) -> Option<Place> {
        if 4 * rival.found(rival_side, self).len() > rival_side.telling.len() {
            return None;
        }
        let above = side.range.start.saturating_sub(SURROUNDINGS)..side.range.start;
        let below = side.range.end..(side.range.end + SURROUNDINGS).min(self.map.len());
        let pair = |own: usize| Some((own, self.map[own]?));
        let recognised = above.clone().chain(below.clone()).filter_map(pair).count();
        let surrounded = 2 * recognised > above.len() + below.len();
        let (own, at) = if side.telling.is_empty() {
            // Other lines in the gap may do the same in other words.
            let (top, bottom) = (above.rev().find_map(pair)?, { below }.find_map(pair)?);
            (surrounded && bottom.1 - top.1 <= bottom.0 - top.0).then_some(top)?
        } else {
            let found = self.found(side, rival);
            let first = *found.first()?;
            let key = self.own.keys[first.0];
            let distinct = found.len() > 1 || (self.own.has_once(key) && self.target.has_once(key));
            (4 * found.len() >= 3 * side.telling.len() && (surrounded || distinct)).then_some(first)?
        };
        Some(Place { own, at, above: 0, below: 0 })
    }

    /// The side's lines that the target has and the rival version does not account for.
    fn found(&self, side: &Side, rival: &Self) -> Vec<(usize, usize)> {
        let pairs = side.telling.iter().filter_map(|&own| Some((own, self.map[own]?)));
        pairs.filter(|&(_, at)| !rival.explained[at]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Path;

    fn function(name: &str, body: &str) -> String {
        format!(
            "int {name}(void)\n{{\n\tlock();\n\tif ({name}_failed()) {{\n{body}\t\treturn -1;\n\t}}\n\tunlock();\n}}\n"
        )
    }

    fn read(before: &str, after: &str, target: &str) -> Vec<Seen> {
        let code = |text: &str| Code::new(Arc::new(Text::new(text.into())));
        Edit::new(Language::of(&Path::new("a.c")), code(before), code(after), true).read(&code(target))
    }

    #[test]
    fn an_added_line_counts_only_in_its_own_place() {
        let (sell, mended) = (function("sell", ""), function("sell", "\t\tunlock();\n"));
        let (buy, bought) = (function("buy", ""), function("buy", "\t\tunlock();\n"));
        let (before, after) = (format!("{sell}{buy}"), format!("{mended}{buy}"));
        for (target, seen) in [
            (before.clone(), Seen::Old),
            (after.replace('\t', "  "), Seen::New),
            (format!("{sell}{bought}"), Seen::Old),
            (format!("{buy}{mended}"), Seen::New),
            (format!("{bought}{sell}"), Seen::Old),
            (before.replace("sell_failed()", "sell_failed(1)"), Seen::Old),
            (after.replace("sell_failed()", "sell_failed(1)"), Seen::New),
            (bought.clone(), Seen::Neither),
            (sell.replace("\tlock();\n", "\tunlock();\n\tlock();\n") + &buy, Seen::Neither),
            (function("sell", "\t\trelease();\n") + &buy, Seen::Neither),
        ] {
            assert_eq!(read(&before, &after, &target), [seen], "{target}");
            let opposite = [(Seen::Old, Seen::New), (Seen::New, Seen::Old)].into_iter().find(|pair| pair.0 == seen);
            assert_eq!(read(&after, &before, &target), [opposite.map_or(seen, |pair| pair.1)], "{target}");
        }
    }

    #[test]
    fn swapped_lines_are_told_from_their_old_order_and_comments_tell_nothing() {
        let (before, after) = (function("f", "\t\tone();\n\t\ttwo();\n"), function("f", "\t\ttwo();\n\t\tone();\n"));
        assert_eq!(read(&before, &after, &before), [Seen::Old; 2]);
        assert_eq!(read(&before, &after, &after), [Seen::New; 2]);
        assert_eq!(read(&before, &format!("/* Why. */\n{before}"), &before), []);
    }
}
