//! Answers the tools about the graph of commits, files and functions around the fix: `traverse_graph`, `query_node` and
//! `read_node_content`.

use super::arguments::ToolArguments;
use super::commits::heading_and_message;
use super::definitions::definition_in;
use super::diffs::{HunkFilter, fix_diff};
use super::excerpts::numbered_lines;
use super::histories::{file_log, function_log};
use super::paging::{short_id, word_wrapped};
use super::resolve::{names_the_fix, resolve_ancestor, resolve_file};
use super::search::ALL_LINES;
use super::toolbox::Toolbox;
use crate::base::error::Result;
use crate::data::{Candidate, Change, FoundBy, Id};
use crate::render::{DisplayStyle, ExportedGraph, hunks, put};

/// What the `node` argument of a call names.
enum NodeArgument<'a> {
    Fix,
    Commit(Id),
    File { path: &'a str },
    Function { path: &'a str, name: &'a str },
}

impl<'a> NodeArgument<'a> {
    /// Reads `fix`, a commit, `file:<path>`, `function:<path>:<name>`, or the bare path of a file.
    fn read(toolbox: &Toolbox, arguments: &ToolArguments<'a>) -> Result<Self> {
        let node = arguments.required_text("node").trim();
        if let Some(path) = node.strip_prefix("file:") {
            return Ok(Self::File { path });
        }
        if let Some((path, name)) = node.strip_prefix("function:").and_then(|rest| rest.split_once(':')) {
            return Ok(Self::Function { path, name });
        }
        if names_the_fix(toolbox, node) {
            return Ok(Self::Fix);
        }
        match resolve_ancestor(toolbox, node) {
            Ok(commit) => Ok(Self::Commit(commit)),
            Err(_) if resolve_file(toolbox, toolbox.parent, node).is_ok() => Ok(Self::File { path: node }),
            Err(error) => Err(error),
        }
    }

    /// Returns the id that this node has in the graph, if it is in it.
    fn id_in(&self, graph: &ExportedGraph) -> String {
        match self {
            Self::Fix => id_of_the_fix(graph).to_owned(),
            Self::Commit(commit) => commit.to_string(),
            Self::File { path } => format!("file:{path}"),
            Self::Function { path, name } => format!("function:{path}:{name}"),
        }
    }
}

/// Returns the id of the fix's node, which is always the graph's first.
fn id_of_the_fix(graph: &ExportedGraph) -> &str {
    &graph.nodes[0].id
}

/// Tells by its spelling alone whether the `node` argument is a commit or the fix, and not a file or a function.
pub fn node_looks_like_a_commit(arguments: &ToolArguments<'_>) -> bool {
    !arguments.required_text("node").contains([':', '/', '.'])
}

/// Lists a node's neighbours, each with the direction and the kind of the edge that leads to it.
pub fn traverse_graph(toolbox: &Toolbox, arguments: &ToolArguments<'_>) -> Result<String> {
    let graph = toolbox.graph()?;
    let id = NodeArgument::read(toolbox, arguments)?.id_in(graph);
    if graph.nodes.iter().all(|node| node.id != id) {
        return Ok(format!("It lies outside the graph around the fix.\n{}", query_node(toolbox, arguments)?));
    }
    let wanted_kind = arguments.text("edge");
    let mut out = String::new();
    for edge in &graph.edges {
        if wanted_kind.is_some_and(|kind| !kind.eq_ignore_ascii_case(edge.kind)) {
            continue;
        }
        if edge.from == id {
            put!(out, "-> {} {}", edge.kind, describe_neighbour(toolbox, graph, &edge.to)?);
        } else if edge.to == id {
            put!(out, "<- {} {}", edge.kind, describe_neighbour(toolbox, graph, &edge.from)?);
        }
    }
    Ok(out)
}

fn describe_neighbour(toolbox: &Toolbox, graph: &ExportedGraph, id: &str) -> Result<String> {
    if id == id_of_the_fix(graph) {
        return Ok("fix".to_owned());
    }
    let Ok(commit) = Id::from_hex(id.as_bytes()) else { return Ok(id.to_owned()) };
    let node = graph.nodes.iter().find(|node| node.id == id).expect("edges join nodes");
    Ok(format!("{} (fitness {:.1})", toolbox.heading(commit)?, node.fitness.unwrap_or_default()))
}

/// Returns the message and files of a commit or the fix, or the commits of a file or a function.
pub fn query_node(toolbox: &Toolbox, arguments: &ToolArguments<'_>) -> Result<String> {
    match NodeArgument::read(toolbox, arguments)? {
        NodeArgument::Fix => Ok(with_file_list(word_wrapped(&toolbox.fix.message), &toolbox.changes)),
        NodeArgument::Commit(commit) => {
            Ok(with_file_list(heading_and_message(toolbox, commit)?, &toolbox.repo().changes(commit)?))
        }
        NodeArgument::File { path } => file_log(toolbox, &resolve_file(toolbox, toolbox.parent, path)?, None),
        NodeArgument::Function { path, name } => {
            function_log(toolbox, &resolve_file(toolbox, toolbox.parent, path)?, name)
        }
    }
}

fn with_file_list(message: String, changes: &[Change]) -> String {
    let mut out = message;
    put!(out, "\n\nfiles ({}):", changes.len());
    for change in changes {
        put!(out, "{}", change.path());
    }
    out
}

/// Returns the diff of the fix, a commit's diff where it meets the fix, or the code of a file or a function.
pub fn read_node_content(toolbox: &Toolbox, arguments: &ToolArguments<'_>) -> Result<String> {
    let repo = toolbox.repo();
    match NodeArgument::read(toolbox, arguments)? {
        NodeArgument::Fix => fix_diff(toolbox, &HunkFilter::default(), toolbox.room),
        NodeArgument::Commit(commit) => diff_near_fix(toolbox, commit),
        NodeArgument::File { path } => {
            let version = resolve_file(toolbox, toolbox.parent, path)?;
            Ok(numbered_lines(&*repo.text(version.blob)?, ALL_LINES))
        }
        NodeArgument::Function { path, name } => {
            let version = resolve_file(toolbox, toolbox.parent, path)?;
            let lines = definition_in(repo, &version, name)?.function.lines;
            Ok(numbered_lines(&*repo.text(version.blob)?, lines))
        }
    }
}

/// Returns the hunks that the evidence points at or, for a commit with none, its changes to the fixed files.
fn diff_near_fix(toolbox: &Toolbox, commit: Id) -> Result<String> {
    let unranked = Candidate::new(toolbox.repo().commit(commit)?, FoundBy::Agent);
    let candidate = toolbox.candidate(commit).unwrap_or(&unranked);
    let mut out = format!("{} (see 'show' for all of {})", toolbox.heading(commit)?, short_id(commit));
    hunks::write_relevant(toolbox.repo(), &DisplayStyle::default(), &toolbox.analysis, candidate, &mut out)?;
    Ok(out)
}
