//! `git szz graph`

use super::args::{GraphArgs, GraphFormat};
use super::console::Console;
use super::workspace::Workspace;
use crate::base::error::Result;
use crate::data::{Algorithm, Options};
use crate::engine::gather::neighbourhood;
use crate::render::WireGraph;
use crate::session::settings::Choices;

pub fn run(args: &GraphArgs, console: &mut Console) -> Result<()> {
    let workspace = Workspace::open(None, &Choices { algorithm: Some(Algorithm::Graph), ..Choices::default() })?;
    console.warnings(&workspace.warnings);
    let (repo, options) = (workspace.repo(), workspace.options());
    let options = Options { graph_depth: args.depth.unwrap_or(options.graph_depth), ..options.clone() };
    let fix = repo.fix(repo.resolve(&args.fix)?)?;
    let graph = neighbourhood(&workspace.pipeline.history, &fix, &options)?;
    if graph.commits.iter().any(|node| repo.is_shallow_boundary(node.id)) {
        console.say("warning", "the graph reaches the end of this shallow clone");
    }
    let wire = WireGraph::new(repo, &fix, &graph)?;
    console.write(&if args.format == GraphFormat::Json { wire.json() } else { wire.dot() })
}
