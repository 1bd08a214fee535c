//! The one list of tools, with descriptions written for a model. Every word is paid for in every turn.

use serde_json::{Map, Value, json};

use super::{Arguments, Toolbox, code, commits, nodes};
use crate::error::Result;

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    /// Name and JSON type. A name that ends in `?` is optional.
    parameters: &'static [(&'static str, &'static str)],
    /// Whether a call counts against the limit on diff reads.
    pub reads_diff: bool,
    pub(super) run: fn(&Toolbox, &Arguments<'_>) -> Result<String>,
}

impl Tool {
    pub fn named(name: &str) -> Option<&'static Self> {
        TOOLS.iter().find(|tool| tool.name == name)
    }

    pub fn schema(&self) -> Value {
        let all = self.parameters.iter().chain([&("skip?", "integer")]);
        let properties: Map<String, Value> =
            all.map(|(name, kind)| (name.trim_end_matches('?').to_owned(), json!({"type": kind}))).collect();
        let required: Vec<&str> =
            self.parameters.iter().map(|(name, _)| *name).filter(|name| !name.ends_with('?')).collect();
        json!({"type": "object", "properties": properties, "required": required})
    }
}

const TEXT: &str = "string";
const NUMBER: &str = "integer";

pub static TOOLS: &[Tool] = &[
    Tool {
        name: "list_candidates",
        description: "Likely culprits from offline analysis, best first, with evidence.",
        parameters: &[],
        reads_diff: false,
        run: commits::list_candidates,
    },
    Tool {
        name: "traverse_graph",
        description: "A node's neighbours. Nodes: \"fix\", a commit id, file:<path>, function:<path>:<name>. Edges: PRECEDES, MODIFIES_FILE, MODIFIES_FUNCTION, DEFINED_IN.",
        parameters: &[("node", TEXT), ("edge?", TEXT)],
        reads_diff: false,
        run: nodes::traverse_graph,
    },
    Tool {
        name: "query_node",
        description: "A commit's message and files, or the commits of a file or function. Cheap.",
        parameters: &[("node", TEXT)],
        reads_diff: false,
        run: nodes::query_node,
    },
    Tool {
        name: "read_node_content",
        description: "A commit's diff where it meets the fix, or a file's or function's code before the fix. Diff reads are limited.",
        parameters: &[("node", TEXT)],
        reads_diff: true,
        run: nodes::read_node_content,
    },
    Tool {
        name: "expand_context",
        description: "The function around a line, at a commit (default: just before the fix; <id>^ is a commit's parent).",
        parameters: &[("path", TEXT), ("line", NUMBER), ("commit?", TEXT)],
        reads_diff: false,
        run: code::expand_context,
    },
    Tool {
        name: "locate_symbol",
        description: "Where a name is defined, at a commit.",
        parameters: &[("name", TEXT), ("commit?", TEXT)],
        reads_diff: false,
        run: code::locate_symbol,
    },
    Tool {
        name: "blame",
        description: "Who wrote each line from start to end, past reformatting, renames and moves.",
        parameters: &[("path", TEXT), ("start", NUMBER), ("end?", NUMBER), ("commit?", TEXT)],
        reads_diff: false,
        run: code::blame,
    },
    Tool {
        name: "show",
        description: "A commit's message and whole diff, or one path of it. Counts as a diff read.",
        parameters: &[("commit", TEXT), ("path?", TEXT)],
        reads_diff: true,
        run: commits::show,
    },
    Tool {
        name: "pickaxe",
        description: "Commits that add or remove exact text in a file (default: the fixed files), newest first.",
        parameters: &[("text", TEXT), ("path?", TEXT)],
        reads_diff: false,
        run: commits::pickaxe,
    },
    Tool {
        name: "function_history",
        description: "Commits that changed a function, newest first.",
        parameters: &[("path", TEXT), ("function", TEXT)],
        reads_diff: false,
        run: commits::function_history,
    },
    Tool {
        name: "grep",
        description: "Lines that match a regular expression, at a commit, below an optional path.",
        parameters: &[("pattern", TEXT), ("path?", TEXT), ("commit?", TEXT)],
        reads_diff: false,
        run: code::grep,
    },
];
