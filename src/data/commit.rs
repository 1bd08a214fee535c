//! Commits, the files they change, and the fix under study.

use std::fmt;
use std::sync::Arc;

pub use gix::ObjectId as Id;

/// A day has this many seconds.
pub const DAY: i64 = 86_400;

/// The path of a file from the top of the tree. It is kept as bytes, since git does not require it to be text.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Path {
    bytes: Arc<[u8]>,
}

impl Path {
    pub fn new(bytes: impl AsRef<[u8]>) -> Self {
        Self { bytes: bytes.as_ref().into() }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn file_name(&self) -> &[u8] {
        self.bytes.rsplit(|&byte| byte == b'/').next().unwrap_or_default()
    }

    /// Returns everything before the file name, with its trailing slash.
    pub fn folder(&self) -> &[u8] {
        &self.bytes[..self.bytes.len() - self.file_name().len()]
    }

    pub fn extension(&self) -> &[u8] {
        let name = self.file_name();
        memchr::memrchr(b'.', name).map_or(&[], |dot| &name[dot + 1..])
    }
}

/// Bytes that are not UTF-8 appear as git's octal escapes.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for chunk in self.bytes.utf8_chunks() {
            f.write_str(chunk.valid())?;
            for byte in chunk.invalid() {
                write!(f, "\\{byte:03o}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

/// A moment as git records it, with the time zone of whoever made the commit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Time {
    pub seconds: i64,
    /// This is the time zone's offset, in seconds east of UTC.
    pub offset: i32,
}

/// Who wrote or committed something, and when.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Signature {
    pub name: String,
    pub email: String,
    /// This is `None` when the commit holds no date, or one outside the calendar.
    pub time: Option<Time>,
}

impl Signature {
    pub fn seconds(&self) -> Option<i64> {
        self.time.map(|time| time.seconds)
    }
}

/// The people and the message of a commit.
#[derive(Debug, Clone)]
pub struct Commit {
    pub id: Id,
    pub author: Signature,
    pub committer: Signature,
    pub message: String,
}

impl Commit {
    pub fn subject_line(&self) -> String {
        subject_line_of(&self.message)
    }
}

/// Returns the first paragraph of a message on one line, as `%s` does in git.
pub fn subject_line_of(message: &str) -> String {
    let lines = message.lines().map(str::trim).skip_while(|line| line.is_empty());
    lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A file or symbolic link in a tree.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct File {
    pub path: Path,
    pub blob: Id,
}

/// What a commit did to one file. The two paths differ for a rename.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub old: Option<File>,
    pub new: Option<File>,
}

impl Change {
    /// Returns the new path, or the old one for a deletion.
    pub fn path(&self) -> &Path {
        &self.new.as_ref().or(self.old.as_ref()).expect("a change has a side").path
    }
}

/// A file as it stands in a commit.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileVersion {
    pub commit: Id,
    pub path: Path,
    pub blob: Id,
}

impl FileVersion {
    pub fn of(commit: Id, file: &File) -> Self {
        Self { commit, path: file.path.clone(), blob: file.blob }
    }

    pub fn file(&self) -> File {
        File { path: self.path.clone(), blob: self.blob }
    }
}

/// The kind of sign by which a commit was taken for a fix. Reports show it as one word.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum SelectedBy {
    /// The user named it.
    #[default]
    Argument,
    /// It reverts another commit.
    Revert,
    /// Its message names the commit that it fixes.
    Declared,
    /// It closes an issue.
    Issue,
    /// Its subject starts with a type such as `fix:`.
    Prefix,
    /// It has a `Cc: stable` trailer.
    Stable,
    /// Nothing but a word in its subject suggests it.
    Keyword,
    /// The fitted classifier takes it for one.
    Classifier,
    /// Nothing says that it is a fix, but every commit was asked for.
    All,
}

/// The probability that a scanned commit is a fix, with the reason in words. It is exactly 1 when the message says so, as
/// `fix:` does, and exactly 0 when it says otherwise, as `feat:` does.
#[derive(Debug, Clone, PartialEq)]
pub struct SelectionGrounds {
    pub probability: f64,
    pub reason: String,
}

impl SelectionGrounds {
    /// Tells whether a rule decided, and not the classifier.
    pub fn is_settled(&self) -> bool {
        self.probability == 0.0 || self.probability == 1.0
    }
}

/// What the selector returns for a scanned commit that it takes for a fix. The caller copies both parts into the `Fix`,
/// where they are apart because a fix that the user named has no grounds.
pub struct Selection {
    pub by: SelectedBy,
    pub grounds: SelectionGrounds,
}

impl SelectedBy {
    pub fn name(self) -> &'static str {
        match self {
            Self::Argument => "argument",
            Self::Revert => "revert",
            Self::Declared => "declared",
            Self::Issue => "issue",
            Self::Prefix => "prefix",
            Self::Stable => "stable",
            Self::Keyword => "keyword",
            Self::Classifier => "classifier",
            Self::All => "all",
        }
    }

    /// In these cases nobody said that the commit is a fix.
    pub const WEAK: [Self; 3] = [Self::Keyword, Self::Classifier, Self::All];

    pub fn is_weak(self) -> bool {
        Self::WEAK.contains(&self)
    }
}

/// A commit, or an uncommitted change, that repairs a bug.
#[derive(Debug, Clone, Default)]
pub struct Fix {
    /// This is `None` when the fix is uncommitted, or when the user's text names no commit.
    pub id: Option<Id>,
    /// The fix is compared with the first of these.
    pub parents: Vec<Id>,
    pub author: Signature,
    pub message: String,
    /// An uncommitted fix changes these files.
    pub uncommitted: Option<Arc<[Change]>>,
    /// This says whether an uncommitted fix is staged, in the work tree or in a patch.
    pub uncommitted_source: Option<super::UncommittedSource>,
    pub selected_by: SelectedBy,
    /// This is `None` unless the fix was found by scanning a range.
    pub grounds: Option<SelectionGrounds>,
    /// Its message cites these issues.
    pub issues: Vec<String>,
    /// This is when the bug was reported, in seconds since the epoch.
    pub reported: Option<i64>,
    /// These are more words about the bug, from an advisory.
    pub description: String,
}

impl Fix {
    /// Returns the CVE that the fix cites, or `None` when it cites none or several.
    pub fn cve(&self) -> Option<&str> {
        let cited: Vec<&String> = self.issues.iter().filter(|issue| issue.starts_with("CVE-")).collect();
        match cited[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    pub fn subject_line(&self) -> String {
        subject_line_of(&self.message)
    }
}
