//! The commit, file and function graph as JSON or Graphviz DOT.

use serde::Serialize;

use super::{put, safe};
use crate::base::error::Result;
use crate::data::Fix;
use crate::engine::gather::{Neighbourhood, Tier};
use crate::repo::Repo;

/// The version of the graph's JSON.
const SCHEMA: u32 = 1;

#[derive(Serialize)]
pub struct WireGraph {
    schema: u32,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

#[derive(Serialize)]
pub struct Node {
    /// A commit's full id, `file:<path>` or `function:<path>:<name>`.
    pub id: String,
    pub kind: &'static str,
    pub label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fitness: Option<f64>,
}

#[derive(Serialize)]
pub struct Edge {
    pub from: String,
    pub kind: &'static str,
    pub to: String,
}

impl WireGraph {
    pub fn new(repo: &Repo, fix: &Fix, graph: &Neighbourhood) -> Result<Self> {
        let plain = |id: String, kind: &'static str, label: String| Node { id, kind, label, tier: None, fitness: None };
        let fix_id = fix.id.map_or("fix".into(), |id| id.to_string());
        let file = |index: usize| format!("file:{}", graph.files[index]);
        let function =
            |index: usize| format!("function:{}:{}", graph.files[graph.functions[index].1], graph.functions[index].0);
        let (mut nodes, mut edges) = (vec![plain(fix_id.clone(), "fix", fix.subject())], Vec::new());
        let mut connect =
            |from: &str, kind: &'static str, to: String| edges.push(Edge { from: from.to_owned(), kind, to });
        for (index, path) in graph.files.iter().enumerate() {
            nodes.push(plain(file(index), "file", path.to_string()));
            connect(&fix_id, "MODIFIES_FILE", file(index));
        }
        for (index, (name, holder)) in graph.functions.iter().enumerate() {
            nodes.push(plain(function(index), "function", name.clone()));
            connect(&fix_id, "MODIFIES_FUNCTION", function(index));
            connect(&function(index), "DEFINED_IN", file(*holder));
        }
        for commit in &graph.commits {
            let id = commit.id.to_string();
            commit
                .precedes
                .iter()
                .for_each(|later| connect(&id, "PRECEDES", later.map_or(fix_id.clone(), |later| later.to_string())));
            commit.files.iter().for_each(|&index| connect(&id, "MODIFIES_FILE", file(index)));
            commit.functions.iter().for_each(|&index| connect(&id, "MODIFIES_FUNCTION", function(index)));
            let tier = match commit.tier {
                Tier::Blamed => "blame",
                Tier::BlameAncestor => "blame-ancestor",
                Tier::FixAncestor => "fix-ancestor",
            };
            nodes.push(Node {
                tier: Some(tier),
                fitness: Some(commit.tier.fitness()),
                ..plain(id, "commit", repo.commit(commit.id)?.subject())
            });
        }
        Ok(Self { schema: SCHEMA, nodes, edges })
    }

    pub fn json(&self) -> String {
        safe::json(self) + "\n"
    }

    pub fn dot(&self) -> String {
        let escaped =
            |text: &str| safe::printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        let mut out =
            String::from("digraph szz {\n  rankdir=LR;\n  node [shape=box, style=filled, fillcolor=white];\n");
        for node in &self.nodes {
            let look = match (node.kind, node.tier) {
                ("fix", _) => "fillcolor=palegreen",
                ("file", _) => "shape=note",
                ("function", _) => "shape=ellipse",
                (_, Some("blame")) => "fillcolor=salmon",
                (_, Some("blame-ancestor")) => "fillcolor=moccasin",
                _ => "fillcolor=whitesmoke",
            };
            let heading =
                node.fitness.map(|fitness| format!("{} ({fitness:.1})\\n", &node.id[..12])).unwrap_or_default();
            put!(out, "  \"{}\" [label=\"{heading}{}\", {look}];", escaped(&node.id), escaped(&node.label));
        }
        for edge in &self.edges {
            let style = if edge.kind == "PRECEDES" { "solid" } else { "dotted" };
            put!(
                out,
                "  \"{}\" -> \"{}\" [label={}, style={style}];",
                escaped(&edge.from),
                escaped(&edge.to),
                edge.kind
            );
        }
        out + "}\n"
    }
}
