//! Lays out the graph of the commits, files and functions around a fix as nodes and edges, and writes it as JSON or as
//! Graphviz DOT.

use serde::Serialize;

use super::safe::{json_line, printable};
use super::writing::put;
use crate::base::error::Result;
use crate::data::{Fix, Id};
use crate::engine::gather::{FixGraph, GraphTier};
use crate::repo::Repo;

/// The version of the graph's JSON.
const SCHEMA: u32 = 1;
/// A commit's box in DOT shows this many digits of its id.
const DOT_ID_DIGITS: usize = 12;

/// The graph as `git szz graph` prints it, and as a language model's tools walk it.
#[derive(Serialize)]
pub struct ExportedGraph {
    schema: u32,
    /// The first node is the fix.
    pub nodes: Vec<ExportedNode>,
    pub edges: Vec<ExportedEdge>,
}

/// The fix, an earlier commit, a file or a function.
#[derive(Serialize)]
pub struct ExportedNode {
    /// The id is a commit's full id, `file:<path>` or `function:<path>:<name>`. An uncommitted fix has the id `fix`.
    pub id: String,
    /// The kind is `fix`, `commit`, `file` or `function`.
    pub kind: &'static str,
    pub label: String,
    /// Says how an earlier commit is related to the fixed lines. No other node has a tier or a fitness.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<&'static str>,
    /// The weight that the graph method gives to commits of that tier.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fitness: Option<f64>,
    /// The attribute that gives the node its shape or colour in DOT.
    #[serde(skip)]
    dot_attribute: &'static str,
}

/// A relation between two nodes, which reads as a sentence: `from` `MODIFIES_FILE` `to`.
#[derive(Serialize)]
pub struct ExportedEdge {
    pub from: String,
    pub kind: &'static str,
    pub to: String,
    /// The style of the edge's line in DOT.
    #[serde(skip)]
    dot_style: &'static str,
}

/// The relations that an edge can stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum EdgeRelation {
    ModifiesFile,
    ModifiesFunction,
    DefinedIn,
    Precedes,
}

impl EdgeRelation {
    fn name(self) -> &'static str {
        match self {
            Self::ModifiesFile => "MODIFIES_FILE",
            Self::ModifiesFunction => "MODIFIES_FUNCTION",
            Self::DefinedIn => "DEFINED_IN",
            Self::Precedes => "PRECEDES",
        }
    }
}

impl ExportedNode {
    fn new(id: &str, kind: &'static str, label: String, dot_attribute: &'static str) -> Self {
        Self { id: id.to_owned(), kind, label, tier: None, fitness: None, dot_attribute }
    }

    fn for_commit(repo: &Repo, id: Id, tier: GraphTier) -> Result<Self> {
        let (tier_name, colour) = match tier {
            GraphTier::Blamed => ("blame", "fillcolor=salmon"),
            GraphTier::BlameAncestor => ("blame-ancestor", "fillcolor=moccasin"),
            GraphTier::FixAncestor => ("fix-ancestor", "fillcolor=whitesmoke"),
        };
        let node = Self::new(&id.to_string(), "commit", repo.commit(id)?.subject_line(), colour);
        Ok(Self { tier: Some(tier_name), fitness: Some(tier.fitness()), ..node })
    }
}

impl ExportedGraph {
    pub fn new(repo: &Repo, fix: &Fix, neighbourhood: &FixGraph) -> Result<Self> {
        let fix_id = fix.id.map_or("fix".into(), |id| id.to_string());
        let fix_node = ExportedNode::new(&fix_id, "fix", fix.subject_line(), "fillcolor=palegreen");
        let mut graph = Self { schema: SCHEMA, nodes: vec![fix_node], edges: Vec::new() };

        let mut file_ids = Vec::new();
        for path in &neighbourhood.files {
            let id = format!("file:{path}");
            graph.nodes.push(ExportedNode::new(&id, "file", path.to_string(), "shape=note"));
            graph.connect(&fix_id, EdgeRelation::ModifiesFile, &id);
            file_ids.push(id);
        }
        let mut function_ids = Vec::new();
        for (name, file_index) in &neighbourhood.functions {
            let id = format!("function:{}:{name}", neighbourhood.files[*file_index]);
            graph.nodes.push(ExportedNode::new(&id, "function", name.clone(), "shape=ellipse"));
            graph.connect(&fix_id, EdgeRelation::ModifiesFunction, &id);
            graph.connect(&id, EdgeRelation::DefinedIn, &file_ids[*file_index]);
            function_ids.push(id);
        }
        for commit in &neighbourhood.commits {
            let node = ExportedNode::for_commit(repo, commit.id, commit.tier)?;
            for later in &commit.precedes {
                let later_id = later.map_or_else(|| fix_id.clone(), |later| later.to_string());
                graph.connect(&node.id, EdgeRelation::Precedes, &later_id);
            }
            for &index in &commit.files {
                graph.connect(&node.id, EdgeRelation::ModifiesFile, &file_ids[index]);
            }
            for &index in &commit.functions {
                graph.connect(&node.id, EdgeRelation::ModifiesFunction, &function_ids[index]);
            }
            graph.nodes.push(node);
        }
        Ok(graph)
    }

    fn connect(&mut self, from: &str, relation: EdgeRelation, to: &str) {
        let dot_style = if relation == EdgeRelation::Precedes { "solid" } else { "dotted" };
        self.edges.push(ExportedEdge { from: from.to_owned(), kind: relation.name(), to: to.to_owned(), dot_style });
    }

    pub fn json(&self) -> String {
        json_line(self) + "\n"
    }

    pub fn dot(&self) -> String {
        let mut out = String::new();
        put!(out, "digraph szz {{\n  rankdir=LR;\n  node [shape=box, style=filled, fillcolor=white];");
        for node in &self.nodes {
            let heading = node.fitness.map(|fitness| format!("{} ({fitness:.1})\\n", &node.id[..DOT_ID_DIGITS]));
            let label = heading.unwrap_or_default() + &escape_for_dot(&node.label);
            put!(out, "  \"{}\" [label=\"{label}\", {}];", escape_for_dot(&node.id), node.dot_attribute);
        }
        for edge in &self.edges {
            let from = escape_for_dot(&edge.from);
            let to = escape_for_dot(&edge.to);
            put!(out, "  \"{from}\" -> \"{to}\" [label={}, style={}];", edge.kind, edge.dot_style);
        }
        put!(out, "}}");
        out
    }
}

/// Escapes text for a quoted string of DOT, in which Graphviz would also read an `&` as the start of an HTML entity.
fn escape_for_dot(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
