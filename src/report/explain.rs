//! `--explain`: every signal, trail and dropped candidate.

use super::field;
use crate::base::error::Result;
use crate::data::{Analysis, Candidate, Horizon, SignalContribution, Trail, TrailEnd, WorkCounts};
use crate::render::safe::source_line;
use crate::render::{Look, counted, printable, put};
use crate::repo::Repo;

/// Smaller effects change a probability by less than a twentieth.
const NOTABLE_EFFECT: f32 = 0.05;

pub fn signals(look: &Look, candidate: &Candidate, out: &mut String) {
    let notable = || candidate.contributions.iter().filter(|contribution| contribution.effect.abs() >= NOTABLE_EFFECT);
    let describe = |contribution: &SignalContribution| {
        let style = if contribution.effect > 0.0 { look.palette.new } else { look.palette.old };
        let value = look.palette.note.style(format!(
            "({} = {})",
            contribution.signal,
            (contribution.value * 100.0).round() / 100.0
        ));
        // A signal counts by how it differs from the other candidates', so its absence can count too.
        let denial = if contribution.value == 0.0 { "not so: " } else { "" };
        format!("{} {denial}{} {value}", style.style(format!("{:+.2}", contribution.effect)), contribution.meaning)
    };
    field(out, "For", notable().filter(|contribution| contribution.effect > 0.0).map(describe));
    field(out, "Against", notable().filter(|contribution| contribution.effect < 0.0).map(describe));
}

pub fn trails(repo: &Repo, look: &Look, analysis: &Analysis, top: usize, out: &mut String) -> Result<()> {
    let mut dropped = analysis
        .candidates
        .iter()
        .skip(top)
        .filter(|candidate| !analysis.verdict.contains(&candidate.commit.id))
        .peekable();
    if dropped.peek().is_some() {
        put!(out, "\n  {}", look.palette.note.style("ranked lower"));
    }
    for candidate in dropped {
        let share =
            candidate.probability().map(|probability| format!(", {:.1}%", probability * 100.0)).unwrap_or_default();
        put!(out, "  {} ({}{share})", look.title(repo, &candidate.commit), candidate.source.name());
    }
    if !analysis.trails.is_empty() {
        put!(out, "\n  {}", look.palette.note.style("trails"));
    }
    for group in analysis.trails.chunk_by(share_a_fate) {
        for anchor in group.iter().map(|trail| &trail.anchor) {
            let text = repo.text(anchor.spot.version.blob)?;
            let place =
                look.palette.meta.style(format!("{}:{}", look.path(&anchor.spot.version.path), anchor.spot.line + 1));
            put!(out, "  {place} ({})  {}", anchor.kind.name(), source_line(text.line(anchor.spot.line).trim_ascii()));
        }
        let trail = &group[0];
        let mut path = &trail.anchor.spot.version.path;
        for step in &trail.steps {
            let moved = std::mem::replace(&mut path, &step.spot.version.path) != path;
            let place = if moved { format!(" in {}", look.path(path)) } else { String::new() };
            let fate = step.skipped.map_or("wrote it".to_owned(), |reason| format!("skipped: {}", reason.name()));
            put!(
                out,
                "    {} {}",
                look.title(repo, &*repo.commit(step.commit())?),
                look.palette.note.style(format!("({fate}{place})"))
            );
        }
        let ending = match trail.stop {
            TrailEnd::Answered => continue,
            TrailEnd::Origin => "the line starts here",
            TrailEnd::FirstCommit => "this is a first commit",
            TrailEnd::Shallow => "the shallow clone ends here",
            TrailEnd::Horizon => "nothing older was looked at",
            TrailEnd::Limit => "the version before is binary or too large",
        };
        put!(out, "    {}", look.palette.note.style(ending));
    }
    Ok(())
}

pub fn transcript(look: &Look, analysis: &Analysis, out: &mut String) {
    for (speaker, text) in analysis.consultation.iter().flat_map(|asked| &asked.transcript) {
        put!(out, "\n  {}", look.palette.meta.style(format!("{}:", printable(speaker))));
        text.lines().for_each(|line| put!(out, "{}", format!("    {}", printable(line)).trim_end()));
    }
}

pub fn work(look: &Look, analysis: &Analysis, out: &mut String) {
    let count = |amount: u64, one: &str, many: &str| counted(amount as usize, one, many);
    let WorkCounts { commits, diffs, parses } = analysis.work;
    let (commits, diffs, parses) =
        (count(commits, "commit", "commits"), count(diffs, "diff", "diffs"), count(parses, "parse", "parses"));
    put!(out, "\n  {}", look.palette.note.style(format!("work: {commits} visited, {diffs}, {parses}")));
    if let Some(Horizon { distance, older_lines }) = analysis.horizon {
        let older = match older_lines {
            0 => String::new(),
            1 => "; 1 changed line is older".into(),
            lines => format!("; {lines} changed lines are older"),
        };
        let distance = count(distance.into(), "commit", "commits");
        let sentence = format!("looked {distance} back{older} (szz.horizon=0 goes all the way)");
        put!(out, "  {}", look.palette.note.style(sentence));
    }
}

fn share_a_fate(a: &Trail, b: &Trail) -> bool {
    let fate = |step: &crate::data::TrailStep| (step.spot.version.clone(), step.skipped);
    a.stop == b.stop && a.steps.iter().map(fate).eq(b.steps.iter().map(fate))
}
