//! Tools about the graph of commits, files and functions.

use super::code::numbered;
use super::{Arguments, Toolbox, clipped};
use crate::data::Id;
use crate::error::{Error, Result};
use crate::gather::neighbourhood;
use crate::report::{WireGraph, put};

enum Node<'a> {
    Fix,
    Commit(Id),
    File(&'a str),
    Function(&'a str, &'a str),
}

fn node<'a>(tools: &Toolbox, arguments: &'a Arguments<'_>) -> Result<Node<'a>> {
    let name = arguments.required("node")?.trim();
    Ok(match (name.strip_prefix("file:"), name.strip_prefix("function:").and_then(|rest| rest.split_once(':'))) {
        (Some(path), _) => Node::File(path),
        (_, Some((path, function))) => Node::Function(path, function),
        _ if tools.is_the_fix(name) => Node::Fix,
        _ => Node::Commit(tools.ancestor(name)?),
    })
}

pub fn traverse_graph(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let build =
        || WireGraph::new(tools.repo(), &tools.fix, &neighbourhood(&tools.history, &tools.fix, &tools.options)?);
    let graph = tools.graph.get_or_init(build).as_ref().map_err(Error::clone)?;
    let id = match node(tools, arguments)? {
        Node::Fix => graph.nodes[0].id.clone(),
        Node::Commit(id) => id.to_string(),
        Node::File(path) => format!("file:{path}"),
        Node::Function(path, name) => format!("function:{path}:{name}"),
    };
    if graph.nodes.iter().all(|node| node.id != id) {
        return Err(Error::new("that node is not in the graph; start from \"fix\""));
    }
    let mut out = String::new();
    for edge in
        graph.edges.iter().filter(|edge| arguments.text("edge").is_none_or(|kind| kind.eq_ignore_ascii_case(edge.kind)))
    {
        let Some((arrow, other)) = [("->", &edge.from, &edge.to), ("<-", &edge.to, &edge.from)]
            .into_iter()
            .find(|(_, here, _)| **here == id)
            .map(|(arrow, _, other)| (arrow, other))
        else {
            continue;
        };
        let other = graph.nodes.iter().find(|node| node.id == *other).expect("edges join nodes");
        let name = match (other.kind, Id::from_hex(other.id.as_bytes())) {
            ("fix", _) => "fix".to_owned(),
            (_, Ok(commit)) => format!("{} (fitness {:.1})", tools.heading(commit)?, other.fitness.unwrap_or_default()),
            _ => other.id.clone(),
        };
        put!(out, "{arrow} {} {name}", edge.kind);
    }
    Ok(out)
}

pub fn query_node(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let (mut out, changes) = match node(tools, arguments)? {
        Node::Fix => (clipped(tools.fix.message.trim_end(), 1500), tools.changes.clone()),
        Node::Commit(id) => (tools.described(id, 1000)?, tools.repo().changes(id)?.to_vec()),
        Node::File(_) | Node::Function(..) => return traverse_graph(tools, arguments),
    };
    put!(out, "\n\nfiles ({}):", changes.len());
    changes.iter().for_each(|change| put!(out, "{}", change.path()));
    Ok(out)
}

pub fn read_node_content(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let (path, function) = match node(tools, arguments)? {
        Node::Fix => return tools.fix_diff(|_| true),
        Node::Commit(id) => return tools.diff_near_fix(id),
        Node::File(path) => (path, None),
        Node::Function(path, name) => (path, Some(name)),
    };
    let version = tools.version(tools.parent, path)?;
    let lines = function
        .map(|name| tools.function_named(&version, name))
        .transpose()?
        .map_or(0..u32::MAX, |function| function.lines);
    Ok(numbered(&*tools.repo().text(version.blob)?, lines))
}
