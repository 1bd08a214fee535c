//! Sentences about a line, an expression or a name that both the commit and the fix handle.

use super::Witness;
use super::edits::Edit;
use super::fix::FixLine;
use super::names::is_identifier;
use super::quote::{departure, offset_of, quoted, quoted_at};
use crate::data::Path;
use crate::engine::gather::case::looks_like_code;
use crate::repo::FileDiff;
use crate::text::lines::Hunk;
use crate::text::syntax::{Token, TokenKind, expressions, lex, line_hash, lines_with_word};

/// Lines of a commit that are read in search of one term.
const MOST_LINES: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Term {
    Line,
    Expression,
    Name,
}

/// How a term figures in the fix.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Gained,
    Lost,
    InMessage,
}

/// A commit's adding or removing of a term.
#[derive(Debug, Clone)]
pub struct Occurrence {
    pub edit: Edit,
    pub term: Term,
    pub key: u32,
    pub text: String,
    pub added: bool,
    /// The file as a whole neither gained nor lost it.
    pub only_moved: bool,
    pub relation: Relation,
}

impl Occurrence {
    /// Its first token on this line. Three tokens are an expression only as two operands and their operator.
    fn on<'t, 'a>(&self, line: &'t [Token<'a>]) -> Option<&'t Token<'a>> {
        let is_operand = |token: &Token<'_>| matches!(token.kind, TokenKind::Word | TokenKind::Number);
        let is_whole = |run: &[Token<'_>]| {
            let is_operator =
                run[1].kind == TokenKind::Symbol && !run[1].is_punctuation() && !matches!(run[1].text, b"[" | b"]");
            is_operand(&run[0]) && is_operator && is_operand(&run[2]) && run.iter().any(Token::is_name)
        };
        match self.term {
            Term::Line => line.first().filter(|_| line_hash(line) == self.key),
            Term::Expression => {
                expressions(line).find(|(key, run)| *key == self.key && is_whole(run)).map(|(_, run)| &run[0])
            }
            Term::Name => line.iter().find(|token| token.text == self.text.as_bytes() && is_identifier(token)),
        }
    }

    /// The lines of one side of a hunk that hold it, each with its place on the line.
    fn lines_in(&self, diff: &FileDiff, hunk: &Hunk, added: bool) -> Vec<(u32, usize)> {
        let (text, lines) = if added { (&diff.after, &hunk.after) } else { (&diff.before, &hunk.before) };
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let Some(word) = self.text.split(|letter| !is_word(letter)).find(|word| !word.is_empty()) else {
            return Vec::new();
        };
        let place =
            |line: u32| Some((line, offset_of(self.on(&lex(diff.language, text, line..line + 1))?, text.line(line))));
        lines_with_word(text, lines.clone(), word.as_bytes()).take(MOST_LINES).filter_map(place).collect()
    }
}

impl Witness<'_> {
    pub(super) fn occurrence(&self, found: &Occurrence) -> Option<String> {
        let relation = match found.term {
            Term::Line => "the fix adds the same line".to_owned(),
            _ if found.only_moved => return None,
            Term::Expression => {
                self.fix.added().iter().find_map(|line| found.on(&line.tokens))?;
                format!("the fix adds {}", quoted(&found.text))
            }
            Term::Name => self.relation(&found.text, found.relation, &quoted(&found.text), found.edit.change.path())?,
        };
        let diff = self.case.repo.file_diff(&found.edit.change).ok()?;
        let (hunk, (line, offset)) = found.edit.hunks(&diff).into_iter().find_map(|hunk| {
            let own = found.lines_in(&diff, hunk, found.added);
            let first = *own.first()?;
            (own.len() > found.lines_in(&diff, hunk, !found.added).len()).then_some((hunk, first))
        })?;
        let (text, rivals) = match found.added {
            true => (diff.after.line(line), (&diff.before, &hunk.before)),
            false => (diff.before.line(line), (&diff.after, &hunk.after)),
        };
        let line = quoted_at(text, if found.term == Term::Line { departure(text, rivals.0, rivals.1) } else { offset });
        let (verb, preposition) = match found.added {
            _ if found.only_moved => ("moved", "in"),
            true if hunk.before.is_empty() => ("added", "to"),
            true => ("wrote", "in"),
            false if hunk.after.is_empty() => ("removed", "from"),
            false => ("replaced", "in"),
        };
        let file = self.file_of(&found.edit, preposition);
        let is_home = |line: &FixLine<'_>| {
            found.on(&line.tokens).is_some()
                && self.case.files[line.site.0].path().file_name() == diff.path().file_name()
        };
        let comes_back = found.term == Term::Line && !found.added && found.edit.is_beside_the_fix(hunk);
        Some(match comes_back && self.fix.added().iter().any(is_home) {
            true => format!("{verb} {line}{file}, which the fix puts back"),
            false => format!("{verb} {line}{file}; {relation}"),
        })
    }

    pub(super) fn introduction(&self, edit: &Edit, name: &str, relation: Relation) -> Option<String> {
        let relation = self.relation(name, relation, "it", edit.change.path())?;
        let diff = self.case.repo.file_diff(&edit.change).ok()?;
        let is_code = |line: u32| {
            diff.new_tokens(&(line..line + 1)).iter().any(|token| token.text == name.as_bytes() && is_identifier(token))
        };
        let holds_it = lines_with_word(&diff.after, 0..u32::MAX, name.as_bytes()).take(MOST_LINES).any(is_code);
        holds_it.then(|| format!("brought {} into {}; {relation}", quoted(name), self.file_name(edit.change.path())))
    }

    /// A clause on what the fix has to do with a name, in which `it` stands for the name.
    fn relation(&self, name: &str, relation: Relation, it: &str, path: &Path) -> Option<String> {
        // Where the language is unknown, so is whether a plain word is code.
        let has_it = |line: &FixLine<'_>| {
            line.tokens.iter().any(|token| token.text == name.as_bytes() && is_identifier(token))
                && (self.case.files[line.site.0].language.has_grammar() || looks_like_code(name))
        };
        let count = |lines: &[FixLine<'_>]| lines.iter().filter(|line| has_it(line)).count();
        match relation {
            Relation::Gained => (count(self.fix.added()) > 0).then(|| format!("the fix's new code has {it}")),
            Relation::Lost if count(self.fix.removed()) > count(self.fix.added()) => {
                let remains =
                    |file: &FileDiff| lines_with_word(&file.after, 0..u32::MAX, name.as_bytes()).next().is_some();
                let mut files =
                    self.fix.removed().iter().filter(|line| has_it(line)).map(|line| &self.case.files[line.site.0]);
                Some(match files.next().filter(|_| !self.case.files.iter().any(remains)) {
                    Some(file) if file.path() == path => format!("the fix drops {it} from that file"),
                    Some(file) => format!("the fix drops {it} from {}", self.file_name(file.path())),
                    None => format!("the fix removes a use of {it}"),
                })
            }
            Relation::Lost => None,
            Relation::InMessage if is_named_in(&self.case.subject.message(), name) => {
                Some(format!("the fix's message names {it}"))
            }
            Relation::InMessage => {
                is_named_in(&self.case.subject.description(), name).then(|| format!("the advisory names {it}"))
            }
        }
    }
}

/// A plain word in prose names code only when it is marked as code.
fn is_named_in(prose: &str, name: &str) -> bool {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    prose.match_indices(name).any(|(at, _)| {
        let (before, after) = (&prose[..at], &prose[at + name.len()..]);
        let is_marked =
            looks_like_code(name) || after.starts_with("()") || (before.ends_with('`') && after.starts_with('`'));
        is_marked && !before.ends_with(is_word) && !after.starts_with(is_word)
    })
}
