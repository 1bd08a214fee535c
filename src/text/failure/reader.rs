//! Goes through the text of a failure line by line, and hands each line to the readers of the formats.

use super::frame::{Failure, Frame};
use super::headings::{StackHeading, StackRelation, read_heading};
use super::headline::{error_message, read_headline};
use super::kernel::{is_kernel_report, read_kernel_frames};
use super::places::{PlaceRole, read_place};
use super::runtimes::read_runtime_frame;
use super::sentry::read_sentry_event;
use super::stacks::StackCollector;
use super::wrappers::plain_sections;
use crate::base::limits;
use crate::text::message::pattern;

/// A line of the text, with its neighbours.
struct TraceLine<'a> {
    text: &'a str,
    previous: &'a str,
    /// The nearest line above that is not blank.
    previous_filled: &'a str,
    next: Option<&'a str>,
}

/// Sorts the places that a text names into the lists of a `Failure`.
#[derive(Default)]
struct FailureReader {
    is_kernel_report: bool,
    stacks: StackCollector,
    complaints: Vec<Frame>,
    mentions: Vec<Frame>,
}

pub fn read_failure(text: &str) -> Failure {
    let json_error = match read_sentry_event(text) {
        Ok(Some(failure)) => return failure,
        Ok(None) => None,
        Err(error) => Some(error.to_string()),
    };
    let sections = plain_sections(text);
    let mut reader = FailureReader { is_kernel_report: is_kernel_report(text), ..FailureReader::default() };
    for section in &sections {
        reader.read_section(section);
    }
    let mut failure = Failure {
        json_error,
        complaints: reader.complaints,
        mentions: reader.mentions,
        ..reader.stacks.into_failure()
    };
    if failure.headline.is_empty() {
        failure.headline = read_headline(&sections.join("\n"));
    }
    failure
}

impl FailureReader {
    fn read_section(&mut self, section: &str) {
        let mut lines = section.lines().map(|line| &line[..line.floor_char_boundary(limits::LINE_BYTES)]).peekable();
        let mut previous = "";
        let mut previous_filled = "";
        while let Some(text) = lines.next() {
            self.read_line(&TraceLine { text, previous, previous_filled, next: lines.peek().copied() });
            previous = text;
            if !text.trim().is_empty() {
                previous_filled = text;
            }
        }
        self.stacks.end_all();
    }

    fn read_line(&mut self, line: &TraceLine<'_>) {
        let message = error_message(line.text, line.next);
        if let Some(heading) = read_heading(line.text, line.previous, line.previous_filled) {
            self.stacks.start(&heading);
        } else if message.is_some() && self.stacks.is_between_errors() {
            self.stacks.start(&StackHeading::new(StackRelation::Later, indent_of_message(line.text)));
        }
        if let Some(message) = message {
            self.stacks.note_message(message);
        }

        if self.is_kernel_report
            && let Some(frames) = read_kernel_frames(line.text)
        {
            frames.into_iter().for_each(|frame| self.stacks.add(frame));
        } else if let Some(frame) = read_runtime_frame(line.text, line.next.unwrap_or_default()) {
            self.stacks.add(frame);
        } else {
            match read_place(line.text, line.previous) {
                Some((frame, PlaceRole::StackFrame)) => self.stacks.add(frame),
                Some((frame, PlaceRole::Complaint)) => self.complaints.push(frame),
                Some((frame, PlaceRole::Mention)) => self.mentions.push(frame),
                None => {}
            }
        }
    }
}

/// Returns the width of the space before an error's name, which Node widens for the members of a group.
fn indent_of_message(line: &str) -> usize {
    pattern!(r"([ \t]*)[A-Za-z0-9_.]*(?:Error|Exception)").captures(line).map_or(0, |captures| captures[1].len())
}
