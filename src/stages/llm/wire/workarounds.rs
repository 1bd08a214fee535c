//! Lists the parts of a request that some servers refuse, and that we can do without.
//!
//! A refused request costs nothing, so the server's own error decides, and no list of providers or models can go stale.

use std::sync::atomic::{AtomicU8, Ordering};

/// One change to our requests that makes some server accept them.
#[derive(Clone, Copy)]
pub enum Workaround {
    /// Speak OpenAI's Responses in place of its chat completions.
    UseResponsesApi,
    /// Call the limit on a reply `max_completion_tokens`, and not `max_tokens`.
    RenameTokenLimit,
    /// Give the answer's schema only in the prompt.
    OmitSchema,
    /// Let the model choose whether to call a tool.
    OmitForcedCall,
    /// Do not ask the provider to cache the prompt.
    OmitPromptCaching,
    /// Do not ask for the model's reasoning in encrypted form.
    OmitEncryptedReasoning,
}

/// A provider's error calls for a workaround when, in lower case, it holds one of that workaround's phrases. No API
/// gives a code for these errors, and this table is the only place where we match a provider's prose.
const PROVIDER_ERROR_PHRASES: &[(Workaround, &[&str])] = &[
    (Workaround::UseResponsesApi, &["v1/responses", "responses api", "chatcompletion operation does not work"]),
    (Workaround::RenameTokenLimit, &["max_completion_tokens"]),
    (Workaround::OmitSchema, &["response_format", "json_schema", "output_config", "text.format", "structured output"]),
    (Workaround::OmitForcedCall, &["tool_choice", "tool choice"]),
    (Workaround::OmitPromptCaching, &["cache_control"]),
    (Workaround::OmitEncryptedReasoning, &["encrypted_content", "encrypted content"]),
];

impl Workaround {
    /// Returns the workarounds that the text of a provider's error calls for, in the order in which to try them.
    pub fn called_for_by(provider_error: &str) -> impl Iterator<Item = Self> {
        let error = provider_error.to_lowercase();
        PROVIDER_ERROR_PHRASES
            .iter()
            .filter(move |(_, phrases)| phrases.iter().any(|phrase| error.contains(phrase)))
            .map(|(workaround, _)| *workaround)
    }

    fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// The set of workarounds with which a request is written.
#[derive(Clone, Copy, Default)]
pub struct Workarounds {
    bits: u8,
}

impl Workarounds {
    pub fn has(self, workaround: Workaround) -> bool {
        self.bits & workaround.bit() != 0
    }

    pub fn with(self, workaround: Workaround) -> Self {
        Self { bits: self.bits | workaround.bit() }
    }
}

/// The workarounds that one server is known to need, which any thread can read and add to.
#[derive(Default)]
pub struct SharedWorkarounds {
    bits: AtomicU8,
}

impl SharedWorkarounds {
    pub fn current(&self) -> Workarounds {
        Workarounds { bits: self.bits.load(Ordering::Relaxed) }
    }

    pub fn add(&self, workaround: Workaround) {
        self.bits.fetch_or(workaround.bit(), Ordering::Relaxed);
    }
}
