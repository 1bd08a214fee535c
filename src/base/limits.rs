//! Where the tool stops and says so. docs/limits.md describes each fallback.

const MIB: usize = 1 << 20;

/// A larger file is not read.
pub const FILE_BYTES: usize = 32 * MIB;
/// A larger file is not parsed; tokens and hunk headers stand in.
pub const PARSED_BYTES: usize = 2 * MIB;
/// Only the start of a longer line is split into tokens.
pub const LINE_BYTES: usize = 4096;
/// Syntax nested deeper than this is not outlined.
pub const SYNTAX_DEPTH: usize = 256;
/// Files of one fix that are traced.
pub const FIX_FILES: usize = 1000;
/// Text of one fix that is traced, before and after together.
pub const FIX_BYTES: usize = 256 * MIB;
/// Lines of one fix that are traced by the methods that filter them; the published baselines trace every line.
pub const ANCHORS: usize = 5000;
/// Pairs of deleted and added files compared to find one commit's renames.
pub const RENAME_PAIRS: usize = 1_000_000;
/// Files of one commit searched for the source of a moved block.
pub const MOVE_FILES: usize = 300;
/// A list of fixes, issues, an advisory or a patch.
pub const INPUT_BYTES: usize = 512 * MIB;
/// Distinct frames of a pasted trace that are looked for in the repository.
pub const FRAMES: usize = 2000;
/// The end of a run's output in which `--fails-with` is looked for.
pub const LOG_BYTES: usize = 64 * MIB;
/// Fixes of one advisory, each of which is compared with every other.
pub const JOINT_FIXES: usize = 64;
