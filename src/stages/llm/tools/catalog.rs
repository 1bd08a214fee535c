//! Lists every tool with its description and parameters, and runs one.
//!
//! The descriptions are written for a model, and are short because every word is paid for in every turn.

use super::arguments::ParameterKind::{Number, Text};
use super::arguments::{Parameter, ToolArguments, optional, required};
use super::paging::paged;
use super::toolbox::Toolbox;
use super::{code, commits, functions, histories, line_history, nodes};
use crate::base::error::Result;

/// One query that a model can make about the repository.
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    /// Its parameters apart from `skip`, which every tool takes.
    own_parameters: &'static [Parameter],
    /// Tells whether a call with these arguments counts against the limit on whole diffs that a model may read.
    pub reads_whole_diff: fn(&ToolArguments<'_>) -> bool,
    run: ToolFunction,
    output: ToolOutput,
}

/// The function that answers a call, with text or with an error that the model will read.
type ToolFunction = fn(&Toolbox, &ToolArguments<'_>) -> Result<String>;

/// How much of its answer a tool's function returns.
enum ToolOutput {
    /// It returns the whole text, which is then cut into pages.
    WholeText,
    /// It cuts the page itself.
    OnePage,
}

impl Tool {
    const fn new(
        name: &'static str,
        description: &'static str,
        own_parameters: &'static [Parameter],
        run: ToolFunction,
    ) -> Self {
        Self { name, description, own_parameters, reads_whole_diff: |_| false, run, output: ToolOutput::WholeText }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        TOOLS.iter().find(|tool| tool.name == name)
    }

    pub fn parameters(&self) -> Vec<Parameter> {
        [self.own_parameters, &[optional("skip", Number)]].concat()
    }
}

impl Toolbox {
    /// Runs a tool, and returns one page of its answer.
    pub fn call(&self, tool: &Tool, arguments: &ToolArguments<'_>) -> Result<String> {
        let text = (tool.run)(self, arguments)?;
        Ok(match tool.output {
            ToolOutput::WholeText => paged(&text, arguments.skip(), self.room),
            ToolOutput::OnePage => text,
        })
    }
}

/// This holds for every tool, and so the model is told it only once.
pub const CONVENTIONS: &str = "A tool's optional commit defaults to the one before the fix; <id>^ is a parent.";

const NODE: Parameter = required("node", Text);
const NAME: Parameter = required("name", Text);
const LINE: Parameter = required("line", Number);
const PATH: Parameter = required("path", Text);
const OPTIONAL_PATH: Parameter = optional("path", Text);
const COMMIT: Parameter = required("commit", Text);
const OPTIONAL_COMMIT: Parameter = optional("commit", Text);

/// These are all the tools, in the order in which a model is told about them.
pub static TOOLS: &[Tool] = &[
    Tool::new("list_candidates", "The offline ranking, with evidence.", &[], commits::list_candidates),
    Tool::new(
        "traverse_graph",
        "Neighbours of a node: fix, a commit, file:<path> or function:<path>:<name>.",
        &[NODE, optional("edge", Text)],
        nodes::traverse_graph,
    ),
    Tool::new(
        "query_node",
        "A commit's message and files, or a file's or function's commits.",
        &[NODE],
        nodes::query_node,
    ),
    Tool {
        reads_whole_diff: nodes::node_looks_like_a_commit,
        ..Tool::new(
            "read_node_content",
            "A commit's diff where it meets the fix, or a node's code.",
            &[NODE],
            nodes::read_node_content,
        )
    },
    Tool::new("expand_context", "The code around a line.", &[PATH, LINE, OPTIONAL_COMMIT], code::expand_context),
    Tool::new("locate_symbol", "Where a name is defined.", &[NAME, OPTIONAL_COMMIT], functions::locate_symbol),
    Tool::new(
        "read_function",
        "A function's code, or that it did not exist yet.",
        &[NAME, OPTIONAL_PATH, OPTIONAL_COMMIT],
        functions::read_function,
    ),
    Tool::new("callers", "The functions that use a name.", &[NAME, OPTIONAL_COMMIT], functions::callers),
    Tool::new(
        "grep",
        "Lines that match a regular expression.",
        &[required("pattern", Text), OPTIONAL_PATH, OPTIONAL_COMMIT],
        code::grep,
    ),
    Tool::new(
        "blame",
        "Who wrote lines, past reformatting and moves.",
        &[PATH, required("start", Number), optional("end", Number), OPTIONAL_COMMIT],
        code::blame,
    ),
    Tool {
        name: "show",
        description: "A commit's message and diff, nearest the fix first. Limited, unless narrowed to a text or function.",
        own_parameters: &[COMMIT, OPTIONAL_PATH, optional("text", Text), optional("function", Text)],
        reads_whole_diff: commits::shows_whole_diff,
        run: commits::show,
        output: ToolOutput::OnePage,
    },
    Tool::new(
        "pickaxe",
        "Commits that add or remove exact text in a file (default: the fixed files).",
        &[required("text", Text), OPTIONAL_PATH, OPTIONAL_COMMIT],
        histories::pickaxe,
    ),
    Tool::new(
        "function_history",
        "Commits that changed a function.",
        &[PATH, required("function", Text), OPTIONAL_COMMIT],
        histories::function_history,
    ),
    Tool::new(
        "line_history",
        "Every earlier form of a line, through rewrites and moves.",
        &[PATH, LINE, OPTIONAL_COMMIT],
        line_history::line_history,
    ),
    Tool::new(
        "log",
        "Commits of a file, or whose message matches a regular expression.",
        &[OPTIONAL_PATH, optional("pattern", Text), OPTIONAL_COMMIT],
        histories::log,
    ),
    Tool::new(
        "is_ancestor",
        "Whether one commit is in the history of another.",
        &[COMMIT, required("of", Text)],
        commits::is_ancestor,
    ),
];
