//! The conversations about one fix: their limits, their transcript, and asking again after a bad reply.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::endpoint::Endpoint;
use super::wire::{Call, Function, Reply, Request, Turn};
use crate::consult::tools::{DATA_NOTICE, Tool, Toolbox, as_data, clipped};
use crate::data::Consultation;
use crate::error::{Error, Result};

/// Unusable replies after which a role is given up.
const ATTEMPTS: usize = 3;
/// Calls of one reply that are run.
const CALLS_AT_ONCE: usize = 4;
const SUBMIT: &str = "submit_answer";

/// One part that the model plays.
pub struct Role {
    pub name: &'static str,
    pub instructions: &'static str,
    /// With none, the model is asked for JSON and needs no tool calls.
    pub tools: &'static [&'static str],
    pub answer: Value,
}

/// A JSON schema for an object with exactly these fields.
pub fn object(fields: &[(&str, Value)]) -> Value {
    let properties: Map<String, Value> =
        fields.iter().map(|(name, schema)| (name.to_string(), schema.clone())).collect();
    json!({"type": "object", "required": properties.keys().collect::<Vec<_>>(), "properties": properties, "additionalProperties": false})
}

pub fn of_type(name: &str) -> Value {
    json!({"type": name})
}

pub fn one_of(words: &[&str]) -> Value {
    json!({"type": "string", "enum": words})
}

pub fn list_of(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

/// Whether the quotation is in the text, whitespace and diff markers aside.
pub fn is_quoted_from(quotation: &str, text: &str) -> bool {
    let bare = |text: &str| {
        text.lines()
            .flat_map(|line| line.trim_start().trim_start_matches(['+', '-']).split_whitespace())
            .collect::<String>()
    };
    let quotation = bare(quotation);
    quotation.len() >= 4 && bare(text).contains(&quotation)
}

pub struct Session<'a> {
    endpoint: &'a Endpoint,
    pub tools: &'a Toolbox,
    pub record: Consultation,
    diff_reads: usize,
}

impl<'a> Session<'a> {
    pub fn new(endpoint: &'a Endpoint, tools: &'a Toolbox) -> Self {
        Self {
            endpoint,
            tools,
            record: Consultation { model: endpoint.settings.model.clone(), ..Consultation::default() },
            diff_reads: 0,
        }
    }

    /// Runs one role until it gives an answer that `check` accepts. What `check` objects to goes back to the model.
    pub fn ask<A: DeserializeOwned, T>(
        &mut self,
        role: &Role,
        question: String,
        check: impl Fn(A) -> Result<T>,
    ) -> Result<T> {
        let settings = &self.endpoint.settings;
        let describe = |tool: &Tool| Function { name: tool.name, description: tool.description, schema: tool.schema() };
        let mut functions: Vec<Function> =
            role.tools.iter().filter_map(|name| Tool::named(name)).map(describe).collect();
        let how = if functions.is_empty() {
            format!("Reply with only a JSON object of this schema: {}", role.answer)
        } else {
            functions.push(Function {
                name: SUBMIT,
                description: "Give your final answer.",
                schema: role.answer.clone(),
            });
            format!("Finish by calling {SUBMIT}, within {} turns.", settings.max_steps)
        };
        let system = format!("You are the {}. {}\n{DATA_NOTICE}\n{how}", role.name, role.instructions);
        let judge = |answer: &Value| {
            serde_json::from_value(answer.clone())
                .map_err(|cause| Error::new(format!("the answer does not fit its schema: {cause}")))
                .and_then(&check)
        };
        self.note(&format!("to the {}", role.name), &question);
        let (mut turns, mut rejected, mut objection) = (vec![Turn::User(question)], 0, None);
        for step in 1..=settings.max_steps {
            // The last turn can only answer.
            let offered = &functions[if step == settings.max_steps { functions.len().saturating_sub(1) } else { 0 }..];
            let schema = functions.is_empty().then_some(&role.answer);
            let reply = self.request(
                role,
                &Request {
                    system: &system,
                    turns: &turns,
                    functions: offered,
                    schema,
                    max_tokens: settings.max_reply_tokens,
                },
            )?;
            let mut fault = None;
            if reply.truncated || reply.calls.is_empty() {
                let answer = match first_object(&reply.text) {
                    _ if reply.truncated => Err(Error::new("the reply was cut off at the token limit; be briefer")),
                    Some(answer) => judge(&answer),
                    None => Err(Error::new("the reply holds no answer")),
                };
                let Err(error) = answer else { return answer };
                self.note("objection", &error.message);
                let said =
                    if reply.text.trim().is_empty() { "(no text)".into() } else { clipped(reply.text.trim(), 400) };
                turns.extend([settings.api.said(&said), Turn::User(format!("Not accepted: {error}. {how}"))]);
                fault = Some(error);
            } else {
                let mut results = Vec::new();
                for (index, call) in reply.calls.iter().enumerate() {
                    let result = match call.arguments.as_ref().filter(|_| call.name == SUBMIT).map(&judge) {
                        Some(Ok(answer)) => return Ok(answer),
                        Some(Err(error)) => Err(fault.insert(error).clone()),
                        None if index >= CALLS_AT_ONCE => {
                            Err(Error::new(format!("at most {CALLS_AT_ONCE} calls are run in one turn")))
                        }
                        None => self.run(role, call),
                    };
                    let text = result.as_ref().map_or_else(|error| format!("Error: {error}"), |output| as_data(output));
                    self.note(&call.name, &text);
                    results.push((call.id.clone(), text, result.is_err()));
                }
                turns.extend([Turn::Model(reply.message), Turn::Results(results)]);
            }
            rejected += usize::from(fault.is_some());
            objection = fault.or(objection);
            if rejected == ATTEMPTS {
                break;
            }
        }
        let cause = objection
            .map_or_else(|| format!("it reached the limit of {} steps", settings.max_steps), |error| error.message);
        Err(Error::new(format!("the {} gave no usable answer: {cause}", role.name)))
    }

    fn request(&mut self, role: &Role, request: &Request<'_>) -> Result<Reply> {
        let settings = &self.endpoint.settings;
        // For a server that reports no usage, and for knowing the cost before paying it.
        let estimate = settings.api.body("", request, super::wire::Concessions(0)).to_string().len() / 4;
        if self.record.input_tokens + self.record.output_tokens + estimate > settings.max_tokens {
            return Err(Error::new(format!("the limit of {} tokens for one fix was reached", settings.max_tokens)));
        }
        let reply = self.endpoint.complete(request)?;
        let (input, output) = reply.tokens.unwrap_or((estimate, reply.message.to_string().len() / 4));
        self.record.requests += 1;
        self.record.input_tokens += input;
        self.record.output_tokens += output;
        self.record.estimated |= reply.tokens.is_none();
        let calls = reply
            .calls
            .iter()
            .map(|call| format!("{}({})", call.name, call.arguments.as_ref().map_or("?".into(), Value::to_string)));
        self.note(role.name, [reply.text.clone()].into_iter().chain(calls).collect::<Vec<_>>().join("\n").trim());
        Ok(reply)
    }

    fn run(&mut self, role: &Role, call: &Call) -> Result<String> {
        let arguments = call.arguments.as_ref().ok_or_else(|| Error::new("the arguments are not a JSON object"))?;
        let tool = Tool::named(&call.name)
            .filter(|tool| role.tools.contains(&tool.name))
            .ok_or_else(|| Error::new("there is no such tool"))?;
        let most = self.endpoint.settings.max_diff_reads;
        let reads_diff = tool.reads_diff && !arguments["node"].as_str().is_some_and(|node| node.contains(':'));
        if reads_diff && self.diff_reads >= most {
            return Err(Error::new(format!("the limit of {most} diff reads is used up; use other tools, or answer")));
        }
        self.tools.call(tool, arguments).inspect(|_| self.diff_reads += usize::from(reads_diff))
    }

    pub fn note(&mut self, speaker: &str, text: &str) {
        self.record.transcript.push((speaker.to_owned(), text.to_owned()));
    }
}

/// Models wrap JSON in prose and code fences.
fn first_object(text: &str) -> Option<Value> {
    text.match_indices('{')
        .take(20)
        .find_map(|(start, _)| serde_json::Deserializer::from_str(&text[start..]).into_iter().next()?.ok())
}
