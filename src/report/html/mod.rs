//! One self-contained page. Repository text travels only as JSON, and the script puts it only into text nodes.

use serde_json::{Value, json};

use super::json::rounded;
use super::tally::Tally;
use super::{DateFormat, Record, Report, put, safe};
use crate::data::{Analysis, Candidate, DAY, Id, Signature, Trail};
use crate::error::Result;
use crate::repo::Repo;

/// Steps drawn between a culprit and its fix.
const MOST_STEPS: usize = 12;

pub struct Html {
    pub tally: Tally,
    pub top: usize,
}

impl Report for Html {
    fn begin(&mut self, out: &mut String) {
        out.push_str(&include_str!("page.html").replace("/* style */", include_str!("page.css")));
    }

    fn record(&mut self, record: &Record<'_>, out: &mut String) -> Result<()> {
        let (analysis, release) = (record.analysis, self.tally.add(record)?);
        let candidates = super::shown(analysis, self.top).map(|candidate| {
            json!({
                "id": candidate.commit.id.to_string(),
                "subject": candidate.commit.subject(),
                "date": day(&candidate.commit.author),
                "confidence": candidate.confidence().name(),
                "probability": candidate.probability().map(rounded),
                "source": candidate.source.name(),
                "evidence": candidate.evidence.iter().take(3).map(|evidence| &evidence.text).collect::<Vec<_>>(),
                "affected": candidate.releases.as_ref().map(|releases| super::releases::affected(releases, false)),
            })
        });
        let trail = record
            .repo
            .zip(analysis.answers().next())
            .map(|(repo, best)| steps_between(repo, analysis, best))
            .transpose()?;
        let fix = json!({
            "id": record.fix_name(),
            "repo": record.repo_name,
            "subject": analysis.fix.subject(),
            "date": day(&analysis.fix.author),
            "selectedBy": analysis.fix.selected_by.name(),
            "reason": analysis.status.reason(),
            "warnings": analysis.warnings,
            "days": analysis.lifetime().map(|seconds| seconds / DAY),
            "release": release,
            "files": analysis.trails.iter().map(|trail| trail.anchor.spot.version.path.to_string()).collect::<std::collections::BTreeSet<_>>(),
            "candidates": candidates.collect::<Vec<_>>(),
            "trail": trail,
        });
        embed("fix", &fix, out);
        Ok(())
    }

    fn end(&mut self, out: &mut String) -> Result<()> {
        embed("summary", &json!({"sentence": self.tally.sentence(), "charts": self.tally.charts()}), out);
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

fn day(person: &Signature) -> Option<String> {
    person.time.map(|time| DateFormat::short().show(time))
}

/// The commits that touched the culprit's line on its way to the fix, oldest first, along its longest trail.
fn steps_between(repo: &Repo, analysis: &Analysis, culprit: &Candidate) -> Result<Vec<Value>> {
    let id: Id = culprit.local_id();
    let reach = |trail: &Trail| trail.steps.iter().position(|step| step.commit() == id);
    let trails = analysis.trails.iter().filter_map(|trail| Some((trail, reach(trail)?)));
    let best = trails.max_by_key(|(trail, length)| (trail.anchor.kind == crate::data::AnchorKind::Removed, *length));
    let steps = best.map_or(&[][..], |(trail, length)| &trail.steps[..length]);
    let describe = |step: &crate::data::Step| {
        let commit = repo.commit(step.commit())?;
        Ok(
            json!({"id": commit.id.to_string(), "subject": commit.subject(), "date": day(&commit.author), "skipped": step.skipped.map(|reason| reason.name())}),
        )
    };
    steps.iter().rev().take(MOST_STEPS).map(describe).collect()
}
