//! Git's configuration as git resolves it: includes, worktree files and `git -c`.

use gix::bstr::{BStr, ByteSlice};

use super::Git;
use crate::base::error::{Error, Result};

#[derive(Debug, Clone, PartialEq)]
pub struct ConfigValue {
    pub key: String,
    /// `None` for a key with no `=`, which means true.
    pub text: Option<String>,
    /// Where it was set, as a phrase for messages.
    pub origin: String,
}

impl ConfigValue {
    pub fn string(&self) -> Result<&str> {
        self.text.as_deref().ok_or_else(|| Error::new(format!("missing value for '{}' in {}", self.key, self.origin)))
    }

    pub fn boolean(&self) -> Result<bool> {
        let Some(text) = &self.text else { return Ok(true) };
        gix::config::Boolean::try_from(BStr::new(text))
            .map(bool::from)
            .map_err(|_| self.invalid("expected true or false"))
    }

    /// The value as `read` understands it, or an error that names the key and its file.
    pub fn parse<T, E: std::fmt::Display>(&self, read: impl FnOnce(&str) -> Result<T, E>) -> Result<T> {
        read(self.string()?).map_err(|cause| self.invalid(cause))
    }

    pub fn invalid(&self, cause: impl std::fmt::Display) -> Error {
        let text = self.text.as_deref().unwrap_or_default();
        Error::new(format!("bad config value '{text}' for '{}' in {}: {cause}", self.key, self.origin))
    }
}

/// Every value, weakest first.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Config(pub Vec<ConfigValue>);

impl Config {
    /// What git sees from the current folder, in a repository or not.
    pub fn ambient() -> Result<Self> {
        Self::read(&Git::here()?)
    }

    pub(super) fn read(git: &Git) -> Result<Self> {
        let listing = git.run(["config", "--list", "--show-origin", "-z"])?;
        let fields: Vec<_> = listing.split_str("\0").map(|field| field.to_str_lossy()).collect();
        let values = fields.chunks_exact(2).map(|pair| {
            let (key, text) =
                pair[1].split_once('\n').map_or((&*pair[1], None), |(key, text)| (key, Some(text.to_owned())));
            let origin =
                pair[0].strip_prefix("file:").map_or("the command line".into(), |file| format!("file '{file}'"));
            ConfigValue { key: key.to_owned(), text, origin }
        });
        Ok(Self(values.collect()))
    }

    /// The files that the values come from.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        let origins = self.0.chunk_by(|a, b| a.origin == b.origin).map(|values| &values[0].origin);
        origins.filter_map(|origin| origin.strip_prefix("file '")?.strip_suffix('\''))
    }

    pub fn all(&self, key: &str) -> impl DoubleEndedIterator<Item = &ConfigValue> {
        self.0.iter().filter(move |value| value.key.eq_ignore_ascii_case(key))
    }

    pub fn get(&self, key: &str) -> Option<&ConfigValue> {
        self.all(key).next_back()
    }

    pub fn string(&self, key: &str) -> Result<Option<&str>> {
        self.get(key).map(ConfigValue::string).transpose()
    }

    pub fn boolean(&self, key: &str) -> Result<Option<bool>> {
        self.get(key).map(ConfigValue::boolean).transpose()
    }

    pub fn parse<T, E: std::fmt::Display>(
        &self,
        key: &str,
        read: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>> {
        self.get(key).map(|value| value.parse(read)).transpose()
    }

    /// The values of a list. As in git, an empty one clears those before it.
    pub fn list(&self, key: &str) -> Vec<&ConfigValue> {
        let mut values: Vec<_> = self.all(key).rev().take_while(|value| value.text.as_deref() != Some("")).collect();
        values.reverse();
        values
    }
}

/// Whether an environment variable holds what git takes for true.
pub(super) fn environment_flag(name: &str) -> Option<bool> {
    gix::config::Boolean::try_from(std::env::var_os(name)?).ok().map(bool::from)
}
