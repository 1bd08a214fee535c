//! The one list of tools, with descriptions written for a model. Every word is paid for in every turn.

use super::arguments::Kind::{Number, Text};
use super::arguments::{Arguments, Parameter, optional, required};
use super::{Toolbox, code, commits, functions, histories, lineage, nodes};
use crate::base::error::Result;

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    own_parameters: &'static [Parameter],
    /// Whether a call counts against the limit on diff reads.
    pub reads_diff: fn(&Arguments<'_>) -> bool,
    pub(super) run: Run,
}

pub(super) enum Run {
    /// Gives a text that is cut into pages.
    Paged(Query),
    /// Fits its answer to the room by itself.
    Fitted(Query),
}

type Query = fn(&Toolbox, &Arguments<'_>) -> Result<String>;

impl Tool {
    pub fn named(name: &str) -> Option<&'static Self> {
        TOOLS.iter().find(|tool| tool.name == name)
    }

    pub fn parameters(&self) -> Vec<Parameter> {
        [self.own_parameters, &[optional("skip", Number)]].concat()
    }
}

const fn tool(name: &'static str, description: &'static str, own_parameters: &'static [Parameter], run: Query) -> Tool {
    Tool { name, description, own_parameters, reads_diff: |_| false, run: Run::Paged(run) }
}

const NODE: Parameter = required("node", Text);
const NAME: Parameter = required("name", Text);
const PATH: Parameter = required("path", Text);
const ANY_PATH: Parameter = optional("path", Text);
const AT: Parameter = optional("commit", Text);

/// What holds for every tool, and so is said once.
pub const CONVENTIONS: &str = "A tool's optional commit defaults to the one before the fix; <id>^ is a parent.";

#[rustfmt::skip]
pub static TOOLS: &[Tool] = &[
    tool("list_candidates", "The offline ranking, with evidence.", &[], commits::list_candidates),
    tool("traverse_graph", "Neighbours of a node: fix, a commit, file:<path> or function:<path>:<name>.", &[NODE, optional("edge", Text)], nodes::traverse_graph),
    tool("query_node", "A commit's message and files, or a file's or function's commits.", &[NODE], nodes::query_node),
    Tool { reads_diff: nodes::is_a_commit, ..tool("read_node_content", "A commit's diff where it meets the fix, or a node's code.", &[NODE], nodes::read_node_content) },
    tool("expand_context", "The code around a line.", &[PATH, required("line", Number), AT], code::expand_context),
    tool("locate_symbol", "Where a name is defined.", &[NAME, AT], code::locate_symbol),
    tool("read_function", "A function's code, or that it did not exist yet.", &[NAME, ANY_PATH, AT], functions::read_function),
    tool("callers", "The functions that use a name.", &[NAME, AT], functions::callers),
    tool("grep", "Lines that match a regular expression.", &[required("pattern", Text), ANY_PATH, AT], code::grep),
    tool("blame", "Who wrote lines, past reformatting and moves.", &[PATH, required("start", Number), optional("end", Number), AT], code::blame),
    Tool {
        name: "show",
        description: "A commit's message and diff, nearest the fix first. Limited, unless narrowed to a text or function.",
        own_parameters: &[required("commit", Text), ANY_PATH, optional("text", Text), optional("function", Text)],
        reads_diff: |arguments| arguments.text("text").or(arguments.text("function")).is_none(),
        run: Run::Fitted(commits::show),
    },
    tool("pickaxe", "Commits that add or remove exact text in a file (default: the fixed files).", &[required("text", Text), ANY_PATH, AT], histories::pickaxe),
    tool("function_history", "Commits that changed a function.", &[PATH, required("function", Text), AT], histories::function_history),
    tool("line_history", "Every earlier form of a line, through rewrites and moves.", &[PATH, required("line", Number), AT], lineage::line_history),
    tool("log", "Commits of a file, or whose message matches a regular expression.", &[ANY_PATH, optional("pattern", Text), AT], histories::log),
    tool("is_ancestor", "Whether one commit is in the history of another.", &[required("commit", Text), required("of", Text)], commits::is_ancestor),
];
