//! Turns ids, dates, hunks and graphs into text. Both reports and the prompts for a language model are built from these.

mod date;
mod graph;
pub mod hunks;
mod look;
pub mod safe;

pub use date::{DateFormat, duration};
pub use graph::WireGraph;
pub use look::{Look, Palette};
pub use safe::{json as json_line, printable};

/// "1 fix", "2 fixes".
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Appends a formatted line to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr) => { $out.push('\n') };
    ($out:expr, $($format:tt)*) => {{
        $out.push_str(&format!($($format)*));
        $out.push('\n');
    }};
}
pub(crate) use put;
