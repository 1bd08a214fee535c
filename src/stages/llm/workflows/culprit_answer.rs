//! Defines the answer by which a role names the culprit, and the checks that it must pass.
//!
//! A model can name any commit, so it must also quote a line as proof. The commit must have added or removed that line,
//! and the model must have been shown it. A cause can lie far from its fix, so a line with no evident tie to the fix is
//! accepted too, but then the model counts as unsure.

use std::ops::{Range, RangeInclusive};

use serde::Deserialize;
use serde_json::Value;

use super::chosen_culprit::ChosenCulprit;
use super::schema;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::data::{File, FileLine, Id, ModelCertainty};
use crate::repo::FileDiff;
use crate::stages::llm::model_text::is_quoted_from;
use crate::stages::llm::tools::{LineHistory, Toolbox, bears_on_fix, lines_traced_to, resolve_ancestor, short_id};
use crate::text::lines::Text;

/// This tells a role what its quotation must be.
pub const HOW_TO_QUOTE: &str = "As the quotation, copy one line that you were shown, which the culprit added or removed and which bears on the fix.";

/// This tells a role what makes a commit the origin of a vulnerability.
pub const ORIGIN_OF_A_FLAW: &str = "The answer is the commit in which the flaw first existed: from it up to the fix the flaw could be triggered, and before it not. \
It is often far older than the lines that the fix changes. A commit that moved, split or rewrote code and carried the flaw over is not it, so check what did the same work before. \
If a check was never written, it is the commit that first added the feature that needed it. \
But if the code was harmless until a new caller, option or input reached it, or a safeguard elsewhere went away, it is that later change.";

/// A quotation within this many lines of a traced line counts as being in the same place.
const LINES_BESIDE: u32 = 3;

/// A role's answer that names the culprit, as the model wrote it and before any check.
#[derive(Deserialize)]
pub struct CulpritAnswer {
    commit: String,
    /// How the commit leads to the failure, in the model's words.
    causal_chain: String,
    #[serde(default)]
    category: Option<String>,
    /// A line that the commit added or removed.
    quotation: String,
    confidence: String,
}

impl CulpritAnswer {
    /// Returns the answer's schema, which asks for a category only if there are any to choose from.
    pub fn schema(categories: &[&str]) -> Value {
        let mut fields = vec![("commit", schema::string()), ("causal_chain", schema::string())];
        if !categories.is_empty() {
            fields.push(("category", schema::one_of(categories)));
        }
        fields.push(("quotation", schema::string()));
        fields.push(("confidence", schema::one_of(&["high", "medium", "low"])));
        schema::object(&fields)
    }

    /// Returns the culprit, or the objection to send back to the model. `shown_text` is all the text of the repository
    /// that the role has seen, and `line_history` is the history that it was given, if any.
    pub fn check(
        self,
        toolbox: &Toolbox,
        shown_text: &str,
        categories: &[&str],
        line_history: Option<&LineHistory>,
    ) -> Result<ChosenCulprit> {
        let commit = resolve_ancestor(toolbox, &self.commit)?;
        let mut traced_lines = lines_traced_to(toolbox, commit);
        if let Some(line_history) = line_history {
            traced_lines.extend(line_history.lines_edited_by(commit));
        }
        let quotation_match = match_quotation(toolbox, commit, &self.quotation, &traced_lines)?;
        let name = short_id(commit);
        if quotation_match == QuotationMatch::NotChanged {
            return Err(Error::new(format!("the quotation is not in what {name} added or removed")));
        }
        if !is_quoted_from(longest_line(&self.quotation), shown_text) {
            return Err(Error::new(format!(
                "the quotation is in nothing that you were shown; read it in {name} first"
            )));
        }
        let reasons =
            vec![self.cause_with_category(categories), format!("the telling line is `{}`", self.quotation.trim())];
        let is_tied = quotation_match == QuotationMatch::TiedToTheFix;
        Ok(ChosenCulprit {
            commit,
            reasons,
            certainty: if is_tied { self.certainty() } else { ModelCertainty::Unsure },
        })
    }

    /// Returns the causal chain after its category. The last of the categories stands in for a missing or unknown one.
    fn cause_with_category(&self, categories: &[&str]) -> String {
        let named = categories.iter().find(|&&category| Some(category) == self.category.as_deref());
        match named.or(categories.last()) {
            Some(category) => format!("({category}) {}", self.causal_chain),
            None => self.causal_chain.clone(),
        }
    }

    fn certainty(&self) -> ModelCertainty {
        match self.confidence.trim().to_lowercase().as_str() {
            "high" => ModelCertainty::Certain,
            "medium" => ModelCertainty::Sure,
            _ => ModelCertainty::Unsure,
        }
    }
}

/// A line of a commit's diff that holds the model's quotation.
struct QuotedLine<'a> {
    /// The old file for a removed line, and the new file for an added one.
    file: &'a File,
    line: u32,
    /// Where the line is in the new file or, for a removed line, where its hunk is.
    place_after_commit: RangeInclusive<u32>,
}

impl QuotedLine<'_> {
    fn is_beside(&self, traced_line: u32) -> bool {
        let place = &self.place_after_commit;
        (place.start().saturating_sub(LINES_BESIDE)..=place.end() + LINES_BESIDE).contains(&traced_line)
    }
}

/// Whether a commit changes the quoted code, and whether that code has to do with the fix.
#[derive(PartialEq, Eq)]
enum QuotationMatch {
    NotChanged,
    Unrelated,
    TiedToTheFix,
}

fn match_quotation(
    toolbox: &Toolbox,
    commit: Id,
    quotation: &str,
    traced_lines: &[&FileLine],
) -> Result<QuotationMatch> {
    let repo = toolbox.repo();
    let mut best_match = QuotationMatch::NotChanged;
    for change in repo.patch(commit)?.changes.iter().take(limits::FIX_FILES) {
        let diff = repo.file_diff(change)?;
        for quoted in quoted_lines(&diff, quotation) {
            let is_traced = traced_lines
                .iter()
                .any(|traced| traced.version.path == *change.path() && quoted.is_beside(traced.line));
            if is_traced || bears_on_fix(toolbox, quoted.file, quoted.line)? {
                return Ok(QuotationMatch::TiedToTheFix);
            }
            best_match = QuotationMatch::Unrelated;
        }
    }
    Ok(best_match)
}

/// Returns the removed and added lines of one file that hold the quotation.
fn quoted_lines<'a>(diff: &'a FileDiff, quotation: &str) -> Vec<QuotedLine<'a>> {
    let mut quoted = Vec::new();
    for hunk in diff.hunks.iter() {
        if let Some(file) = &diff.change.old {
            for line in lines_holding(&diff.before, &hunk.before, quotation) {
                quoted.push(QuotedLine { file, line, place_after_commit: hunk.after.start..=hunk.after.end });
            }
        }
        if let Some(file) = &diff.change.new {
            for line in lines_holding(&diff.after, &hunk.after, quotation) {
                quoted.push(QuotedLine { file, line, place_after_commit: line..=line });
            }
        }
    }
    quoted
}

/// Returns those of the lines that hold the quotation's longest line, provided that together they hold all of it.
fn lines_holding(text: &Text, lines: &Range<u32>, quotation: &str) -> Vec<u32> {
    if !is_quoted_from(quotation, &String::from_utf8_lossy(text.span(lines.clone()))) {
        return Vec::new();
    }
    let longest = longest_line(quotation);
    let holders: Vec<u32> =
        lines.clone().filter(|&line| is_quoted_from(longest, &String::from_utf8_lossy(text.line(line)))).collect();
    // Where the model joined the parts of a wrapped line, no single line holds them, and the first stands for all.
    if holders.is_empty() { vec![lines.start] } else { holders }
}

fn longest_line(text: &str) -> &str {
    text.lines().max_by_key(|line| line.trim().len()).unwrap_or_default()
}
