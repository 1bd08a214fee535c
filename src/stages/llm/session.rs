//! The conversations about one fix: their limits, their transcript, and asking again after a bad reply.

use std::ops::ControlFlow;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::answers::{first_object, on_one_line};
use super::endpoint::Endpoint;
use super::tools::arguments::{self, Arguments};
use super::tools::{CONVENTIONS, DATA_NOTICE, Tool, Toolbox, as_data, clipped};
use super::wire::{Call, Concessions, Ending, Function, Outcome, Reply, Request, Said, Turn};
use crate::base::error::{Error, Result};
use crate::data::Consultation;

/// Unusable replies after which a role is given up.
const ATTEMPTS: usize = 3;
/// Calls of one reply that are run.
const CALLS_AT_ONCE: usize = 4;
const SUBMIT: &str = "submit_answer";

/// One part that the model plays.
pub struct Role<'a> {
    pub name: &'static str,
    pub instructions: &'a str,
    /// With none, the model is asked for JSON and needs no tool calls.
    pub tools: &'a [&'static str],
    pub answer: Value,
}

impl Role<'_> {
    fn functions(&self) -> Vec<Function> {
        let describe = |tool: &Tool| Function {
            name: tool.name,
            description: tool.description,
            schema: arguments::schema(&tool.parameters()),
        };
        let mut functions: Vec<Function> =
            self.tools.iter().filter_map(|name| Tool::named(name)).map(describe).collect();
        if !functions.is_empty() {
            functions.push(Function {
                name: SUBMIT,
                description: "Give your final answer.",
                schema: self.answer.clone(),
            });
        }
        functions
    }
}

pub struct Session<'a> {
    endpoint: &'a Endpoint,
    pub tools: &'a Toolbox,
    pub record: Consultation,
    diff_reads: usize,
}

/// An accepted answer, or else the turns that follow and what was wrong with the answer if there was one.
type Step<T> = ControlFlow<T, ([Turn; 2], Option<Error>)>;

impl<'a> Session<'a> {
    pub fn new(endpoint: &'a Endpoint, tools: &'a Toolbox) -> Self {
        let record = Consultation { model: endpoint.settings.model.clone(), ..Consultation::default() };
        Self { endpoint, tools, record, diff_reads: 0 }
    }

    /// Runs one role until it gives an answer that `check` accepts. What `check` objects to goes back to the model.
    pub fn ask<A: DeserializeOwned, T>(
        &mut self,
        role: &Role<'_>,
        question: String,
        check: impl Fn(A) -> Result<T>,
    ) -> Result<T> {
        self.converse(role, question, |answer, _| check(answer))
    }

    /// As `ask`, and `check` also gets the question and the tools' results that the model has seen.
    pub fn converse<A: DeserializeOwned, T>(
        &mut self,
        role: &Role<'_>,
        question: String,
        check: impl Fn(A, &str) -> Result<T>,
    ) -> Result<T> {
        let (settings, functions) = (&self.endpoint.settings, role.functions());
        let how = match functions.is_empty() {
            true => format!("Reply with only a JSON object of this schema: {}", role.answer),
            false => format!(
                "{CONVENTIONS} Make up to {CALLS_AT_ONCE} calls a turn. Finish by calling {SUBMIT}, within {} turns.",
                settings.max_steps
            ),
        };
        let system = format!("You are the {}. {}\n{DATA_NOTICE}\n{how}", role.name, role.instructions);
        let fixed = Request {
            system: &system,
            turns: &[],
            functions: &functions,
            must_call: None,
            schema: functions.is_empty().then_some(&role.answer),
            max_tokens: settings.max_reply_tokens,
        };
        self.note(&format!("to the {}", role.name), &question);
        let mut shown = question.clone();
        let (mut turns, mut rejected, mut objection) = (vec![Turn::User(question)], 0, None);
        for step in 1..=settings.max_steps {
            // Another round of tools must leave enough tokens for the answer after it.
            let is_last = !functions.is_empty()
                && (step == settings.max_steps
                    || !self.affords(3 * self.estimate(&Request { turns: &turns, ..fixed })));
            if is_last && let Some(turn) = turns.last_mut() {
                turn.append(&format!("This is your last turn: call {SUBMIT} now."));
            }
            let reply =
                self.request(role, &Request { turns: &turns, must_call: is_last.then_some(SUBMIT), ..fixed })?;
            let judge = |answer: &Value| {
                serde_json::from_value(answer.clone())
                    .map_err(|cause| Error::new(format!("the answer does not fit its schema: {cause}")))
                    .and_then(|answer| check(answer, &shown))
            };
            let outcome = match reply.ending {
                Ending::Refused(reason) => return Err(refusal(&reason)),
                Ending::Truncated => {
                    let error = Error::new("the reply was cut off at the token limit; be briefer")
                        .hint("szz.llm.maxReplyTokens limits one reply, and a model's reasoning counts against it");
                    self.send_back(role, reply.said, &how, error)
                }
                Ending::Complete if !reply.said.calls.is_empty() => self.on_calls(role, reply.said, judge),
                Ending::Complete => match first_object(&reply.said.text).map(|answer| judge(&answer)) {
                    Some(Ok(answer)) => return Ok(answer),
                    Some(Err(error)) => self.send_back(role, reply.said, &how, error),
                    None => {
                        // A model that declines in prose is asked again, but its words are not lost.
                        let words = format!("the model said: {}", on_one_line(&reply.said.text));
                        self.send_back(role, reply.said, &how, Error::new("the reply holds no answer").hint(words))
                    }
                },
            };
            let (more, fault) = match outcome {
                Step::Break(answer) => return Ok(answer),
                Step::Continue(sequel) => sequel,
            };
            if let [_, Turn::Results(results)] = &more {
                shown.extend(results.iter().filter(|result| !result.failed).map(|result| result.text.as_str()));
            }
            turns.extend(more);
            rejected += usize::from(fault.is_some());
            objection = fault.or(objection);
            if rejected == ATTEMPTS {
                break;
            }
        }
        let cause =
            objection.unwrap_or_else(|| Error::new(format!("it reached the limit of {} steps", settings.max_steps)));
        Err(Error { message: format!("the {} gave no usable answer: {cause}", role.name), ..cause })
    }

    fn send_back<T>(&mut self, role: &Role<'_>, said: Said, how: &str, error: Error) -> Step<T> {
        self.note("objection", &error.message);
        let start = if said.text.trim().is_empty() { "(no text)".into() } else { clipped(said.text.trim(), 400) };
        let objection = Turn::User(format!("Not accepted: {error}. {how}"));
        Step::Continue(([Turn::Model(said.replaced_by(start, !role.tools.is_empty())), objection], Some(error)))
    }

    fn on_calls<T>(&mut self, role: &Role<'_>, said: Said, judge: impl Fn(&Value) -> Result<T>) -> Step<T> {
        let (mut results, mut fault) = (Vec::new(), None);
        for (index, call) in said.calls.iter().enumerate() {
            let result = match call.arguments.as_ref().filter(|_| call.name == SUBMIT).map(&judge) {
                Some(Ok(answer)) => return Step::Break(answer),
                Some(Err(error)) => Err(fault.insert(error).clone()),
                None if index >= CALLS_AT_ONCE => {
                    Err(Error::new(format!("at most {CALLS_AT_ONCE} calls are run in one turn")))
                }
                None => self.run(role, call),
            };
            let text = result.as_ref().map_or_else(|error| format!("Error: {error}"), |output| as_data(output));
            self.note(&call.name, &text);
            results.push(Outcome { id: call.id.clone(), text, failed: result.is_err() });
        }
        Step::Continue(([Turn::Model(said), Turn::Results(results)], fault))
    }

    /// For a server that reports no usage, and for knowing the cost before paying it.
    fn estimate(&self, request: &Request<'_>) -> usize {
        self.endpoint.settings.api.body("", request, Concessions::default()).to_string().len() / 4
    }

    fn affords(&self, tokens: usize) -> bool {
        self.record.input_tokens + self.record.output_tokens + tokens <= self.endpoint.settings.max_tokens
    }

    fn request(&mut self, role: &Role<'_>, request: &Request<'_>) -> Result<Reply> {
        let estimate = self.estimate(request);
        if !self.affords(estimate) {
            let limit = self.endpoint.settings.max_tokens;
            return Err(Error::new(format!("the limit of {limit} tokens for one fix was reached")));
        }
        let reply = self.endpoint.complete(request)?;
        let (input, output) = reply.tokens.unwrap_or((estimate, reply.said.bytes() / 4));
        self.record.requests += 1;
        self.record.input_tokens += input;
        self.record.output_tokens += output;
        self.record.estimated |= reply.tokens.is_none();
        let calls = reply
            .said
            .calls
            .iter()
            .map(|call| format!("{}({})", call.name, call.arguments.as_ref().map_or("?".into(), Value::to_string)));
        self.note(role.name, [reply.said.text.clone()].into_iter().chain(calls).collect::<Vec<_>>().join("\n").trim());
        Ok(reply)
    }

    fn run(&mut self, role: &Role<'_>, call: &Call) -> Result<String> {
        let given = call.arguments.as_ref().ok_or_else(|| Error::new("the arguments are not a JSON object"))?;
        let tool = Tool::named(&call.name)
            .filter(|tool| role.tools.contains(&tool.name))
            .ok_or_else(|| Error::new("there is no such tool"))?;
        let arguments = Arguments::checked(given, &tool.parameters())?;
        let (most, reads_diff) = (self.endpoint.settings.max_diff_reads, (tool.reads_diff)(&arguments));
        if reads_diff && self.diff_reads >= most {
            return Err(Error::new(format!(
                "the limit of {most} diff reads is used up; narrow 'show' to a text or function, use other tools, or answer"
            )));
        }
        self.tools.call(tool, &arguments).inspect(|_| self.diff_reads += usize::from(reads_diff))
    }

    pub fn note(&mut self, speaker: &str, text: &str) {
        self.record.transcript.push((speaker.to_owned(), text.to_owned()));
    }
}

fn refusal(reason: &str) -> Error {
    match on_one_line(reason) {
        reason if reason.is_empty() => Error::new("the model refused, and gave no reason"),
        reason => Error::new(format!("the model refused: {reason}")),
    }
}
