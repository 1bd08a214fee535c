//! Defines the options for long runs.

use std::path::PathBuf;

use crate::commands::command::Shard;

/// The options under the heading "Long runs".
#[derive(Debug, Default, clap::Args)]
pub struct BatchArgs {
    /// Threads to use; by default one for each core
    #[arg(short, long, value_name = "n", value_parser = clap::value_parser!(u16).range(..=1024))]
    pub jobs: Option<u16>,

    /// Split the work into <n> parts, and do only part <i>, counted from 1
    #[arg(long, value_name = "i/n", value_parser = parse_shard)]
    pub shard: Option<Shard>,

    /// Write to this file instead of standard output
    #[arg(short, long = "output", id = "output_file", value_name = "file")]
    pub output: Option<PathBuf>,

    /// Carry on an interrupted run, keeping the results that the file of -o already holds
    #[arg(long, requires = "output_file")]
    pub resume: bool,

    /// Show progress even when standard error is not a terminal
    #[arg(long)]
    pub progress: bool,
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    let shard = text
        .split_once('/')
        .and_then(|(number, count)| Some(Shard { number: number.parse().ok()?, count: count.parse().ok()? }));
    shard.filter(|shard| (1..=shard.count).contains(&shard.number)).ok_or("expected <i>/<n>, with <i> from 1 to <n>")
}
