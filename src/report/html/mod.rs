//! One self-contained page. Repository text travels only as JSON, and the script puts it only into text nodes.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::tally::Tally;
use super::{Record, Report};
use crate::base::error::Result;
use crate::data::{DAY, RecordedCandidate, RecordedEdit, RecordedReleases, Saved, Stamp};
use crate::render::{DateFormat, counted, put, safe};
use crate::repo::Repo;
use crate::stages::releases::Shipped;

/// Steps drawn between a culprit and its fix.
const MOST_STEPS: usize = 12;

/// What the page is about. The records add to it.
#[derive(Default)]
pub struct Provenance {
    pub repository: Option<String>,
    pub range: String,
    pub method: Option<String>,
}

pub struct Html {
    tally: Tally,
    top: usize,
    provenance: Provenance,
    repositories: BTreeSet<String>,
    methods: BTreeSet<String>,
    versions: BTreeSet<String>,
}

impl Html {
    pub fn new(tally: Tally, top: usize, provenance: Provenance) -> Self {
        let none = BTreeSet::new;
        Self { tally, top, provenance, repositories: none(), methods: none(), versions: none() }
    }
}

impl Report for Html {
    fn begin(&mut self, out: &mut String) {
        out.push_str(&include_str!("page.html").replace("/* style */", include_str!("page.css")));
    }

    fn write_item(&mut self, record: &Record<'_>, out: &mut String) -> Result<()> {
        self.write_record(&super::RecordBuilder::with_top(self.top).build(record), record.repo, out)
    }

    fn write_record(&mut self, saved: &Saved, repo: Option<&Repo>, out: &mut String) -> Result<()> {
        self.repositories.extend(saved.repo.clone());
        self.methods.insert(saved.algorithm.clone());
        self.versions.insert(saved.version.clone());
        let (entry, fix) = (self.tally.add(saved, repo)?, &saved.fix);
        let is_shown =
            |(rank, candidate): &(usize, &RecordedCandidate)| *rank < self.top || saved.verdict.contains(&candidate.id);
        let candidates = saved.candidates.iter().enumerate().filter(is_shown).map(|(_, candidate)| {
            json!({
                "id": candidate.id.0.to_string(),
                "subject": candidate.subject,
                "date": day(&candidate.date),
                "confidence": candidate.confidence.name(),
                "probability": candidate.probability,
                "source": candidate.source,
                "evidence": candidate.evidence.iter().take(3).map(|evidence| &evidence.text).collect::<Vec<_>>(),
                "affected": candidate.releases.as_deref().and_then(affected),
            })
        });
        let edits = saved.answers().next().map(|best| best.later_edits.as_deref().unwrap_or_default());
        let row = json!({
            "id": fix.name(),
            "repo": saved.repo,
            "subject": fix.subject,
            "date": day(&fix.date),
            "selectedBy": fix.selected_by,
            "grounds": fix.reason,
            "reason": saved.reason,
            "warnings": saved.warnings,
            "days": saved.lifetime().map(|seconds| seconds / DAY),
            "release": if let Some(Shipped::In(release)) = &entry.shipped { Some(release) } else { None },
            "unreleased": matches!(entry.shipped, Some(Shipped::Never)),
            "leftOut": entry.left_out,
            "files": entry.files,
            "candidates": candidates.collect::<Vec<_>>(),
            "trail": edits.map(|edits| edits.iter().take(MOST_STEPS).map(|edit| step(repo, edit)).collect::<Vec<_>>()),
            "moreSteps": edits.map_or(0, |edits| edits.len().saturating_sub(MOST_STEPS)),
        });
        embed("fix", &row, out);
        Ok(())
    }

    fn end(&mut self, out: &mut String) -> Result<()> {
        let listed =
            |names: &BTreeSet<String>| (!names.is_empty()).then(|| Vec::from_iter(names.iter().cloned()).join(", "));
        let repository = match self.repositories.len() {
            0 => self.provenance.repository.clone(),
            1..=3 => listed(&self.repositories),
            many => Some(counted(many, "repository", "repositories")),
        };
        let summary = json!({
            "repository": repository,
            "range": self.provenance.range,
            "method": listed(&self.methods).or(self.provenance.method.clone()),
            "version": listed(&self.versions).unwrap_or(env!("CARGO_PKG_VERSION").into()),
            "sentence": self.tally.sentence(),
            "omissions": self.tally.omissions(),
            "trend": self.tally.trend.periods(),
            "charts": self.tally.charts(),
        });
        embed("summary", &summary, out);
        put!(out, "<script>\n{}</script>\n</body>\n</html>", include_str!("page.js"));
        Ok(())
    }
}

fn embed(class: &str, data: &Value, out: &mut String) {
    put!(
        out,
        "<script type=\"application/json\" class=\"{class}\">{}</script>",
        safe::json(data).replace('<', "\\u003c")
    );
}

fn day(date: &Option<Stamp>) -> Option<String> {
    date.as_ref().map(|date| date.day.to_string())
}

/// `v1.0 to v1.4, v2.0`
fn affected(releases: &RecordedReleases) -> Option<String> {
    let span = |[first, last]: &[String; 2]| if first == last { first.clone() } else { format!("{first} to {last}") };
    let spans: Vec<String> = releases.ranges.as_ref()?.iter().map(span).collect();
    let sure = if spans.is_empty() { "no release".to_owned() } else { spans.join(", ") };
    let unsure: Vec<&str> = releases.unsure.iter().map(|unsure| unsure.name.as_str()).collect();
    Some(if unsure.is_empty() { sure } else { format!("{sure}; unsure of {}", unsure.join(", ")) })
}

/// Without its repository, a step has only an id.
fn step(repo: Option<&Repo>, edit: &RecordedEdit) -> Value {
    let commit = repo.and_then(|repo| repo.commit(edit.id.0).ok());
    json!({
        "id": edit.id.0.to_string(),
        "subject": commit.as_ref().map(|commit| commit.subject()).unwrap_or_default(),
        "date": commit.and_then(|commit| commit.author.time).map(|time| DateFormat::short().show(time)),
        "skipped": edit.skipped,
    })
}
