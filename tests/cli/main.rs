//! Every test of the binary, linked into one program.

mod agents;
mod baselines;
mod budgets;
mod classic;
mod evaluation;
mod histories;
mod install;
mod lists;
mod manners;
mod mcp;
mod mining;
mod mock;
mod output_files;
mod random;
mod releases;
mod repositories;
mod sandbox;
mod selection;
mod semantic;
mod sentences;
mod stored;
mod symptoms;
mod tracer;
mod trackers;
mod uncommitted;
