//! Git's configuration as git resolves it, with includes, worktree files and `git -c`.

use std::fmt::Display;

use gix::bstr::{BStr, ByteSlice};

use super::git::Git;
use crate::base::error::{Error, Result};

/// One value of a configuration key, with the place where it was set.
#[derive(Debug, Clone, PartialEq)]
pub struct ConfigValue {
    pub key: String,
    /// The value as written. It is `None` for a key with no `=`, which means true.
    pub text: Option<String>,
    /// The place where it was set, as a phrase for messages.
    pub origin: String,
}

impl ConfigValue {
    /// Reads one entry of `git config --list --show-origin -z`.
    fn from_listing(origin: &str, key_and_text: &str) -> Self {
        let origin = match origin.strip_prefix("file:") {
            Some(file) => format!("file '{file}'"),
            None => "the command line".to_owned(),
        };
        match key_and_text.split_once('\n') {
            Some((key, text)) => Self { key: key.to_owned(), text: Some(text.to_owned()), origin },
            None => Self { key: key_and_text.to_owned(), text: None, origin },
        }
    }

    /// Returns the file that set the value, or `None` when it comes from elsewhere.
    fn file(&self) -> Option<&str> {
        self.origin.strip_prefix("file '")?.strip_suffix('\'')
    }

    pub fn string(&self) -> Result<&str> {
        self.text.as_deref().ok_or_else(|| Error::new(format!("missing value for '{}' in {}", self.key, self.origin)))
    }

    pub fn boolean(&self) -> Result<bool> {
        let Some(text) = &self.text else { return Ok(true) };
        let boolean = gix::config::Boolean::try_from(BStr::new(text));
        boolean.map(bool::from).map_err(|_| self.invalid("expected true or false"))
    }

    /// Returns the value as `read` understands it, or an error that names the key and its file.
    pub fn parse<T, E: Display>(&self, read: impl FnOnce(&str) -> Result<T, E>) -> Result<T> {
        read(self.string()?).map_err(|cause| self.invalid(cause))
    }

    /// Returns the error which says that this value is bad, and why.
    pub fn invalid(&self, cause: impl Display) -> Error {
        let text = self.text.as_deref().unwrap_or_default();
        Error::new(format!("bad config value '{text}' for '{}' in {}: {cause}", self.key, self.origin))
    }
}

/// A list of configuration values, in which a later value of a key overrides an earlier one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Config {
    values: Vec<ConfigValue>,
}

impl Config {
    pub fn new(values: Vec<ConfigValue>) -> Self {
        Self { values }
    }

    /// Returns the values of all keys, weakest first.
    pub fn values(&self) -> &[ConfigValue] {
        &self.values
    }

    /// Reads the configuration that git sees from the current folder, in a repository or not.
    pub fn ambient() -> Result<Self> {
        Self::read(&Git::here()?)
    }

    pub(super) fn read(git: &Git) -> Result<Self> {
        let listing = git.run(["config", "--list", "--show-origin", "-z"])?;
        let fields: Vec<_> = listing.split_str("\0").map(|field| field.to_str_lossy()).collect();
        let (entries, _) = fields.as_chunks();
        let values = entries.iter().map(|[origin, key_and_text]| ConfigValue::from_listing(origin, key_and_text));
        Ok(Self::new(values.collect()))
    }

    /// Returns the files that the values come from.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        let runs = self.values().chunk_by(|earlier, later| earlier.origin == later.origin);
        runs.filter_map(|values| values.first()?.file())
    }

    /// Returns every value of the key, weakest first.
    pub fn values_of(&self, key: &str) -> impl DoubleEndedIterator<Item = &ConfigValue> {
        self.values().iter().filter(move |value| value.key.eq_ignore_ascii_case(key))
    }

    /// Returns the value of the key that is in force, or `None` when the key is not set.
    pub fn get(&self, key: &str) -> Option<&ConfigValue> {
        self.values_of(key).next_back()
    }

    pub fn string(&self, key: &str) -> Result<Option<&str>> {
        self.get(key).map(ConfigValue::string).transpose()
    }

    pub fn boolean(&self, key: &str) -> Result<Option<bool>> {
        self.get(key).map(ConfigValue::boolean).transpose()
    }

    /// Returns the key's value as `read` understands it, or `None` when the key is not set.
    pub fn parse<T, E: Display>(&self, key: &str, read: impl FnOnce(&str) -> Result<T, E>) -> Result<Option<T>> {
        self.get(key).map(|value| value.parse(read)).transpose()
    }

    /// Returns the values of a key that holds a list. As in git, an empty value clears those before it.
    pub fn list(&self, key: &str) -> Vec<&ConfigValue> {
        let mut values = Vec::new();
        for value in self.values_of(key) {
            if value.text.as_deref() == Some("") {
                values.clear();
            } else {
                values.push(value);
            }
        }
        values
    }

    /// Returns the remote that promises the objects which a partial clone lacks, or `None` in a full clone.
    pub(super) fn promisor_remote(&self) -> Result<Option<&str>> {
        for value in self.values() {
            if let Some(remote) = value.key.strip_prefix("remote.").and_then(|key| key.strip_suffix(".promisor"))
                && value.boolean()?
            {
                return Ok(Some(remote));
            }
        }
        self.string("extensions.partialClone")
    }
}

/// Reads an environment variable as git reads a boolean. Returns `None` when it is not set or is no boolean.
pub(super) fn environment_flag(name: &str) -> Option<bool> {
    gix::config::Boolean::try_from(std::env::var_os(name)?).ok().map(bool::from)
}
