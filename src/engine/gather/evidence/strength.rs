//! How much each kind of fact tells a reader, from 0 for nothing to about 1 for a near proof.
//!
//! A strength only decides which sentences are shown, and in what order. It never changes a rank. The numbers are set
//! by hand, so that a line which the fix changes or puts back comes before a line nearby, and that before a shared
//! word. The strengths of shared lines, expressions and names are in the table of `terms.rs`.

/// The commit removed a protection of the very object that the fix guards.
pub const DROPPED_GUARD: f32 = 1.2;
/// The commit removed a like guard near the fix. This is multiplied by how alike the two guards are.
pub const REMOVED_GUARD_NEAR: f32 = 1.2;
/// The same, for a guard that stood anywhere else.
pub const REMOVED_GUARD_FAR: f32 = 0.5;

/// The commit gave a file the path or the mode that the fix changes.
pub const PLACED_FILE: f32 = 0.7;

/// The commit wrote a line that the fix changes.
pub const CHANGED_LINE: f32 = 0.6;
/// The line's relevance to the fix is divided by this and added, so that it only orders such lines among themselves.
pub const RELEVANCE_DIVISOR: f32 = 20.0;
/// This is added when the commit wrote the very tokens that the fix changes.
pub const CHANGED_TOKEN_BONUS: f32 = 0.1;

/// Each unit of rarity of the words that the commit's subject shares with the fix counts this much.
pub const SHARED_WORDS: f32 = 0.3;
/// However many words are shared, they say less than a changed line.
pub const SHARED_WORDS_AT_MOST: f32 = 0.55;

/// The commit's message cites an issue that the fix's cites too.
pub const SHARED_ISSUE: f32 = 0.5;

/// The commit brought one of the fix's names into a file.
pub const INTRODUCED_NAME: f32 = 0.45;

/// The commit took a resource or left early, where the fix adds a release or a lock.
pub const ACQUISITION: f32 = 0.35;

/// The commit wrote what stood in a changed line's place before a rewrite.
pub const FORERUNNER: f32 = 0.3;
/// The commit wrote the first line of the fixed function.
pub const FUNCTION_HEAD: f32 = 0.3;

/// The commit wrote a line around one of the fix's hunks.
pub const SURROUNDING_LINE: f32 = 0.3;
/// This is added in proportion to the line's names that the fix starts to use.
pub const LIKE_LINE_BONUS: f32 = 0.1;
/// This is added for the lines just above and below the hunk.
pub const ADJACENT_LINE_BONUS: f32 = 0.05;

/// The commit edited a line on which the fixed code depends, or which depends on it.
pub const DEPENDENCY: f32 = 0.25;
/// This is added when the commit wrote the dependency itself, and not only another part of its line.
pub const WROTE_DEPENDENCY_BONUS: f32 = 0.2;
/// This is added for a use of a name that the fix guards.
pub const GUARDED_USE_BONUS: f32 = 0.1;
/// A definition says this much less than a use.
pub const DEFINITION_PENALTY: f32 = 0.05;
/// An enclosing condition says this much less than a use.
pub const CONTROL_PENALTY: f32 = 0.1;

/// Another commit's message names this one.
pub const CITATION: f32 = 0.2;
/// This is added in proportion to how much that other commit resembles the fix.
pub const LIKE_CITATION_BONUS: f32 = 0.2;

/// The commit only reformatted, renamed or moved a line that the fix changes.
pub const STEPPED_PAST: f32 = 0.2;

/// The commit changed code near the fix.
pub const NEAR_THE_FIX: f32 = 0.15;
/// This is added when that code holds a condition.
pub const CONDITION_BONUS: f32 = 0.05;

/// The commit changed a fixed file, far from the fix.
pub const CHANGED_FILE: f32 = 0.05;
