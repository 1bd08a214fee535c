//! Runs `git szz graph`: prints the commits, files and functions around one fix.

use super::command::{GraphFormat, GraphOptions};
use super::console::Console;
use super::outcome::ActionOutcome;
use crate::base::error::Result;
use crate::data::{Algorithm, Options};
use crate::engine::gather::graph_around_fix;
use crate::render::ExportedGraph;
use crate::session::Session;
use crate::session::settings::Choices;

pub fn run(wanted: &GraphOptions, console: &mut Console) -> Result<ActionOutcome> {
    let session = Session::open_here(&Choices { algorithm: Some(Algorithm::Graph), ..Choices::default() })?;
    console.warnings(&session.warnings);
    let repo = session.repo();
    let graph_depth = wanted.depth.unwrap_or(session.options.graph_depth);
    let options = Options { graph_depth, ..Options::clone(&session.options) };
    let fix = session.committed_fix(&wanted.fix)?;
    let graph = graph_around_fix(&session.history, &fix, &options)?;
    if graph.commits.iter().any(|node| repo.is_shallow_boundary(node.id)) {
        console.warn("the graph reaches the end of this shallow clone");
    }
    let drawing = ExportedGraph::new(repo, &fix, &graph)?;
    console.write(&match wanted.format {
        GraphFormat::Dot => drawing.dot(),
        GraphFormat::Json => drawing.json(),
    })?;
    Ok(ActionOutcome::Success)
}
