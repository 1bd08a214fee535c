//! A bar chart as plain data, which the summary draws in text and the HTML page's script draws from JSON.

use serde::Serialize;

/// A titled list of bars.
#[derive(Serialize)]
pub struct Chart {
    pub title: String,
    pub bars: Vec<Bar>,
    /// These sentences say what the bars leave out.
    pub notes: Vec<String>,
}

/// One bar of a chart, which counts the bugs that have something in common.
#[derive(Serialize)]
pub struct Bar {
    /// A bar for a commit has its abbreviated id here, and its subject as the label.
    pub id: Option<String>,
    pub label: String,
    pub count: usize,
    /// The indices of the fixes that the bar counts.
    pub fixes: Vec<usize>,
}

impl Bar {
    pub fn new(id: Option<String>, label: String, fixes: Vec<usize>) -> Self {
        Self { id, label, count: fixes.len(), fixes }
    }
}
