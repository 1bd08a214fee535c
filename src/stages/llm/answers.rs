//! The shapes of answers, and reading them out of what a model writes.

use serde_json::{Map, Value, json};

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

/// Models wrap JSON in prose and code fences.
pub fn first_object(text: &str) -> Option<Value> {
    text.match_indices('{')
        .take(20)
        .find_map(|(start, _)| serde_json::Deserializer::from_str(&text[start..]).into_iter().next()?.ok())
}

/// The start of what a model or its server wrote, for a report.
pub fn on_one_line(text: &str) -> String {
    super::tools::clipped(&text.split_whitespace().collect::<Vec<_>>().join(" "), 400)
}
