//! What a `szz.*` setting is: its name, its default and its line in the man page.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The strongest value wins.
    Single,
    /// Values add up, and an empty one clears those before it.
    List,
    /// A single value that `.git-szz.toml` may not set, since whoever wrote the repository wrote that file.
    Personal,
}

pub struct Key {
    /// Without `szz.`
    pub name: &'static str,
    pub kind: Kind,
    pub defaults: &'static [&'static str],
    pub help: &'static str,
}

pub(super) const fn key(name: &'static str, kind: Kind, defaults: &'static [&'static str], help: &'static str) -> Key {
    Key { name, kind, defaults, help }
}

/// Every setting, in the order of the man page.
pub fn all() -> impl Iterator<Item = &'static Key> {
    [super::method::KEYS, super::output::KEYS, super::scope::KEYS, super::selection::KEYS, super::models::KEYS]
        .into_iter()
        .flatten()
}
