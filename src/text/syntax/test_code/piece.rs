//! The parts into which a file of tests is divided, each of which can be kept or left out.

use std::ops::Range;

/// What a piece is for, which decides when it is needed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum PieceKind {
    /// A class, a `describe` block or a module that holds tests.
    Scope,
    Test,
    /// A function, type, variable or fixture, which is needed when one of its names is mentioned.
    Definition,
    /// A statement that imports several names. It is needed when one of those is.
    ImportList,
    /// An import, or one name of a list of them.
    Import,
    /// Code that acts without being named, such as a hook. It is needed whenever the piece around it is.
    Setup,
    /// A statement of a test that gives variables their values.
    Assignment,
    /// A statement of a test that asserts something.
    Assertion,
    /// A statement that a test needs in order to finish, such as `t.end()`.
    Ending,
    /// One case in a table over which a test loops. The table is known by the offset at which it starts.
    Row {
        table: usize,
    },
}

/// How a name must be written for it to mean a certain piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// The name stands by itself.
    Name,
    /// The name may also follow a dot, as a method's does, or stand in a string, as a fixture's may.
    NameOrMember,
    /// The piece may act without being named, as an imported trait does. It is needed if the file never names it.
    NameOrUnnamed,
}

/// A range of a file's bytes that can be left out without breaking the syntax of the rest.
#[derive(Debug)]
pub(super) struct Piece {
    pub kind: PieceKind,
    pub bytes: Range<usize>,
    /// This is the index of the smallest piece around this one.
    pub parent: Option<usize>,
    /// A runner knows a test or a scope by this. There is none when it is computed as the tests run.
    pub title: Option<String>,
    pub defines: Vec<String>,
    pub reach: Reach,
    /// This tells whether a Rust item is compiled for tests only.
    pub is_test_only: bool,
    /// A Python import is written anew, as this text and the names that are kept, since it may not end with a comma.
    pub list_opening: Option<String>,
    /// A row that only names another, as each of pytest's `ids` does, has the offset of that other row here.
    pub named_row: Option<usize>,
    /// This is what the piece mentions outside the pieces within it.
    pub mentions: Mentions,
}

/// The words that some code mentions.
#[derive(Debug, Default)]
pub(super) struct Mentions {
    pub names: Vec<String>,
    /// These names follow a dot.
    pub members: Vec<String>,
    /// These name an argument of a call or a key of an object, as the options of a function do.
    pub labels: Vec<String>,
    /// These are the contents of strings.
    pub strings: Vec<String>,
}

impl Piece {
    pub fn new(kind: PieceKind, bytes: Range<usize>) -> Self {
        Self {
            kind,
            bytes,
            parent: None,
            title: None,
            defines: Vec::new(),
            reach: Reach::Name,
            is_test_only: false,
            list_opening: None,
            named_row: None,
            mentions: Mentions::default(),
        }
    }

    /// Returns a test or a scope that other code can also refer to by its title.
    pub fn named(kind: PieceKind, bytes: Range<usize>, name: String) -> Self {
        Self { title: Some(name.clone()), defines: vec![name], ..Self::new(kind, bytes) }
    }

    pub fn defining(kind: PieceKind, bytes: Range<usize>, defines: Vec<String>) -> Self {
        Self { defines, ..Self::new(kind, bytes) }
    }

    pub fn reached_by(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }
}
