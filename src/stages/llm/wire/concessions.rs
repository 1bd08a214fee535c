//! Parts of a request that some servers refuse, and that we can do without. A refused request costs nothing, so the
//! server's own complaint decides, and no list of providers or models can go stale.

#[derive(Clone, Copy)]
pub enum Concession {
    OnlyResponses,
    NewerTokenLimit,
    NoSchema,
    NoForcedCall,
    NoCaching,
    NoEncryptedReasoning,
}

/// Each with the words, in lower case, by which a complaint asks for it.
const ASKED_FOR: &[(Concession, &[&str])] = &[
    (Concession::OnlyResponses, &["v1/responses", "responses api", "chatcompletion operation does not work"]),
    (Concession::NewerTokenLimit, &["max_completion_tokens"]),
    (Concession::NoSchema, &["response_format", "json_schema", "output_config", "text.format", "structured output"]),
    (Concession::NoForcedCall, &["tool_choice", "tool choice"]),
    (Concession::NoCaching, &["cache_control"]),
    (Concession::NoEncryptedReasoning, &["encrypted_content", "encrypted content"]),
];

#[derive(Clone, Copy, Default)]
pub struct Concessions(pub u8);

impl Concessions {
    pub fn has(self, concession: Concession) -> bool {
        self.0 & (1 << concession as u8) != 0
    }

    pub fn with(self, concession: Concession) -> Self {
        Self(self.0 | (1 << concession as u8))
    }

    /// Those that a complaint asks for and that are not yet made.
    pub fn asked_for(self, complaint: &str) -> impl Iterator<Item = Self> {
        let complaint = complaint.to_lowercase();
        let named = ASKED_FOR.iter().filter(move |(_, words)| words.iter().any(|word| complaint.contains(word)));
        named.filter(move |(concession, _)| !self.has(*concession)).map(move |(concession, _)| self.with(*concession))
    }
}
