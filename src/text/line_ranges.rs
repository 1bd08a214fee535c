//! Parses the argument of `-L`, which may be in one of git's forms, or `file:10` as compilers and editors write it.

use crate::text::message::pattern;

/// One way to split the argument of `-L` into a file and a range of its lines.
#[derive(Debug, PartialEq, Eq)]
pub struct RangeReading<'a> {
    /// The range in a form that `git blame -L` takes, such as `10,20` or `:main`.
    pub range: String,
    pub file: &'a str,
}

impl RangeReading<'_> {
    /// Returns the name in a range of the form `:function`, or `None` for any other range.
    pub fn function(&self) -> Option<&str> {
        self.range.trim_start_matches('^').strip_prefix(':')
    }
}

/// Returns every way to read the argument, with git's own first. A file's name can hold a colon or be a number, so only
/// the repository can choose between them.
pub fn read_range(argument: &str) -> Vec<RangeReading<'_>> {
    read_range_first(argument).into_iter().chain(read_file_first(argument)).collect()
}

/// Reads git's forms, `:function:file` and `start,end:file`. Each end is a number, an offset or a `/regex/`, and one of
/// them may be left out.
fn read_range_first(argument: &str) -> Option<RangeReading<'_>> {
    let form = pattern!(
        r"(?x)\A(?<range>
            \^?:(?:[^:\\]|\\.)+
          | (?:[+-]?[0-9]+|\^?/(?:[^/\\]|\\.)*/)? (?:,(?:[+-]?[0-9]+|/(?:[^/\\]|\\.)*/)?)?
        ):(?<file>.+)\z"
    );
    let captures = form.captures(argument)?;
    if captures["range"].is_empty() {
        return None;
    }
    Some(RangeReading { range: captures["range"].to_owned(), file: captures.name("file")?.as_str() })
}

/// Reads `file:10`, `file:10-12` and `file#L10-L12`. A compiler's column, as in `file:10:4:`, is ignored.
fn read_file_first(argument: &str) -> Option<RangeReading<'_>> {
    let form = pattern!(r"\A(?<file>.+?)(?::|\#L)(?<first>[0-9]+)(?:[-,]L?(?<last>[0-9]+)|:[0-9]+)?:?\z");
    let captures = form.captures(argument)?;
    let first = &captures["first"];
    let last = captures.name("last").map_or(first, |last| last.as_str());
    Some(RangeReading { range: format!("{first},{last}"), file: captures.name("file")?.as_str() })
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
