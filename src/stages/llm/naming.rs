//! The answer of a role that names the culprit, and the checks that it must pass.

use serde::Deserialize;
use serde_json::Value;

use super::Finding;
use super::answers::{is_quoted_from, object, of_type, one_of};
use super::tools::{Lineage, Toolbox, short};
use crate::base::error::{Error, Result};
use crate::data::{FileLine, Id, ModelCertainty};

pub const HOW_TO_QUOTE: &str = "As the quotation, copy one line that you were shown, which the culprit added or removed and which bears on the fix.";

/// What makes a commit the origin of a vulnerability.
pub const ORIGIN_OF_A_FLAW: &str = "The answer is the commit in which the flaw first existed: from it up to the fix the flaw could be triggered, and before it not. \
It is often far older than the lines that the fix changes. A commit that moved, split or rewrote code and carried the flaw over is not it, so check what did the same work before. \
If a check was never written, it is the commit that first added the feature that needed it. \
But if the code was harmless until a new caller, option or input reached it, or a safeguard elsewhere went away, it is that later change.";

/// Lines between a quotation and a traced line for it to count as the same place.
const BESIDE: u32 = 3;

#[derive(Deserialize)]
pub struct Naming {
    commit: String,
    causal_chain: String,
    #[serde(default)]
    category: Option<String>,
    quotation: String,
    confidence: String,
}

impl Naming {
    pub fn schema(categories: &[&str]) -> Value {
        let text = || of_type("string");
        let mut fields = vec![("commit", text()), ("causal_chain", text())];
        if !categories.is_empty() {
            fields.push(("category", one_of(categories)));
        }
        object(&[fields, vec![("quotation", text()), ("confidence", one_of(&["high", "medium", "low"]))]].concat())
    }

    /// `shown` is all the text of the repository that the role has seen.
    pub fn checked(
        self,
        tools: &Toolbox,
        shown: &str,
        categories: &[&str],
        lineage: Option<&Lineage>,
    ) -> Result<Finding> {
        let commit = tools.ancestor(&self.commit)?;
        let traced = lineage.into_iter().flat_map(|lineage| lineage.spots_of(commit));
        check_quotation(
            tools,
            commit,
            &self.quotation,
            shown,
            &tools.spots_of(commit).into_iter().chain(traced).collect::<Vec<_>>(),
        )?;
        let category = categories.iter().find(|known| Some(**known) == self.category.as_deref()).or(categories.last());
        let category = category.map(|category| format!("({category}) ")).unwrap_or_default();
        let reasons = vec![
            format!("{category}{}", self.causal_chain),
            format!("the telling line is `{}`", self.quotation.trim()),
        ];
        let conviction = match self.confidence.trim().to_lowercase().as_str() {
            "high" => ModelCertainty::Certain,
            "medium" => ModelCertainty::Sure,
            _ => ModelCertainty::Unsure,
        };
        Ok(Finding { commit, reasons, conviction })
    }
}

fn check_quotation(tools: &Toolbox, commit: Id, quotation: &str, shown: &str, traced: &[&FileLine]) -> Result<()> {
    let (repo, name) = (tools.repo(), short(commit));
    let telling = quotation.lines().max_by_key(|line| line.trim().len()).unwrap_or_default();
    let mut is_changed = false;
    for change in repo.patch(commit)?.changes.iter().take(crate::base::limits::FIX_FILES) {
        let diff = repo.file_diff(change)?;
        for hunk in diff.hunks.iter() {
            let sides =
                [(&change.old, &diff.before, &hunk.before, false), (&change.new, &diff.after, &hunk.after, true)];
            for (file, text, lines, is_added) in sides {
                let holds = |lines, quotation| is_quoted_from(quotation, &String::from_utf8_lossy(text.span(lines)));
                let Some(file) = file.as_ref().filter(|_| holds(lines.clone(), quotation)) else { continue };
                is_changed = true;
                // Parts of a line that the model joined are found by the hunk alone.
                let holders: Vec<u32> = lines.clone().filter(|&line| holds(line..line + 1, telling)).collect();
                let holders = if holders.is_empty() { vec![lines.start] } else { holders };
                for line in holders {
                    let place = if is_added { line..=line } else { hunk.after.start..=hunk.after.end };
                    let is_beside = |spot: &&FileLine| {
                        spot.version.path == *change.path()
                            && (place.start().saturating_sub(BESIDE)..=place.end() + BESIDE).contains(&spot.line)
                    };
                    if traced.iter().any(is_beside) || tools.bears_on_fix(file, line)? {
                        return match is_quoted_from(telling, shown) {
                            true => Ok(()),
                            false => Err(Error::new(format!(
                                "the quotation is in nothing that you were shown; read it in {name} first"
                            ))),
                        };
                    }
                }
            }
        }
    }
    Err(Error::new(match is_changed {
        false => format!("the quotation is not in what {name} added or removed"),
        true => format!(
            "the quotation has no tie to the fix; quote a line of {name} that shares a name with the fixed code, or lies in a fixed function, its caller or its callee"
        ),
    }))
}
