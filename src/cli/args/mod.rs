//! Defines the command line. The help text, the man page and the completions all come from this one definition, so the
//! comment on each field here is text that users see.

mod batch;
mod conflicts;
mod fixes;
mod method;
mod output;
mod parsed;
mod proving;
mod releases;
mod subcommands;
mod switches;
mod symptom;
mod top_level;

pub use batch::BatchArgs;
pub use output::{DisplayArgs, OutputArgs};
pub use parsed::{ParsedArguments, command};
pub use subcommands::{EvalArgs, GraphArgs, SetupArgs, Subcommand};
pub use switches::Switches;
pub use top_level::{MainArgs, USAGE};
