//! The parameters that a tool declares, and a call's arguments checked against them.

use serde_json::{Map, Value, json};

use super::clipped;
use crate::base::error::{Error, Result};

#[derive(Clone, Copy)]
#[deprecated(note = "rename: ParameterKind")]
pub enum Kind {
    Text,
    Number,
    Switch,
    /// Of texts. One text alone is taken for a list of it.
    List,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    kind: Kind,
    required: bool,
    description: Option<&'static str>,
}

pub const fn required(name: &'static str, kind: Kind) -> Parameter {
    Parameter { name, kind, required: true, description: None }
}

pub const fn optional(name: &'static str, kind: Kind) -> Parameter {
    Parameter { name, kind, required: false, description: None }
}

impl Parameter {
    pub const fn described(self, description: &'static str) -> Self {
        Self { description: Some(description), ..self }
    }

    fn schema(&self) -> Value {
        let mut schema = match self.kind {
            Kind::Text => json!({"type": "string"}),
            Kind::Number => json!({"type": "integer"}),
            Kind::Switch => json!({"type": "boolean"}),
            Kind::List => json!({"type": "array", "items": {"type": "string"}}),
        };
        self.description.inspect(|description| schema["description"] = json!(description));
        schema
    }

    /// Models quote numbers and send nulls, and those are plain enough. A hash sent as a number may have lost digits.
    fn check(&self, value: &Value) -> Result<()> {
        let (fits, wanted) = match self.kind {
            Kind::Text => (value.is_string(), "a string"),
            Kind::Number => (number_in(value).is_some(), "a whole number, 0 or more"),
            Kind::Switch => (value.is_boolean(), "true or false"),
            Kind::List => (one_or_many(value).iter().all(Value::is_string), "a list of strings"),
        };
        let is_absent = value.is_null()
            || (matches!(self.kind, Kind::List) && *value == json!([]))
            || value.as_str().is_some_and(|text| text.trim().is_empty());
        match (is_absent, self.required) {
            (true, true) => Err(Error::new(format!("'{}' is required, as {wanted}", self.name))),
            (false, _) if !fits => {
                Err(Error::new(format!("'{}' must be {wanted}, not {}", self.name, clipped(&value.to_string(), 80))))
            }
            _ => Ok(()),
        }
    }
}

pub fn schema(parameters: &[Parameter]) -> Value {
    let properties: Map<String, Value> = parameters.iter().map(|one| (one.name.to_owned(), one.schema())).collect();
    let required: Vec<&str> = parameters.iter().filter(|one| one.required).map(|one| one.name).collect();
    let mut schema = json!({"type": "object", "properties": properties});
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn number_in(value: &Value) -> Option<u64> {
    let whole = || value.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as u64);
    whole().or_else(|| value.as_str()?.trim().parse().ok())
}

/// Arguments that fit their parameters, so that none is silently replaced by a default.
#[deprecated(note = "rename: ToolArguments")]
pub struct Arguments<'a>(&'a Value);

impl<'a> Arguments<'a> {
    pub fn checked(given: &'a Value, parameters: &[Parameter]) -> Result<Self> {
        let is_known = |name: &String| parameters.iter().any(|parameter| parameter.name == name);
        let mut names = given.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        if let Some((name, _)) = names.find(|(name, _)| !is_known(name)) {
            let known: Vec<&str> = parameters.iter().map(|parameter| parameter.name).collect();
            return Err(Error::new(format!("there is no argument '{}'; use {}", clipped(name, 40), known.join(", "))));
        }
        parameters.iter().try_for_each(|parameter| parameter.check(&given[parameter.name]))?;
        Ok(Self(given))
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.0[name].as_str().filter(|text| !text.trim().is_empty())
    }

    /// For a parameter that is declared as required.
    #[deprecated(note = "rename: required_text")]
    pub fn given(&self, name: &str) -> &'a str {
        self.text(name).unwrap_or_default()
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        number_in(&self.0[name]).map(|number| number.min(1 << 30) as u32)
    }

    pub fn list(&self, name: &str) -> Vec<String> {
        let texts = one_or_many(&self.0[name]).iter().filter_map(Value::as_str);
        texts.filter(|text| !text.trim().is_empty()).map(str::to_owned).collect()
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.0[name] == true
    }

    pub fn skip(&self) -> usize {
        self.number("skip").unwrap_or(0) as usize
    }
}
