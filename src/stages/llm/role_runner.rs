//! Holds the conversations about one fix: runs the model's tool calls, asks again after a bad reply, keeps to the
//! limits, and writes the transcript.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::endpoint::Endpoint;
use super::model_text::{REPEATED_CHARACTERS, first_json_object, on_one_line};
use super::role::{MAX_CALLS_IN_A_TURN, ModelRole, SUBMIT_ANSWER};
use super::tools::arguments::ToolArguments;
use super::tools::{Toolbox, as_data, clipped};
use super::wire::{
    ModelReply, ModelRequest, ModelTurn, ReplyEnding, TokenUsage, ToolCall, ToolDeclaration, ToolResult, Turn,
    Workarounds, with_text_and_reasoning,
};
use crate::base::error::{Error, Result};
use crate::data::{Consultation, TranscriptEntry};

/// A role is given up after this many unusable replies.
const MAX_REJECTIONS: usize = 3;
/// A token takes about this many bytes of JSON.
const BYTES_PER_TOKEN: usize = 4;
/// Another round of tools is allowed only while the tokens left would pay for this many requests of the present size:
/// this one, and the longer one for the answer after it.
const REQUESTS_TO_AFFORD: usize = 3;

/// Asks the model to play one role after another about one fix, and counts what all of them spend.
pub struct RoleRunner<'a> {
    endpoint: &'a Endpoint,
    pub toolbox: &'a Toolbox,
    /// The transcript and the cost so far.
    record: Consultation,
    whole_diffs_read: usize,
}

/// The state of the conversation with one role.
struct RoleConversation<'a> {
    role: &'a ModelRole<'a>,
    system_prompt: String,
    tools: Vec<ToolDeclaration>,
    max_reply_tokens: usize,
    turns: Vec<Turn>,
    /// The question and the tools' outputs, which is all that the model can truthfully quote from.
    shown_text: String,
    /// What was wrong with each unusable reply.
    objections: Vec<Error>,
}

impl RoleConversation<'_> {
    fn request(&self) -> ModelRequest<'_> {
        ModelRequest {
            system: &self.system_prompt,
            turns: &self.turns,
            tools: &self.tools,
            must_call: None,
            schema: if self.role.has_tools() { None } else { Some(&self.role.answer_schema) },
            max_tokens: self.max_reply_tokens,
        }
    }

    /// Tells the model that it must answer now, and returns a request that lets it call nothing else.
    fn final_request(&mut self) -> ModelRequest<'_> {
        if let Some(turn) = self.turns.last_mut() {
            turn.append_line(&format!("This is your last turn: call {SUBMIT_ANSWER} now."));
        }
        ModelRequest { must_call: Some(SUBMIT_ANSWER), ..self.request() }
    }
}

impl<'a> RoleRunner<'a> {
    pub fn new(endpoint: &'a Endpoint, toolbox: &'a Toolbox) -> Self {
        let record = Consultation { model: endpoint.settings.model.clone(), ..Consultation::default() };
        Self { endpoint, toolbox, record, whole_diffs_read: 0 }
    }

    /// Returns the transcript and the cost of all the conversations.
    pub fn into_record(self) -> Consultation {
        self.record
    }

    pub fn add_to_transcript(&mut self, speaker: &str, text: &str) {
        self.record.transcript.push(TranscriptEntry { speaker: speaker.to_owned(), text: text.to_owned() });
    }

    /// Puts a question to a role until it gives an answer that `check` accepts, and returns what `check` made of it.
    /// An error from `check` goes back to the model, which may try again.
    pub fn ask<Answer: DeserializeOwned, Checked>(
        &mut self,
        role: &ModelRole<'_>,
        question: String,
        check: impl Fn(Answer) -> Result<Checked>,
    ) -> Result<Checked> {
        self.ask_with_shown_text(role, question, |answer, _| check(answer))
    }

    /// Does what [`Self::ask`] does, and also gives `check` the question and the tools' outputs that the model has seen.
    pub fn ask_with_shown_text<Answer: DeserializeOwned, Checked>(
        &mut self,
        role: &ModelRole<'_>,
        question: String,
        check: impl Fn(Answer, &str) -> Result<Checked>,
    ) -> Result<Checked> {
        let max_steps = self.endpoint.settings.max_steps;
        let parse_and_check = |answer: &Value, shown_text: &str| check(parse_answer(answer)?, shown_text);
        let mut conversation = self.start_conversation(role, question);
        for step in 1..=max_steps {
            let must_answer = role.has_tools() && (step == max_steps || !self.affords_more_tools(&conversation));
            let request = if must_answer { conversation.final_request() } else { conversation.request() };
            let reply = self.send(role, &request)?;
            if let Some(answer) = self.handle_reply(&mut conversation, reply, parse_and_check)? {
                return Ok(answer);
            }
            if conversation.objections.len() == MAX_REJECTIONS {
                break;
            }
        }
        let last_objection = conversation.objections.pop();
        let cause = last_objection.unwrap_or_else(|| Error::new(format!("it reached the limit of {max_steps} steps")));
        Err(Error { message: format!("the {} gave no usable answer: {cause}", role.name), ..cause })
    }

    fn start_conversation<'r>(&mut self, role: &'r ModelRole<'r>, question: String) -> RoleConversation<'r> {
        self.add_to_transcript(&format!("to the {}", role.name), &question);
        RoleConversation {
            role,
            system_prompt: role.system_prompt(&self.endpoint.settings),
            tools: role.tool_declarations(),
            max_reply_tokens: self.endpoint.settings.max_reply_tokens,
            turns: vec![Turn::User(question.clone())],
            shown_text: question,
            objections: Vec::new(),
        }
    }

    /// Returns the checked answer if the reply holds a good one. Otherwise it adds the reply and our response to the
    /// conversation, and returns `None`. It fails only when the model refused.
    fn handle_reply<Checked>(
        &mut self,
        conversation: &mut RoleConversation<'_>,
        reply: ModelReply,
        check: impl Fn(&Value, &str) -> Result<Checked>,
    ) -> Result<Option<Checked>> {
        let objection = match reply.ending {
            ReplyEnding::Refused(reason) => return Err(refusal(&reason)),
            ReplyEnding::Truncated => Error::new("the reply was cut off at the token limit; be briefer")
                .hint("szz.llm.maxReplyTokens limits one reply, and a model's reasoning counts against it"),
            ReplyEnding::AgainstSchema => Error::new("the provider says that the reply does not fit its schema"),
            ReplyEnding::Complete if !reply.turn.calls.is_empty() => {
                return Ok(self.handle_calls(conversation, reply.turn, check));
            }
            ReplyEnding::Complete => {
                match answer_in_text(&reply.turn.text).and_then(|answer| check(&answer, &conversation.shown_text)) {
                    Ok(answer) => return Ok(Some(answer)),
                    Err(objection) => objection,
                }
            }
        };
        self.send_back(conversation, &reply.turn, objection);
        Ok(None)
    }

    /// Adds the start of an unusable reply to the conversation, followed by our objection to it.
    fn send_back(&mut self, conversation: &mut RoleConversation<'_>, unusable: &ModelTurn, objection: Error) {
        self.add_to_transcript("objection", &objection.message);
        let text = unusable.text.trim();
        let start = if text.is_empty() { "(no text)".into() } else { clipped(text, REPEATED_CHARACTERS) };
        let role = conversation.role;
        let stand_in =
            if role.has_tools() { with_text_and_reasoning(unusable, start) } else { ModelTurn::text_only(start) };
        let how_to_answer = role.how_to_answer(&self.endpoint.settings);
        conversation.turns.push(Turn::Model(stand_in));
        conversation.turns.push(Turn::User(format!("Not accepted: {objection}. {how_to_answer}")));
        conversation.objections.push(objection);
    }

    /// Goes through a turn's calls, and returns the checked answer as soon as one submits a good one. Otherwise it adds
    /// the turn and the results of its calls to the conversation, and returns `None`.
    fn handle_calls<Checked>(
        &mut self,
        conversation: &mut RoleConversation<'_>,
        turn: ModelTurn,
        check: impl Fn(&Value, &str) -> Result<Checked>,
    ) -> Option<Checked> {
        let mut results = Vec::new();
        let mut last_objection = None;
        for (index, call) in turn.calls.iter().enumerate() {
            let output = if call.name == SUBMIT_ANSWER
                && let Some(answer) = &call.arguments
            {
                match check(answer, &conversation.shown_text) {
                    Ok(answer) => return Some(answer),
                    Err(objection) => {
                        last_objection = Some(objection.clone());
                        Err(objection)
                    }
                }
            } else if index >= MAX_CALLS_IN_A_TURN {
                Err(Error::new(format!("at most {MAX_CALLS_IN_A_TURN} calls are run in one turn")))
            } else {
                self.run_tool(conversation.role, call)
            };
            let result = tool_result(call, output);
            self.add_to_transcript(&call.name, &result.text);
            results.push(result);
        }
        // The model sees these outputs only in its next turn, so an answer in this one could not quote from them.
        conversation
            .shown_text
            .extend(results.iter().filter(|result| !result.failed).map(|result| result.text.as_str()));
        conversation.turns.push(Turn::Model(turn));
        conversation.turns.push(Turn::ToolResults(results));
        conversation.objections.extend(last_objection);
        None
    }

    /// Returns a tool's output, or an error that tells the model what was wrong with its call.
    fn run_tool(&mut self, role: &ModelRole<'_>, call: &ToolCall) -> Result<String> {
        let given = call.arguments.as_ref().ok_or_else(|| Error::new("the arguments are not a JSON object"))?;
        let tool = role.tool_named(&call.name).ok_or_else(|| Error::new("there is no such tool"))?;
        let arguments = ToolArguments::checked(given, &tool.parameters())?;
        let reads_whole_diff = (tool.reads_whole_diff)(&arguments);
        let limit = self.endpoint.settings.max_diff_reads;
        if reads_whole_diff && self.whole_diffs_read >= limit {
            return Err(Error::new(format!(
                "the limit of {limit} diff reads is used up; narrow 'show' to a text or function, use other tools, or answer"
            )));
        }
        let output = self.toolbox.call(tool, &arguments)?;
        if reads_whole_diff {
            self.whole_diffs_read += 1;
        }
        Ok(output)
    }

    /// Sends a request if the limit on tokens allows it, and records the reply and its cost.
    fn send(&mut self, role: &ModelRole<'_>, request: &ModelRequest<'_>) -> Result<ModelReply> {
        let estimated_input = self.estimate_tokens(request);
        if !self.affords(estimated_input) {
            let limit = self.endpoint.settings.max_tokens;
            return Err(Error::new(format!("the limit of {limit} tokens for one fix was reached")));
        }
        let reply = self.endpoint.complete(request)?;
        let usage = reply.usage.unwrap_or_else(|| TokenUsage {
            input: estimated_input,
            output: reply.turn.size_in_bytes() / BYTES_PER_TOKEN,
        });
        self.record.requests += 1;
        self.record.input_tokens += usage.input;
        self.record.output_tokens += usage.output;
        self.record.estimated |= reply.usage.is_none();
        self.add_to_transcript(role.name, transcribe(&reply.turn).trim());
        Ok(reply)
    }

    /// Estimates a request's tokens, to know the cost before paying it, and for a server that reports no usage.
    fn estimate_tokens(&self, request: &ModelRequest<'_>) -> usize {
        let body = self.endpoint.settings.api.request_body("", request, Workarounds::default());
        body.to_string().len() / BYTES_PER_TOKEN
    }

    fn affords(&self, tokens: usize) -> bool {
        self.record.input_tokens + self.record.output_tokens + tokens <= self.endpoint.settings.max_tokens
    }

    fn affords_more_tools(&self, conversation: &RoleConversation<'_>) -> bool {
        self.affords(REQUESTS_TO_AFFORD * self.estimate_tokens(&conversation.request()))
    }
}

fn parse_answer<Answer: DeserializeOwned>(answer: &Value) -> Result<Answer> {
    serde_json::from_value(answer.clone())
        .map_err(|cause| Error::new(format!("the answer does not fit its schema: {cause}")))
}

/// Returns the JSON object in a reply's text. A model that declines in prose is asked again, but the error keeps its
/// words as a hint for the user.
fn answer_in_text(text: &str) -> Result<Value> {
    first_json_object(text)
        .ok_or_else(|| Error::new("the reply holds no answer").hint(format!("the model said: {}", on_one_line(text))))
}

fn tool_result(call: &ToolCall, output: Result<String>) -> ToolResult {
    let call_id = call.id.clone();
    match output {
        Ok(output) => ToolResult { call_id, text: as_data(&output), failed: false },
        Err(error) => ToolResult { call_id, text: format!("Error: {error}"), failed: true },
    }
}

/// Returns a turn's text, and then each of its calls on a line, as `name(arguments)`.
fn transcribe(turn: &ModelTurn) -> String {
    let mut text = turn.text.clone();
    for call in &turn.calls {
        let arguments = call.arguments.as_ref().map_or("?".into(), Value::to_string);
        text += &format!("\n{}({arguments})", call.name);
    }
    text
}

fn refusal(reason: &str) -> Error {
    let reason = on_one_line(reason);
    if reason.is_empty() {
        Error::new("the model refused, and gave no reason")
    } else {
        Error::new(format!("the model refused: {reason}"))
    }
}
