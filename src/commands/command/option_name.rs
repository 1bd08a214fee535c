//! Names the options that some runs do not read.

use std::fmt;

use clap::ValueEnum;

/// An option that has no effect in some runs. Each variant spells its long name: `AllCommits` is `--all-commits`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum OptionName {
    Abbrev,
    Advisory,
    Algorithm,
    AllCommits,
    Assume,
    Author,
    Branches,
    Color,
    Date,
    Declared,
    Escalate,
    Explain,
    Extensions,
    Format,
    Fresh,
    Harvest,
    IgnoreRev,
    IgnoreRevsFile,
    Issues,
    MaxCount,
    MinConfidence,
    Misses,
    Oneline,
    Releases,
    Reported,
    ShowPatch,
    Strict,
    Tags,
    Top,
    Vulnerability,
    Weights,
}

impl OptionName {
    /// Returns the option of this long name, or `None` for one that every run reads.
    pub fn from_long(long: &str) -> Option<Self> {
        let ignore_case = false;
        Self::from_str(long, ignore_case).ok()
    }
}

impl fmt::Display for OptionName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--{}", self.to_possible_value().expect("no variant is hidden").get_name())
    }
}
