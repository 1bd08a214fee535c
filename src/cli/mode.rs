//! What the main command does with its fixes. Options choose it, as in `git branch --delete`, because a subcommand
//! would hide a branch of its name.

use super::args::Args;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// A record for each fix.
    Report,
    /// The fixes alone, untraced.
    List,
    Trailer,
    Summary,
    SuggestIgnoreRevs,
    /// A row for every commit.
    Dataset,
    /// A plan for a stable branch.
    Backport,
    /// A record for each later fix of one commit.
    FixesOf,
    Check,
}

impl Mode {
    pub fn of(args: &Args) -> Self {
        let output = &args.output;
        let options = [
            (output.list, Self::List),
            (output.trailer, Self::Trailer),
            (output.summary, Self::Summary),
            (output.dataset, Self::Dataset),
            (output.suggest_ignore_revs, Self::SuggestIgnoreRevs),
            (args.reach.backport.is_some(), Self::Backport),
            (args.reach.fixes_of.is_some(), Self::FixesOf),
            (args.reach.check, Self::Check),
        ];
        options.into_iter().find(|(given, _)| *given).map_or(Self::Report, |(_, mode)| mode)
    }

    /// Whether it writes a text of its own in place of records.
    pub fn replaces_records(self) -> bool {
        matches!(self, Self::Trailer | Self::Summary | Self::SuggestIgnoreRevs)
    }
}
