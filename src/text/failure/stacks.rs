//! Puts the frames of several stacks in order: a cause before the error that wraps it, and in each the innermost first.

use std::collections::VecDeque;

use super::frame::{Failure, Frame};
use super::headings::{StackHeading, StackOrder, StackRelation};

/// The frames of one error.
struct ErrorStack {
    relation: StackRelation,
    indent: usize,
    /// The innermost frame comes first.
    frames: VecDeque<Frame>,
    /// The first line of the stack that says what went wrong.
    message: Option<String>,
    /// Whether this is a suppressed error, or the cause of one.
    is_side_effect: bool,
}

/// Collects frames in the order of the text. A stack stays open while those inside it are read, and so ends after them.
#[derive(Default)]
pub struct StackCollector {
    /// The stack that is being read comes last, after those that hold it.
    open: Vec<ErrorStack>,
    /// The frames of suppressed errors wait here until the error that holds them has ended.
    side_effects: Vec<Frame>,
    stated_order: Option<StackOrder>,
    /// Whether the latest frame belongs to a stack whose message is printed below it.
    message_follows_frames: bool,
    /// This holds the stacks that have ended.
    failure: Failure,
}

impl StackCollector {
    /// Ends the stacks that a heading leaves, and starts its own.
    pub fn start(&mut self, heading: &StackHeading) {
        let StackHeading { relation, indent, stated_order } = *heading;
        match relation {
            StackRelation::Members => {}
            StackRelation::Cause => self.end_nested_while(|stack| stack.indent > indent),
            StackRelation::Suppressed => self.end_nested_while(|stack| stack.indent >= indent),
            StackRelation::Later | StackRelation::Waiting => {
                self.end_nested_while(|stack| stack.relation != StackRelation::Members || stack.indent >= indent);
                if self.open.last().is_some_and(|stack| stack.relation != StackRelation::Members) {
                    self.end_all();
                }
            }
        }
        self.stated_order = stated_order.or(self.stated_order);
        self.message_follows_frames = stated_order.is_some();
        let is_side_effect =
            relation == StackRelation::Suppressed || self.open.last().is_some_and(|stack| stack.is_side_effect);
        self.open.push(ErrorStack { relation, indent, frames: VecDeque::new(), message: None, is_side_effect });
    }

    pub fn add(&mut self, frame: Frame) {
        let order = if frame.path.ends_with(".py") {
            self.stated_order.unwrap_or(StackOrder::InnermostLast)
        } else if frame.path.ends_with(".rb") {
            self.stated_order.unwrap_or(StackOrder::InnermostFirst)
        } else {
            StackOrder::InnermostFirst
        };
        let frames = &mut self.current().frames;
        match order {
            StackOrder::InnermostFirst => frames.push_back(frame),
            StackOrder::InnermostLast => frames.push_front(frame),
        }
        self.message_follows_frames = order == StackOrder::InnermostLast;
    }

    /// Tells whether a message at this point would be that of another error, for which Node and the JVM have no heading.
    pub fn is_between_errors(&self) -> bool {
        let is_complete = |stack: &ErrorStack| !stack.frames.is_empty() || stack.relation == StackRelation::Members;
        !self.message_follows_frames && self.open.last().is_some_and(is_complete)
    }

    pub fn note_message(&mut self, message: String) {
        self.current().message.get_or_insert(message);
    }

    /// Ends every open stack, as at the end of a text.
    pub fn end_all(&mut self) {
        while let Some(stack) = self.open.pop() {
            self.end(stack);
        }
        self.failure.frames.append(&mut self.side_effects);
    }

    /// Returns the frames in order. The headline is the root cause's message, if that has one.
    pub fn into_failure(mut self) -> Failure {
        self.end_all();
        self.failure
    }

    fn current(&mut self) -> &mut ErrorStack {
        if self.open.is_empty() {
            self.start(&StackHeading::new(StackRelation::Later, 0));
        }
        self.open.last_mut().expect("a stack was just started")
    }

    /// Ends stacks from the innermost outwards, but never the outermost.
    fn end_nested_while(&mut self, is_left: impl Fn(&ErrorStack) -> bool) {
        while self.open.len() > 1
            && let Some(stack) = self.open.pop_if(|stack| is_left(stack))
        {
            self.end(stack);
        }
    }

    fn end(&mut self, stack: ErrorStack) {
        if stack.relation == StackRelation::Waiting {
            self.failure.waiting.extend(stack.frames);
        } else if stack.is_side_effect {
            self.side_effects.extend(stack.frames);
        } else {
            if self.failure.frames.is_empty() && !stack.frames.is_empty() {
                self.failure.headline = stack.message.unwrap_or_default();
            }
            self.failure.frames.extend(stack.frames);
        }
    }
}
