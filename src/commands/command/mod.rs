//! Describes what the user asked for, in plain types. `cli` resolves the arguments into one [`Command`].

mod action;
mod definition;
mod eval;
mod input;
mod option_name;
mod output;

pub use action::{Action, GraphFormat, GraphOptions};
pub use definition::{Command, ReportSources, SpeltOption, TypedArguments};
pub use eval::{EvalFormat, EvalOptions, EvalTarget, FitOptions};
pub use input::{FixFilter, Input, ListSource, SavedResults, Shard, SymptomOptions};
pub use option_name::OptionName;
pub use output::{ColorChoice, Destination, DisplayOptions, IdLength, OutputContent, OutputOptions};
