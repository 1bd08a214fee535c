//! The labelled lines that the text reports put below a commit, such as `Confidence:  high`.

use crate::render::put;

/// The longest label fits in this many columns, with its colon and a space.
const LABEL_WIDTH: usize = 13;

/// Writes each value on a line of its own, with the label before the first. Writes nothing when there are no values.
pub fn write_field(out: &mut String, label: &str, values: impl IntoIterator<Item = String>) {
    let mut label = format!("{label}:");
    for value in values {
        put!(out, "    {label:<LABEL_WIDTH$}{value}");
        label.clear();
    }
}
