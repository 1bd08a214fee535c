//! Reads a pasted stack trace, compiler error or log for the places in the code that it names, and for the line that says
//! what went wrong.
//!
//! `sentry` reads an event in JSON. Any other text goes through these steps, which `reader` runs:
//!
//! 1. `wrappers` takes it out of colours, JSON strings and JUnit's XML.
//! 2. `headings` recognises the lines that start a stack, and says how that stack is related to the earlier ones.
//! 3. Each line is tried as a frame of the `kernel`, then of the `runtimes` whose frames have a form of their own, and then
//!    as any other of the `places` that compilers, debuggers and logs name.
//! 4. `stacks` puts the frames in order, with the root cause first.

mod frame;
mod headings;
mod headline;
mod kernel;
mod places;
mod reader;
mod runtimes;
mod sentry;
mod stacks;
#[cfg(test)]
mod tests;
mod wrappers;

pub use frame::{Failure, Frame};
pub use headline::read_headline;
pub use reader::read_failure;
