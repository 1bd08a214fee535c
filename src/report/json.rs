//! JSON Lines. These wire types are a promise to other programs: add fields, and never rename or remove one.

use serde::Serialize;

use super::arrival::WireArrival;
use super::footprint::{Footprint, later_edits};
use super::{Line, Record, Report, Written};
use crate::base::error::Result;
use crate::data::{Analysis, BugOrigin, Candidate, FileLine, Id, Path, Releases, Signature, Trail, UndecidedRef};
use crate::render::{DateFormat, put, safe};
use crate::repo::Repo;

pub const SCHEMA: u32 = 1;

pub struct Json {
    pub top: usize,
    /// Adds trails and signals.
    pub explain: bool,
}

#[derive(Serialize)]
pub struct WireRecord<'a> {
    schema: u32,
    version: &'static str,
    algorithm: String,
    options: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    repo: Option<&'a str>,
    fix: WireFix<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symptom: Option<super::symptom::WireSymptom>,
    status: &'static str,
    reason: Option<&'a str>,
    verdict: Vec<String>,
    candidates: Vec<WireCandidate<'a>>,
    skipped: Vec<WireSkipped>,
    warnings: &'a [String],
    bisect: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<super::proof::WireProof<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<WireModel<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    releases: Option<WireReleases<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trails: Option<Vec<WireTrail>>,
    /// How many commits back the search stopped, if it left anything unseen.
    #[serde(skip_serializing_if = "Option::is_none")]
    horizon: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    work: Option<WireWork>,
}

#[derive(Serialize)]
struct WireWork {
    commits: u64,
    diffs: u64,
    parses: u64,
}

#[derive(Serialize)]
struct WireFix<'a> {
    id: Option<String>,
    /// What the user wrote, when it has no id.
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<&'a str>,
    subject: String,
    #[serde(flatten)]
    author: WireAuthor,
    selected_by: &'static str,
    /// That it is a fix, and why; null unless it was found in a range.
    probability: Option<f64>,
    reason: Option<&'a str>,
    issues: &'a [String],
    reported: Option<String>,
}

#[derive(Serialize)]
struct WireAuthor {
    author: String,
    author_email: String,
    date: Option<String>,
}

#[derive(Serialize)]
struct WireCandidate<'a> {
    id: String,
    subject: String,
    #[serde(flatten)]
    author: WireAuthor,
    picked_as: Option<String>,
    confidence: &'static str,
    probability: Option<f64>,
    source: &'static str,
    classic_szz_hit: bool,
    boundary: bool,
    lines: Vec<WireLine>,
    /// Like the next, as the candidate itself left them.
    culprit_paths: Vec<String>,
    culprit_lines: Vec<WireLine>,
    /// For an answer, the commits that touched its line before the fix did, oldest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    later_edits: Option<Vec<WireEdit>>,
    filters: WireFilters,
    evidence: Vec<WireEvidence<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arrival: Option<WireArrival>,
    #[serde(skip_serializing_if = "Option::is_none")]
    signals: Option<Vec<WireSignal>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    releases: Option<WireReleases<'a>>,
}

#[derive(Serialize)]
struct WireReleases<'a> {
    origin: &'static str,
    /// Null, like the next two, when the origin is unknown.
    affected: Option<Vec<&'a String>>,
    ranges: Option<Vec<[&'a String; 2]>>,
    unfixed_branches: Option<&'a [String]>,
    fixed: &'a [String],
    copies: Vec<WireCopy<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unsure: Vec<WireUnsure<'a>>,
}

#[derive(Serialize)]
pub(super) struct WireUnsure<'a> {
    name: &'a str,
    kind: &'static str,
    reason: String,
}

impl<'a> WireUnsure<'a> {
    pub(super) fn new(unsure: &'a UndecidedRef) -> Self {
        let kind = if unsure.is_tag { "tag" } else { "branch" };
        Self { name: &unsure.name, kind, reason: unsure.why.reason(|id| id.to_string()) }
    }
}

#[derive(Serialize)]
struct WireCopy<'a> {
    id: String,
    of: &'static str,
    reverts: bool,
    matched_by: &'static str,
    found_on: Option<&'a str>,
}

#[derive(Serialize)]
struct WireModel<'a> {
    name: &'a str,
    requests: usize,
    input_tokens: usize,
    output_tokens: usize,
    estimated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    transcript: Option<Vec<WireSpeech<'a>>>,
}

#[derive(Serialize)]
struct WireSpeech<'a> {
    speaker: &'a str,
    text: &'a str,
}

#[derive(Serialize)]
struct WireLine {
    path: String,
    line: u32,
}

#[derive(Serialize)]
struct WireEdit {
    id: String,
    skipped: Option<&'static str>,
}

#[derive(Serialize)]
struct WireFilters {
    whitespace: Option<bool>,
    comment: Option<bool>,
    date: Option<bool>,
}

#[derive(Serialize)]
struct WireEvidence<'a> {
    kind: &'static str,
    text: &'a str,
}

#[derive(Serialize)]
struct WireSignal {
    name: &'static str,
    value: f64,
    effect: f64,
}

#[derive(Serialize)]
struct WireSkipped {
    id: String,
    reason: &'static str,
}

#[derive(Serialize)]
struct WireTrail {
    #[serde(flatten)]
    anchor: WireLine,
    kind: &'static str,
    steps: Vec<WireStep>,
    stop: &'static str,
}

#[derive(Serialize)]
struct WireStep {
    id: String,
    #[serde(flatten)]
    place: WireLine,
    skipped: Option<&'static str>,
}

impl Report for Json {
    fn resume_after(&mut self, line: &str) -> Option<Line> {
        let record: serde_json::Value = serde_json::from_str(line).ok()?;
        Some(Line::Record(Written {
            fix: record["fix"]["id"].as_str().or(record["fix"]["input"].as_str())?.to_owned(),
            answered: record["status"] == "found",
            failed: record["status"] == "error",
            options_digest: Some(record["options"].as_str()?.to_owned()),
            question: [("algorithm", &record), ("repo", &record), ("reported", &record["fix"])]
                .into_iter()
                .map(|(name, holder)| (name.to_owned(), holder[name].clone()))
                .collect(),
        }))
    }

    fn record_starts(&self) -> &'static [&'static str] {
        &[r#"{"schema":1,"version":""#]
    }

    fn record(&mut self, record: &Record<'_>, out: &mut String) -> Result<()> {
        put!(out, "{}", safe::json(&self.wire(record)));
        Ok(())
    }
}

impl Json {
    /// Candidates in a record, unless the user asks for another number.
    pub const USUAL_TOP: usize = 10;

    pub fn wire<'a>(&self, record: &Record<'a>) -> WireRecord<'a> {
        let analysis = record.analysis;
        let subject = &analysis.subject;
        let grounds = subject.fix().and_then(|fix| fix.grounds.as_ref());
        let kept = |(rank, candidate): &(usize, &Candidate)| {
            *rank < self.top || candidate.classic_szz_hit || analysis.verdict.contains(&candidate.commit.id)
        };
        WireRecord {
            schema: SCHEMA,
            version: env!("CARGO_PKG_VERSION"),
            algorithm: analysis.algorithm.name(),
            options: record.options_digest,
            repo: record.repo_name,
            fix: WireFix {
                id: subject.fix_id().as_ref().map(Id::to_string),
                input: subject.fix_id().is_none().then_some(record.given),
                subject: subject.title(),
                author: author(record.repo, subject.author().unwrap_or(&Signature::default())),
                selected_by: subject.selected_by().name(),
                probability: grounds.map(|grounds| rounded(grounds.probability)),
                reason: grounds.map(|grounds| grounds.reason.as_str()),
                issues: subject.issues(),
                reported: subject.reported().map(DateFormat::utc),
            },
            symptom: super::symptom::wire(subject),
            status: analysis.status.name(),
            reason: analysis.status.reason(),
            verdict: analysis.verdict.iter().map(Id::to_string).collect(),
            candidates: analysis
                .candidates
                .iter()
                .enumerate()
                .filter(kept)
                .map(|(_, candidate)| self.candidate(record.repo, analysis, candidate))
                .collect(),
            skipped: analysis
                .skipped
                .iter()
                .map(|skipped| WireSkipped { id: skipped.commit.id.to_string(), reason: skipped.reason.name() })
                .collect(),
            warnings: &analysis.warnings,
            bisect: analysis.bisect.as_deref(),
            proof: analysis.proof.as_ref().map(super::proof::wire),
            model: analysis.consultation.as_ref().map(|asked| WireModel {
                name: &asked.model,
                requests: asked.requests,
                input_tokens: asked.input_tokens,
                output_tokens: asked.output_tokens,
                estimated: asked.estimated,
                transcript: self
                    .explain
                    .then(|| asked.transcript.iter().map(|(speaker, text)| WireSpeech { speaker, text }).collect()),
            }),
            releases: analysis.releases.as_ref().map(releases),
            trails: self.explain.then(|| analysis.trails.iter().map(trail).collect()),
            horizon: analysis.horizon.map(|horizon| horizon.distance),
            work: self.explain.then_some(WireWork {
                commits: analysis.work.commits,
                diffs: analysis.work.diffs,
                parses: analysis.work.parses,
            }),
        }
    }

    fn candidate<'a>(&self, repo: Option<&Repo>, analysis: &Analysis, candidate: &'a Candidate) -> WireCandidate<'a> {
        let footprint = Footprint::of(repo, analysis, candidate);
        let line = |(path, line): &(Path, u32)| WireLine { path: path.to_string(), line: line + 1 };
        let edits = later_edits(analysis, candidate)
            .map(|step| WireEdit { id: step.commit().to_string(), skipped: step.skipped.map(|reason| reason.name()) });
        let ran = |filter: bool| filter.then_some(true);
        let signals = candidate.contributions.iter().map(|one| WireSignal {
            name: one.signal,
            value: rounded(one.value.into()),
            effect: rounded(one.effect.into()),
        });
        WireCandidate {
            id: candidate.commit.id.to_string(),
            subject: candidate.commit.subject(),
            author: author(repo, &candidate.commit.author),
            picked_as: candidate.picked_as.as_ref().map(Id::to_string),
            confidence: candidate.confidence().name(),
            probability: candidate.probability().map(rounded),
            source: candidate.source.name(),
            classic_szz_hit: candidate.classic_szz_hit,
            boundary: candidate.boundary,
            lines: candidate.lines.iter().map(line).collect(),
            culprit_paths: footprint.paths.iter().map(Path::to_string).collect(),
            culprit_lines: footprint.lines.iter().map(line).collect(),
            later_edits: analysis.verdict.contains(&candidate.commit.id).then(|| edits.collect()),
            filters: WireFilters {
                whitespace: ran(candidate.filters.whitespace),
                comment: ran(candidate.filters.comment),
                date: ran(candidate.filters.date),
            },
            evidence: candidate
                .evidence
                .iter()
                .map(|evidence| WireEvidence { kind: evidence.kind.name(), text: &evidence.text })
                .collect(),
            arrival: candidate.arrival.as_ref().map(|arrival| WireArrival::new(repo, arrival)),
            signals: self.explain.then(|| signals.collect()),
            releases: candidate.releases.as_ref().map(releases),
        }
    }
}

pub fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

fn author(repo: Option<&Repo>, written: &Signature) -> WireAuthor {
    let person = repo.map_or_else(|| written.clone(), |repo| repo.mailmapped(written));
    WireAuthor {
        author: person.name,
        author_email: person.email,
        date: person.time.map(|time| DateFormat::STRICT.show(time)),
    }
}

fn releases(releases: &Releases) -> WireReleases<'_> {
    let known = releases.origin != BugOrigin::Unknown;
    let copies = releases.copies_and_reverts.iter().map(|echo| WireCopy {
        id: echo.id.to_string(),
        of: if echo.of_fix { "fix" } else { "culprit" },
        reverts: echo.reverts,
        matched_by: echo.matched_by.name(),
        found_on: echo.found_on.as_deref(),
    });
    WireReleases {
        origin: releases.origin.name(),
        affected: known.then(|| releases.affected.iter().flatten().collect()),
        ranges: known.then(|| releases.affected.iter().map(|run| [&run[0], &run[run.len() - 1]]).collect()),
        unfixed_branches: known.then_some(&releases.unfixed_branches),
        fixed: &releases.fixed,
        copies: copies.collect(),
        unsure: releases.unsure.iter().map(WireUnsure::new).collect(),
    }
}

fn trail(trail: &Trail) -> WireTrail {
    let place = |spot: &FileLine| WireLine { path: spot.version.path.to_string(), line: spot.line + 1 };
    let steps = trail.steps.iter().map(|step| WireStep {
        id: step.commit().to_string(),
        place: place(&step.spot),
        skipped: step.skipped.map(|reason| reason.name()),
    });
    WireTrail {
        anchor: place(&trail.anchor.spot),
        kind: trail.anchor.kind.name(),
        steps: steps.collect(),
        stop: trail.stop.name(),
    }
}
