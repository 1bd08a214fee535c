//! `git szz graph`

use super::args::{GraphArgs, GraphFormat, Method};
use super::console::Console;
use super::switches::Invocation;
use super::workspace::Workspace;
use crate::error::Result;
use crate::report::WireGraph;

pub fn run(args: &GraphArgs, invocation: &Invocation, console: &mut Console) -> Result<()> {
    let mut workspace = Workspace::open(None, invocation, &Method::default())?;
    console.warnings(&workspace.warnings);
    let options = &mut workspace.analyzer.options;
    options.graph_depth = args.depth.unwrap_or(options.graph_depth);
    let repo = workspace.repo();
    let fix = repo.fix(repo.resolve(&args.fix)?)?;
    let graph = workspace.analyzer.graph_of(&fix)?;
    if graph.commits.iter().any(|node| repo.is_shallow_boundary(node.id)) {
        console.say("warning", "the graph reaches the end of this shallow clone");
    }
    let wire = WireGraph::new(repo, &fix, &graph)?;
    console.write(&if args.format == GraphFormat::Json { wire.json() } else { wire.dot() })
}
