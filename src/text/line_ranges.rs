//! The argument of `-L`: git's forms, and `file:10` as compilers and editors write it.

use crate::text::message::pattern;

/// One way to read the argument.
#[derive(Debug, PartialEq, Eq)]
pub struct RangeReading<'a> {
    /// As `git blame -L` takes it.
    pub range: String,
    pub file: &'a str,
}

impl RangeReading<'_> {
    /// What follows the colon in `:function`.
    pub fn function(&self) -> Option<&str> {
        self.range.trim_start_matches('^').strip_prefix(':')
    }
}

/// Git's reading first. A file's name can hold a colon or be a number, so only the repository can choose between them.
pub fn read_range(argument: &str) -> Vec<RangeReading<'_>> {
    let as_git = pattern!(
        r"(?x)\A(
            \^?:(?:[^:\\]|\\.)+
          | (?:[+-]?[0-9]+|\^?/(?:[^/\\]|\\.)*/)? (?:,(?:[+-]?[0-9]+|/(?:[^/\\]|\\.)*/)?)?
        ):(.+)\z"
    );
    let as_place = pattern!(r"\A(.+?)(?::|\#L)([0-9]+)(?:[-,]L?([0-9]+)|:[0-9]+)?:?\z");
    let file = |found: Option<regex::Match<'_>>| found.map_or("", |found| &argument[found.range()]);
    let gits = as_git.captures(argument).filter(|found| !found[1].is_empty());
    let gits = gits.map(|found| RangeReading { range: found[1].to_owned(), file: file(found.get(2)) });
    let place = as_place.captures(argument).map(|found| {
        let last = found.get(3).map_or(&found[2], |last| last.as_str());
        RangeReading { range: format!("{},{last}", &found[2]), file: file(found.get(1)) }
    });
    gits.into_iter().chain(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_range() {
        for (argument, range, file) in [
            ("10,20:a.c", "10,20", "a.c"),
            ("10,+3:a:b.c", "10,+3", "a:b.c"),
            (",5:a.c", ",5", "a.c"),
            (r"/a:\/b/,/^}/:a.c", r"/a:\/b/,/^}/", "a.c"),
            (r":A\:\:run:a.cc", r":A\:\:run", "a.cc"),
            ("a.c:10", "10,10", "a.c"),
            ("a.c:10:4:", "10,10", "a.c"),
            ("a b.c:10-12", "10,12", "a b.c"),
            ("a.c#L10-L12", "10,12", "a.c"),
        ] {
            assert_eq!(read_range(argument), [RangeReading { range: range.into(), file }], "{argument}");
        }
        assert_eq!(read_range("7:12").len(), 2);
        assert!(["a.c", "10,20", ":a.c", ""].iter().all(|argument| read_range(argument).is_empty()));
    }
}
