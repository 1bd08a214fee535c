//! Tools about the graph of commits, files and functions.

use super::code::numbered;
use super::paging::folded;
use super::{Arguments, Filter, Toolbox, short};
use crate::base::error::{Error, Result};
use crate::data::{Candidate, FoundBy, Id};
use crate::engine::gather::neighbourhood;
use crate::render::{Look, WireGraph, hunks, put};

enum Node<'a> {
    Fix,
    Commit(Id),
    File(&'a str),
    Function(&'a str, &'a str),
}

fn node<'a>(tools: &Toolbox, arguments: &Arguments<'a>) -> Result<Node<'a>> {
    let name = arguments.given("node").trim();
    let function = name.strip_prefix("function:").and_then(|rest| rest.split_once(':'));
    Ok(match (name.strip_prefix("file:"), function) {
        (Some(path), _) => Node::File(path),
        (_, Some((path, function))) => Node::Function(path, function),
        _ if tools.is_the_fix(name) => Node::Fix,
        _ => match tools.ancestor(name) {
            Ok(id) => Node::Commit(id),
            Err(error) => tools.version(tools.parent, name).map(|_| Node::File(name)).map_err(|_| error)?,
        },
    })
}

pub fn is_a_commit(arguments: &Arguments<'_>) -> bool {
    !arguments.given("node").contains([':', '/', '.'])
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
        return Ok(format!("It lies outside the graph around the fix.\n{}", query_node(tools, arguments)?));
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
        Node::Fix => (folded(&tools.fix.message), tools.changes.clone()),
        Node::Commit(id) => (tools.described(id)?, tools.repo().changes(id)?.to_vec()),
        Node::File(path) => return tools.file_log(&tools.version(tools.parent, path)?, None),
        Node::Function(path, name) => return tools.function_log(&tools.version(tools.parent, path)?, name),
    };
    put!(out, "\n\nfiles ({}):", changes.len());
    changes.iter().for_each(|change| put!(out, "{}", change.path()));
    Ok(out)
}

pub fn read_node_content(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let (path, function) = match node(tools, arguments)? {
        Node::Fix => return tools.fix_diff(&Filter::default(), tools.room),
        Node::Commit(id) => return diff_near_fix(tools, id),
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

/// The hunks that the evidence points at; for a commit with none, its changes to the fixed files.
fn diff_near_fix(tools: &Toolbox, id: Id) -> Result<String> {
    let unranked = Candidate::new(tools.repo().commit(id)?, FoundBy::Agent);
    let candidate = tools.analysis.candidates.iter().find(|candidate| candidate.local_id() == id).unwrap_or(&unranked);
    let mut out = format!("{} (see 'show' for all of {})", tools.heading(id)?, short(id));
    hunks::relevant(tools.repo(), &Look::default(), &tools.analysis, candidate, &mut out)?;
    Ok(out)
}
