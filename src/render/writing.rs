//! The two smallest helpers for building text: counting a noun, and appending a line.

/// Returns a number with the right form of its noun, such as "1 fix" or "2 fixes".
pub fn counted(count: usize, singular: &str, plural: &str) -> String {
    format!("{count} {}", if count == 1 { singular } else { plural })
}

/// Appends a formatted line to a `String`. Unlike `writeln!`, it has no error to handle.
macro_rules! put {
    ($out:expr) => { $out.push('\n') };
    ($out:expr, $($format:tt)*) => {{
        $out.push_str(&format!($($format)*));
        $out.push('\n');
    }};
}
pub(crate) use put;
