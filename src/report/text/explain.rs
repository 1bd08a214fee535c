//! Writes what `--explain` adds: the signals, the lower candidates, the trails, the conversation and the work done.

use crate::base::error::Result;
use crate::data::{Analysis, Anchor, Candidate, Horizon, SignalContribution, Trail, TrailEnd, TranscriptEntry};
use crate::render::safe::source_line;
use crate::render::{DisplayStyle, counted, printable, put};
use crate::repo::Repo;
use crate::report::field::write_field;

/// A signal with a smaller effect is left out, since it changes a probability by less than a twentieth.
const NOTABLE_EFFECT: f32 = 0.05;

/// Writes the signals that speak for the candidate, and then those that speak against it.
pub fn write_signals(look: &DisplayStyle, candidate: &Candidate, out: &mut String) {
    let in_favour = candidate.contributions.iter().filter(|signal| signal.effect >= NOTABLE_EFFECT);
    write_field(out, "For", in_favour.map(|signal| signal_text(look, signal)));
    let against = candidate.contributions.iter().filter(|signal| signal.effect <= -NOTABLE_EFFECT);
    write_field(out, "Against", against.map(|signal| signal_text(look, signal)));
}

fn signal_text(look: &DisplayStyle, contribution: &SignalContribution) -> String {
    let style = if contribution.effect > 0.0 { look.palette.new } else { look.palette.old };
    let effect = style.style(format!("{:+.2}", contribution.effect));
    // A signal counts by how it differs from the other candidates', so its absence can count too.
    let denial = if contribution.value == 0.0 { "not so: " } else { "" };
    let to_two_places = (contribution.value * 100.0).round() / 100.0;
    let value = look.note(&format!("({} = {to_two_places})", contribution.signal));
    format!("{effect} {denial}{} {value}", contribution.meaning)
}

/// Lists the candidates that the report has not shown, because they are neither among the `top` nor in the verdict.
pub fn write_lower_ranked(repo: &Repo, look: &DisplayStyle, analysis: &Analysis, top: usize, out: &mut String) {
    let below_top = analysis.candidates.iter().skip(top);
    let lower: Vec<&Candidate> =
        below_top.filter(|candidate| !analysis.verdict.contains(&candidate.commit.id)).collect();
    if !lower.is_empty() {
        put!(out, "\n  {}", look.note("ranked lower"));
    }
    for candidate in lower {
        let percent = candidate.probability().map(|probability| format!(", {:.1}%", probability * 100.0));
        let title = look.title(repo, &candidate.commit);
        put!(out, "  {title} ({}{})", candidate.found_by.name(), percent.unwrap_or_default());
    }
}

/// Writes each traced line with its history. Neighbouring lines that have the same history show it once.
pub fn write_trails(repo: &Repo, look: &DisplayStyle, analysis: &Analysis, out: &mut String) -> Result<()> {
    if !analysis.trails.is_empty() {
        put!(out, "\n  {}", look.note("trails"));
    }
    for trails in analysis.trails.chunk_by(have_same_history) {
        for trail in trails {
            write_anchor(repo, look, &trail.anchor, out)?;
        }
        write_steps(repo, look, &trails[0], out)?;
    }
    Ok(())
}

fn have_same_history(first: &Trail, second: &Trail) -> bool {
    let first_steps = first.steps.iter().map(|step| (&step.place.version, step.skipped));
    let second_steps = second.steps.iter().map(|step| (&step.place.version, step.skipped));
    first.end == second.end && first_steps.eq(second_steps)
}

fn write_anchor(repo: &Repo, look: &DisplayStyle, anchor: &Anchor, out: &mut String) -> Result<()> {
    let version = &anchor.place.version;
    let text = repo.text(version.blob)?;
    let place = look.palette.meta.style(format!("{}:{}", look.path(&version.path), anchor.place.line + 1));
    put!(out, "  {place} ({})  {}", anchor.kind.name(), source_line(text.line(anchor.place.line).trim_ascii()));
    Ok(())
}

fn write_steps(repo: &Repo, look: &DisplayStyle, trail: &Trail, out: &mut String) -> Result<()> {
    let mut previous_path = &trail.anchor.place.version.path;
    for step in &trail.steps {
        let path = &step.place.version.path;
        let place = if path == previous_path { String::new() } else { format!(" in {}", look.path(path)) };
        previous_path = path;
        let role = match step.skipped {
            Some(reason) => format!("skipped: {}", reason.name()),
            None => "wrote it".to_owned(),
        };
        let title = look.title(repo, &*repo.commit(step.commit())?);
        put!(out, "    {title} {}", look.note(&format!("({role}{place})")));
    }
    let ending = match trail.end {
        TrailEnd::Answered => return Ok(()),
        TrailEnd::Origin => "the line starts here",
        TrailEnd::FirstCommit => "this is a first commit",
        TrailEnd::Shallow => "the shallow clone ends here",
        TrailEnd::Horizon => "nothing older was looked at",
        TrailEnd::Limit => "the version before is binary or too large",
    };
    put!(out, "    {}", look.note(ending));
    Ok(())
}

/// Writes the conversation with a language model, if there was one.
pub fn write_transcript(look: &DisplayStyle, analysis: &Analysis, out: &mut String) {
    let Some(consultation) = &analysis.consultation else { return };
    for TranscriptEntry { speaker, text } in &consultation.transcript {
        put!(out, "\n  {}", look.palette.meta.style(format!("{}:", printable(speaker))));
        for line in text.lines() {
            let indented = format!("    {}", printable(line));
            put!(out, "{}", indented.trim_end());
        }
    }
}

/// Writes how much was read for the answer, and where the search stopped if it left older history unseen.
pub fn write_work(look: &DisplayStyle, analysis: &Analysis, out: &mut String) {
    let commits = counted(analysis.work.commits as usize, "commit", "commits");
    let diffs = counted(analysis.work.diffs as usize, "diff", "diffs");
    let parses = counted(analysis.work.parses as usize, "parse", "parses");
    put!(out, "\n  {}", look.note(&format!("work: {commits} visited, {diffs}, {parses}")));

    let Some(Horizon { distance, older_lines }) = analysis.horizon else { return };
    let older = match older_lines {
        0 => String::new(),
        1 => "; 1 changed line is older".into(),
        lines => format!("; {lines} changed lines are older"),
    };
    let distance = counted(distance as usize, "commit", "commits");
    put!(out, "  {}", look.note(&format!("looked {distance} back{older} (szz.horizon=0 goes all the way)")));
}
