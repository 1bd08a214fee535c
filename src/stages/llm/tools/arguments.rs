//! Declares the parameters of a tool, and checks the arguments of a call against them.

use serde_json::{Map, Value, json};

use super::paging::{ECHOED_CHARACTERS, clipped};
use crate::base::error::{Error, Result};

/// A larger number is cut to this, so that adding to a line's number cannot overflow.
const LARGEST_NUMBER: u64 = 1 << 30;
/// An error repeats at most this many characters of an unknown argument's name.
const ECHOED_NAME_CHARACTERS: usize = 40;
/// A model's regular expression may compile to at most this many bytes, which keeps a wild one from filling our memory.
pub(super) const MAX_PATTERN_BYTES: usize = 1 << 20;

/// The type of value that a parameter takes.
#[derive(Clone, Copy)]
pub enum ParameterKind {
    Text,
    /// It takes a whole number, 0 or more.
    Number,
    /// It takes true or false.
    Switch,
    /// It takes a list of texts. One text alone counts as a list of one.
    List,
}

/// One named value that a tool takes.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    kind: ParameterKind,
    is_required: bool,
    description: Option<&'static str>,
}

pub const fn required(name: &'static str, kind: ParameterKind) -> Parameter {
    Parameter { name, kind, is_required: true, description: None }
}

pub const fn optional(name: &'static str, kind: ParameterKind) -> Parameter {
    Parameter { name, kind, is_required: false, description: None }
}

impl Parameter {
    /// Returns the parameter with a description that the model will read.
    pub const fn described(self, description: &'static str) -> Self {
        Self { description: Some(description), ..self }
    }

    fn schema(&self) -> Value {
        let mut schema = match self.kind {
            ParameterKind::Text => json!({"type": "string"}),
            ParameterKind::Number => json!({"type": "integer"}),
            ParameterKind::Switch => json!({"type": "boolean"}),
            ParameterKind::List => json!({"type": "array", "items": {"type": "string"}}),
        };
        if let Some(description) = self.description {
            schema["description"] = json!(description);
        }
        schema
    }

    /// Fails with an error for the model when the value does not fit, or is absent though required.
    fn check(&self, value: &Value) -> Result<()> {
        let name = self.name;
        if self.is_absent(value) {
            if self.is_required {
                return Err(Error::new(format!("'{name}' is required, as {}", self.kind_in_words())));
            }
        } else if !self.accepts(value) {
            let given = clipped(&value.to_string(), ECHOED_CHARACTERS);
            return Err(Error::new(format!("'{name}' must be {}, not {given}", self.kind_in_words())));
        }
        Ok(())
    }

    /// Tells whether the value is one of those that models send when they mean to give none.
    fn is_absent(&self, value: &Value) -> bool {
        match value {
            Value::Null => true,
            Value::String(text) => text.trim().is_empty(),
            Value::Array(items) => items.is_empty() && matches!(self.kind, ParameterKind::List),
            _ => false,
        }
    }

    /// Tells whether the value is of the parameter's kind. `"12"` passes as a number, but `12` does not pass as text,
    /// because a hash that was sent as a number may have lost digits.
    fn accepts(&self, value: &Value) -> bool {
        match self.kind {
            ParameterKind::Text => value.is_string(),
            ParameterKind::Number => whole_number(value).is_some(),
            ParameterKind::Switch => value.is_boolean(),
            ParameterKind::List => as_list(value).iter().all(Value::is_string),
        }
    }

    fn kind_in_words(&self) -> &'static str {
        match self.kind {
            ParameterKind::Text => "a string",
            ParameterKind::Number => "a whole number, 0 or more",
            ParameterKind::Switch => "true or false",
            ParameterKind::List => "a list of strings",
        }
    }
}

/// Returns the JSON schema of an object that holds the arguments for these parameters.
pub fn schema(parameters: &[Parameter]) -> Value {
    let mut properties = Map::new();
    let mut required_names = Vec::new();
    for parameter in parameters {
        properties.insert(parameter.name.to_owned(), parameter.schema());
        if parameter.is_required {
            required_names.push(parameter.name);
        }
    }
    let mut schema = json!({"type": "object", "properties": properties});
    if !required_names.is_empty() {
        schema["required"] = required_names.into();
    }
    schema
}

fn as_list(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// Reads `12`, `12.0` or `"12"`.
fn whole_number(value: &Value) -> Option<u64> {
    if let Some(text) = value.as_str() {
        return text.trim().parse().ok();
    }
    let number = value.as_f64()?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as u64)
}

/// The arguments of one call. They are known to fit the tool's parameters, so none is silently replaced by a default.
pub struct ToolArguments<'a> {
    object: &'a Value,
}

impl<'a> ToolArguments<'a> {
    /// Returns the arguments in a JSON object, or an error that tells the model which one is unknown, missing or wrong.
    pub fn checked(object: &'a Value, parameters: &[Parameter]) -> Result<Self> {
        let known_names: Vec<&str> = parameters.iter().map(|parameter| parameter.name).collect();
        for (name, value) in object.as_object().into_iter().flatten() {
            if !value.is_null() && !known_names.contains(&name.as_str()) {
                let name = clipped(name, ECHOED_NAME_CHARACTERS);
                return Err(Error::new(format!("there is no argument '{name}'; use {}", known_names.join(", "))));
            }
        }
        for parameter in parameters {
            parameter.check(&object[parameter.name])?;
        }
        Ok(Self { object })
    }

    /// Returns a text argument, or `None` when it is absent or blank.
    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.object[name].as_str().filter(|text| !text.trim().is_empty())
    }

    /// Returns the text of a parameter that is declared as required, and so is sure to be there.
    pub fn required_text(&self, name: &str) -> &'a str {
        self.text(name).unwrap_or_default()
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        whole_number(&self.object[name]).map(|number| number.min(LARGEST_NUMBER) as u32)
    }

    /// Returns the texts of a list argument, without the blank ones.
    pub fn list(&self, name: &str) -> Vec<String> {
        let texts = as_list(&self.object[name]).iter().filter_map(Value::as_str);
        texts.filter(|text| !text.trim().is_empty()).map(str::to_owned).collect()
    }

    /// Tells whether a switch is given as true.
    pub fn is_set(&self, name: &str) -> bool {
        self.object[name] == true
    }

    /// Returns how many lines of a long answer the model has read already, and wants passed over.
    pub fn skip(&self) -> usize {
        self.number("skip").unwrap_or(0) as usize
    }
}
