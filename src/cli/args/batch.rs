//! Options for long runs.

use std::path::PathBuf;

#[derive(Debug, Default, clap::Args)]
pub struct Batch {
    /// Threads to use; by default one for each core
    #[arg(short, long, value_name = "n", value_parser = clap::value_parser!(u16).range(..=1024))]
    pub jobs: Option<u16>,

    /// Take only share <i> of <n>, counted from 1
    #[arg(long, value_name = "i/n", value_parser = parse_shard)]
    pub shard: Option<(usize, usize)>,

    /// Write to a file instead of standard output, which is -
    #[arg(short, long = "output", id = "output_file", value_name = "file")]
    pub output: Option<PathBuf>,

    /// Carry on in the output file after an interruption
    #[arg(long, requires = "output_file")]
    pub resume: bool,

    /// Show progress even when standard error is not a terminal
    #[arg(long)]
    pub progress: bool,
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(share, of)| share.parse().ok().zip(of.parse().ok()));
    numbers.filter(|(share, of)| (1..=*of).contains(share)).ok_or("expected <i>/<n>, with <i> from 1 to <n>")
}
