//! Writes a heading for each fix, and below it the answer as a list. It says what the text report says.

use super::escape::{code, inert};
use super::links::ProjectSite;
use crate::base::error::Result;
use crate::data::{Analysis, Arrival, Candidate, Commit, Id, Releases, Status};
use crate::render::{DisplayStyle, Palette, put};
use crate::repo::Repo;
use crate::report::item::ReportItem;
use crate::report::text::{self, ReportDetail, TextOptions};
use crate::report::writer::ReportWriter;

/// An answer links to the lines of this many files.
const MAX_FILES: usize = 3;

/// Writes a section of Markdown for each fix.
pub struct MarkdownWriter {
    look: DisplayStyle,
    options: TextOptions,
    has_written: bool,
}

impl MarkdownWriter {
    pub fn new(look: DisplayStyle, options: TextOptions) -> Self {
        Self { look: DisplayStyle { palette: Palette::default(), ..look }, options, has_written: false }
    }
}

impl ReportWriter for MarkdownWriter {
    fn write_item(&mut self, item: &ReportItem<'_>, out: &mut String) -> Result<()> {
        if std::mem::replace(&mut self.has_written, true) {
            put!(out);
        }
        let analysis = item.analysis;
        let section = item.repo.map(|repo| FixSection {
            repo,
            analysis,
            look: &self.look,
            options: &self.options,
            site: ProjectSite::of_remote(repo, "origin"),
        });
        write_heading(item, section.as_ref(), out);
        if let Some(sentence) = text::no_fix_sentence(analysis) {
            let command =
                item.repo.zip(analysis.subject.fix_id()).map(|(repo, id)| text::since_command(repo, &self.look, id));
            let advice =
                command.map(|command| format!(" To trace the fixes that came before it, run {}.", code(&command)));
            put!(out, "\n> **Warning:** {}.{}", inert(&sentence), advice.unwrap_or_default());
        }
        for warning in &analysis.warnings {
            put!(out, "\n> **Warning:** {}", inert(warning));
        }
        match &analysis.status {
            Status::Found => {}
            Status::Nothing(reason) => put!(out, "\nNo candidate: {}", inert(reason)),
            Status::Failed(reason) => put!(out, "\n**Error:** {}", inert(reason)),
        }
        if let Some(section) = section {
            section.write_candidates(out);
        }
        Ok(())
    }

    fn end(&mut self, out: &mut String) -> Result<()> {
        if !self.has_written {
            put!(out, "No fixes were found.");
        }
        Ok(())
    }
}

fn write_heading(item: &ReportItem<'_>, section: Option<&FixSection<'_>>, out: &mut String) {
    let subject = &item.analysis.subject;
    let opening = match subject.fix() {
        Some(_) if item.analysis.reason_for_no_fix().is_some() => "Change",
        Some(_) => "Fix",
        None => "Bug in",
    };
    let id = subject.symptom().map(|symptom| symptom.commit).or(subject.fix_id());
    let name = match section.zip(id) {
        Some((section, id)) => section.id(id),
        None => inert(item.name_as_given),
    };
    let project = item.repo_name.map(|project| format!(" of {}", code(project))).unwrap_or_default();
    let title =
        format!("{}{}", subject.subject_line(), text::weak_fix_label(subject).replace('[', "(").replace(']', ")"));
    let separator = if title.is_empty() { "" } else { ": " };
    put!(out, "### {opening} {name}{project}{separator}{}", inert(&title));
}

/// Writes what was found for one fix.
struct FixSection<'a> {
    repo: &'a Repo,
    analysis: &'a Analysis,
    look: &'a DisplayStyle,
    options: &'a TextOptions,
    site: Option<ProjectSite>,
}

impl FixSection<'_> {
    fn write_candidates(&self, out: &mut String) {
        for answer in self.analysis.answers() {
            self.write_answer(answer, out);
        }
        if let Some(releases) = &self.analysis.releases {
            put!(out);
            self.write_releases(releases, out);
        }
        if let Some(proof) = &self.analysis.proof {
            put!(out, "\n**Test:** {}, with {}", inert(&text::outcome_text(proof)), code(&proof.command));
        }
        let others = self.detail().other_candidates(self.analysis, self.options);
        if !others.is_empty() {
            put!(out, "\nAlso possible:\n");
        }
        for other in others {
            put!(out, "- {}: {}", self.title_and_byline(&other.commit), self.confidence(other));
        }
    }

    fn detail(&self) -> ReportDetail {
        ReportDetail::of(self.analysis, self.options)
    }

    fn write_answer(&self, answer: &Candidate, out: &mut String) {
        let label = if answer.basis.is_given() { "Culprit" } else { "Likeliest culprit" };
        put!(out, "\n**{label}:** {}\n", self.title_and_byline(&answer.commit));
        let condition = text::condition_on_answer(self.analysis, answer.confidence());
        write_entry(out, "Confidence", [self.confidence(answer) + condition]);
        write_entry(out, "Picked as", answer.picked_as.map(|copy| self.id(copy)));
        if let Some(arrival) = &answer.arrival {
            write_entry(out, "Came in", self.came_in(arrival));
            let inner = self.detail().inner_commit(answer);
            write_entry(out, "Inside it", inner.map(|inner| self.title_and_byline(inner)));
        }
        write_entry(out, "Lines", self.lines(answer));
        write_entry(out, "Evidence", self.detail().evidence(answer).into_iter().map(|reason| inert(&reason.text)));
        if let Some(releases) = &answer.releases {
            self.write_releases(releases, out);
        }
    }

    fn write_releases(&self, releases: &Releases, out: &mut String) {
        for (label, values) in text::release_fields(self.repo, self.look, releases, self.options.list_length()) {
            write_entry(out, label, values.iter().map(|value| inert(value)));
        }
    }

    /// The `<` of `<1%` would start a tag.
    fn confidence(&self, candidate: &Candidate) -> String {
        text::confidence_text(self.look, candidate).replace('<', "&lt;")
    }

    fn came_in(&self, arrival: &Arrival) -> Option<String> {
        let merge = arrival.merge.as_ref().map(|merge| self.id(merge.id));
        let Some(request) = arrival.request else { return merge.map(|merge| format!("merge {merge}")) };
        // In a fork, the requests are those of the project that it came from.
        let name = match ProjectSite::of_remote(self.repo, "upstream").and_then(|site| site.request(request)) {
            Some(address) => format!("[{request}]({address})"),
            None => inert(&request.to_string()),
        };
        Some(name + &merge.map(|merge| format!(", merged in {merge}")).unwrap_or_default())
    }

    /// Returns, for each of the first few files, the first line that leads to the answer.
    fn lines(&self, answer: &Candidate) -> Option<String> {
        let commit = self.analysis.subject.buggy_commit()?;
        let mut places = Vec::new();
        for lines in answer.lines.chunk_by(|(path, _), (next_path, _)| path == next_path) {
            let (path, index) = &lines[0];
            let label = code(&format!("{}:{}", self.look.path(path), index + 1));
            places.push(linked(label, self.site.as_ref().map(|site| site.line(commit, path, index + 1))));
        }
        places.truncate(self.options.list_length().limit(MAX_FILES));
        let unlisted = answer.lines.len() - places.len();
        let rest = if unlisted > 0 { format!(" and {unlisted} more") } else { String::new() };
        (!places.is_empty()).then(|| places.join(", ") + &rest)
    }

    fn id(&self, id: Id) -> String {
        linked(code(&self.look.id(self.repo, id)), self.site.as_ref().map(|site| site.commit(id)))
    }

    fn title_and_byline(&self, commit: &Commit) -> String {
        let byline = self.look.byline(self.repo, commit);
        format!("{} {} {}", self.id(commit.id), inert(&commit.subject_line()), inert(&byline))
    }
}

fn linked(label: String, address: Option<String>) -> String {
    match address {
        Some(address) => format!("[{label}]({address})"),
        None => label,
    }
}

/// Writes an entry of the list. Several values become a list of their own, and with none nothing is written.
fn write_entry(out: &mut String, label: &str, values: impl IntoIterator<Item = String>) {
    match &Vec::from_iter(values)[..] {
        [] => {}
        [only] => put!(out, "- **{label}:** {only}"),
        several => put!(out, "- **{label}:**\n  - {}", several.join("\n  - ")),
    }
}
