//! The sentence about where a name of the fixed code is defined.

use super::line_in_commit::LineInCommit;
use super::names::{is_assigned, is_capitalised, is_identifier, path_ending_at, path_ends, spelling_of};
use super::quote::quoted;
use super::writer::SentenceWriter;
use crate::engine::gather::evidence::fact::TracedLine;
use crate::repo::FileDiff;
use crate::text::lines::indent;
use crate::text::syntax::{Token, TokenKind};

/// A method can reach a member of its own object through any of these.
const OWN_OBJECT: [&str; 4] = ["self.", "this.", "this->", "Self::"];

/// The way in which a line defines a name.
#[derive(Clone, Copy)]
enum DefinitionForm {
    FunctionOrMacro,
    Assignment,
    Declaration,
    /// The line binds the name in some other way, such as `name := value`.
    Binding,
}

impl DefinitionForm {
    fn phrase(self) -> &'static str {
        match self {
            Self::FunctionOrMacro => "the definition of",
            Self::Assignment => "an assignment to",
            Self::Declaration => "the declaration of",
            Self::Binding => "a definition of",
        }
    }
}

impl SentenceWriter<'_> {
    /// Says that the commit wrote a definition of a name that the fix uses, or that the code which it removes used.
    pub fn definition(&self, traced: &TracedLine, name: &str) -> Option<String> {
        let line = LineInCommit::find_written(self, traced)?;
        let tokens_at_fix = self.tokens_at_fix(traced);
        let (at, form) = self.find_definition(traced, &tokens_at_fix, name)?;
        let path = spelling_of(path_ending_at(&tokens_at_fix, at)?);
        let is_changed_by_fix =
            self.fix_lines.file(traced.fix_hunk).hunks.iter().any(|hunk| hunk.before.contains(&traced.line));
        if is_changed_by_fix || self.is_another_variable(traced, &tokens_at_fix, at) {
            return None;
        }
        let user = self.user_of(traced, &path)?;

        // An earlier form of the line may have defined nothing, so it must agree up to the token after the name.
        let tokens_then = line.tokens();
        let mut pairs = tokens_then.iter().zip(&tokens_at_fix).take(at + 2);
        if !line.lasted && !pairs.all(|(then, now)| then.hash == now.hash) {
            return None;
        }
        let quotation = line.quoted_at(&tokens_then[path_ends(&tokens_then, &path).next()?]);
        Some(format!("{} {} {}, which {user}: {quotation}", line.verb(), form.phrase(), quoted(&path)))
    }

    /// Returns the index of the first token at which the line defines the name, and the way in which it does so.
    fn find_definition(&self, traced: &TracedLine, line: &[Token<'_>], name: &str) -> Option<(usize, DefinitionForm)> {
        let mut mentions = (0..line.len()).filter(|&at| line[at].text == name.as_bytes() && is_identifier(&line[at]));
        mentions.find_map(|at| Some((at, self.form_of_definition(traced, line, at)?)))
    }

    /// Returns the way in which a line defines the name at `at`, or `None` when it only mentions that name.
    fn form_of_definition(&self, traced: &TracedLine, line: &[Token<'_>], at: usize) -> Option<DefinitionForm> {
        let file = self.fix_lines.file(traced.fix_hunk);
        let next = line.get(at + 1).map_or(&[][..], |token| token.text);
        let starts_line = path_ending_at(line, at)?.len() == at + 1 || (at == 1 && line[0].text == b"$");
        let is_assignment = starts_line && is_assigned(line, at);
        let Some(outline) = self.outline_around(file, traced.line) else {
            return is_assignment.then_some(DefinitionForm::Assignment);
        };
        let names_function =
            outline.function_at(traced.line).is_some_and(|function| function.name.as_bytes() == line[at].text);
        if (names_function && next == b"(") || (at > 0 && line[at - 1].text == b"define") {
            return Some(DefinitionForm::FunctionOrMacro);
        }
        let is_only_mentioned = matches!(next, b"(" | b"::" | b"." | b"->" | b"{") || is_type_annotation(line, at);
        if is_only_mentioned || (!self.is_in_fixed_function(traced) && !is_global(file, line, at)) {
            return None;
        }
        if is_assignment && next != b":=" {
            return Some(DefinitionForm::Assignment);
        }
        if is_capitalised(line[at].text) && !is_assigned(line, at) {
            return None;
        }
        let follows_type = at > 0 && may_be_type(&line[at - 1]);
        Some(if follows_type { DefinitionForm::Declaration } else { DefinitionForm::Binding })
    }

    /// Returns the words that say which side of the fix's hunk uses the defined path, or `None` when neither does.
    fn user_of(&self, traced: &TracedLine, path: &[u8]) -> Option<&'static str> {
        let mut spellings = vec![path.to_vec()];
        if !self.is_in_fixed_function(traced) {
            spellings.extend(OWN_OBJECT.map(|owner| [owner.as_bytes(), path].concat()));
        }
        let uses_path = |line: &[Token<'_>]| spellings.iter().any(|path| path_ends(line, path).next().is_some());
        if self.fix_lines.added_in(traced.fix_hunk).any(uses_path) {
            Some("the fix uses")
        } else if self.fix_lines.removed_in(traced.fix_hunk).any(uses_path) {
            Some("the removed code used")
        } else {
            None
        }
    }

    /// Tells whether the fix means another variable than the one defined at `at`: its hunk declares one of that name
    /// itself, or the block of this declaration ends above the hunk.
    fn is_another_variable(&self, traced: &TracedLine, line: &[Token<'_>], at: usize) -> bool {
        let name = &line[at];
        for changed in self.fix_lines.added_in(traced.fix_hunk).chain(self.fix_lines.removed_in(traced.fix_hunk)) {
            if (0..changed.len()).any(|index| changed[index].hash == name.hash && is_declared(changed, index)) {
                return true;
            }
        }
        let text = &self.fix_lines.file(traced.fix_hunk).before;
        let depth = indent(text.line(traced.line));
        let closes_block = |line: &[u8]| indent(line) < depth && line.trim_ascii_start().starts_with(b"}");
        let lines_between = traced.line + 1..self.fix_lines.hunk(traced.fix_hunk).before.start;
        self.is_in_fixed_function(traced)
            && is_declared(line, at)
            && lines_between.map(|number| text.line(number)).any(closes_block)
    }

    fn is_in_fixed_function(&self, traced: &TracedLine) -> bool {
        self.function_of(traced.fix_hunk).is_some_and(|function| function.lines.contains(&traced.line))
    }
}

/// Tells whether the name at `at` is declared there, as in `let x`, `int *x` or `x, y :=`.
fn is_declared(line: &[Token<'_>], at: usize) -> bool {
    let before = &line[..at];
    let type_token = before.iter().rfind(|token| !matches!(token.text, b"*" | b"&" | b">"));
    let has_type = type_token.is_some_and(may_be_type) && !before.iter().any(|token| token.text == b"=");
    let ends_declarator = line.get(at + 1).is_some_and(|next| matches!(next.text, b"=" | b";" | b":"));
    let after_list = line[at..].iter().find(|token| token.kind != TokenKind::Word && token.text != b",");
    (has_type && ends_declarator) || after_list.is_some_and(|token| token.text == b":=")
}

/// Tells whether the token before a name could be its type, unlike those in `else x = 1` and `if x := f()`.
fn may_be_type(token: &Token<'_>) -> bool {
    token.kind == TokenKind::Word
        && !matches!(
            token.text,
            b"else" | b"if" | b"for" | b"while" | b"switch" | b"do" | b"then" | b"return" | b"export"
        )
}

/// Tells whether the token at `at` is the type in `name: Type`, or a part of that type.
fn is_type_annotation(line: &[Token<'_>], at: usize) -> bool {
    at > 0 && matches!(line[at - 1].text, b":" | b"[" | b"|" | b"<")
}

/// Tells whether a name outside the fixed function is a global or a member of its class. A parameter of a prototype, or
/// a field of some record, only shares its name with a variable.
fn is_global(file: &FileDiff, line: &[Token<'_>], at: usize) -> bool {
    let is_member = line.iter().any(|token| matches!(token.text, b"private" | b"protected" | b"static" | b"final"));
    let is_in_brackets = line[..at].iter().any(|token| token.text == b"(");
    !is_in_brackets && (is_member || indent(file.before.line(line[0].line)) == 0)
}
