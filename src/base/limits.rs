//! The sizes past which the tool does less, or refuses, and says so. docs/limits.md describes what happens at each.

const MIB: usize = 1 << 20;

/// A larger file is not read.
pub const FILE_BYTES: usize = 32 * MIB;
/// A larger file is not parsed; tokens and hunk headers stand in.
pub const PARSED_BYTES: usize = 2 * MIB;
/// Only the start of a longer line is split into tokens.
pub const LINE_BYTES: usize = 4096;
/// Syntax nested deeper than this is not outlined.
pub const SYNTAX_DEPTH: usize = 256;
/// At most this many files of one fix are traced.
pub const FIX_FILES: usize = 1000;
/// At most this much text of one fix is traced, counting the files before and after it together.
pub const FIX_BYTES: usize = 256 * MIB;
/// At most this many lines of one fix are traced. The published methods ignore this, and trace every line.
pub const ANCHORS: usize = 5000;
/// At most this many pairs of deleted and added files are compared to find one commit's renames.
pub const RENAME_PAIRS: usize = 1_000_000;
/// At most this many files of one commit are searched for the source of a moved block.
pub const MOVE_FILES: usize = 300;
/// A larger list of fixes, export of issues, advisory or patch is refused.
pub const INPUT_BYTES: usize = 512 * MIB;
/// At most this many distinct frames of a pasted trace are looked for in the repository.
pub const FRAMES: usize = 2000;
/// The log of a run holds at most this much: the start and the end of its output.
pub const LOG_BYTES: usize = 16 * MIB;
/// An advisory may have this many fixes, since each of them is compared with every other.
pub const JOINT_FIXES: usize = 64;
