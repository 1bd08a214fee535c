//! Defines the options that shape the output.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::commands::command::ColorChoice;
use crate::data::Confidence;
use crate::report::Format;

/// The options under the heading "Output".
#[derive(Debug, clap::Args)]
pub struct OutputArgs {
    /// The format of the output
    #[arg(long, value_name = "name")]
    pub format: Option<Format>,

    /// One line for each fix
    #[arg(long)]
    pub oneline: bool,

    /// Show the parts of the culprit's diff that matter to the fix
    #[arg(short = 'p', long)]
    pub show_patch: bool,

    /// Show how the answer was reached: each line's history, what counted in the ranking, and what was ruled out
    #[arg(long)]
    pub explain: bool,

    /// How many candidates to show; by default 3 in text and 10 in JSON
    #[arg(long, value_name = "n", value_parser = clap::value_parser!(u32).range(1..))]
    pub top: Option<u32>,

    /// Only list the fixes, without looking for their culprits
    #[arg(long, group = "instead")]
    pub list: bool,

    /// Print only a Fixes: line for the commit message, or nothing when confidence is low
    #[arg(long, group = "instead")]
    pub trailer: bool,

    /// Print only totals: how long bugs lived, and the commits, files and releases that brought most
    #[arg(long, group = "instead")]
    pub summary: bool,

    /// Write a CSV row for every commit of the range, with its size and whether it introduced a bug
    #[arg(long, group = "instead")]
    pub dataset: bool,

    /// Count only answers of at least this confidence in tables and totals; by default medium for --summary and HTML, and else low
    #[arg(long, value_name = "level", ignore_case = true, value_parser = confidence_parser())]
    pub min_confidence: Option<Confidence>,

    /// Print only the commits found to be mere reformatting, to add to .git-blame-ignore-revs
    #[arg(long, group = "instead")]
    pub suggest_ignore_revs: bool,

    #[command(flatten)]
    pub display: DisplayArgs,
}

fn confidence_parser() -> impl TypedValueParser<Value = Confidence> {
    PossibleValuesParser::new(["low", "medium", "high"]).try_map(|name| Confidence::named(&name).ok_or("no such level"))
}

/// The options for how text looks, which `git log` has too.
#[derive(Debug, Default, clap::Args)]
pub struct DisplayArgs {
    /// Colour the output
    #[arg(long, value_name = "when", num_args = 0..=1, require_equals = true, default_missing_value = "always")]
    pub color: Option<ColorChoice>,

    /// Do not colour the output
    #[arg(long, overrides_with = "color")]
    pub no_color: bool,

    /// Show at least <n> digits of each id
    #[arg(long, value_name = "n", num_args = 0..=1, require_equals = true)]
    pub abbrev: Option<Option<usize>>,

    /// Show whole ids
    #[arg(long, overrides_with = "abbrev")]
    pub no_abbrev: bool,

    /// Show dates in one of git log's formats
    #[arg(long, value_name = "format")]
    pub date: Option<String>,
}
