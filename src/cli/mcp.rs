//! `git szz mcp`

use super::args::{Method, Reach};
use super::settings;
use super::switches::Invocation;
use super::workspace::Workspace;
use crate::error::Result;
use crate::mcp::{self, Overrides};

pub fn run(invocation: Invocation) -> Result<()> {
    mcp::serve(Box::new(move |overrides: &Overrides| {
        let method = Method { vulnerability: overrides.vulnerability, ..Method::default() };
        let Workspace { mut analyzer, config, .. } = Workspace::open(None, &invocation, &method)?;
        analyzer.options.refs =
            settings::refs(&config, &Reach { tags: overrides.tags.iter().cloned().collect(), ..Reach::default() })?;
        analyzer.options.assumed =
            overrides.assume.iter().map(|name| analyzer.repo.resolve(name)).collect::<Result<_>>()?;
        Ok(analyzer)
    }))
}
