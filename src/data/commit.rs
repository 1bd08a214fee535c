//! Commits, the files they change, and the fix under study.

use std::fmt;
use std::sync::Arc;

pub use gix::ObjectId as Id;

pub const DAY: i64 = 86_400;

/// A path from the top of the tree. Bytes until it is shown.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Path(Arc<[u8]>);

impl Path {
    pub fn new(bytes: impl AsRef<[u8]>) -> Self {
        Self(bytes.as_ref().into())
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn file_name(&self) -> &[u8] {
        self.0.rsplit(|&byte| byte == b'/').next().unwrap_or_default()
    }

    /// Everything before the file name, with its trailing slash.
    pub fn folder(&self) -> &[u8] {
        &self.0[..self.0.len() - self.file_name().len()]
    }

    pub fn extension(&self) -> &[u8] {
        let name = self.file_name();
        memchr::memrchr(b'.', name).map_or(&[], |dot| &name[dot + 1..])
    }
}

/// Bytes that are not UTF-8 appear as git's octal escapes.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for chunk in self.0.utf8_chunks() {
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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Time {
    pub seconds: i64,
    /// Seconds east of UTC.
    pub offset: i32,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Signature {
    pub name: String,
    pub email: String,
    /// `None` when the commit holds no date, or one outside the calendar.
    pub time: Option<Time>,
}

impl Signature {
    pub fn seconds(&self) -> Option<i64> {
        self.time.map(|time| time.seconds)
    }
}

#[derive(Debug, Clone)]
pub struct Commit {
    pub id: Id,
    pub author: Signature,
    pub committer: Signature,
    pub message: String,
}

impl Commit {
    pub fn subject(&self) -> String {
        subject_of(&self.message)
    }
}

/// The first paragraph on one line, as git's `%s`.
pub fn subject_of(message: &str) -> String {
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
    /// The new path, or the old one for a deletion.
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

/// Why a commit is taken as a fix.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum SelectedBy {
    /// The user named it.
    #[default]
    Argument,
    Revert,
    Declared,
    Issue,
    Prefix,
    /// `Cc: stable`
    Stable,
    /// Only a word in the subject.
    Keyword,
    Classifier,
    /// Nothing says that it is a fix, but every commit was asked for.
    All,
}

/// How likely a scanned commit is to be a fix, and why. What its developers say outright counts as 0 or 1.
#[derive(Debug, Clone, PartialEq)]
pub struct SelectionGrounds {
    pub probability: f64,
    pub reason: String,
}

impl SelectionGrounds {
    /// Whether a rule decided, and not the classifier.
    pub fn is_settled(&self) -> bool {
        self.probability == 0.0 || self.probability == 1.0
    }
}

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

    /// Those where nobody said that the commit is a fix.
    pub const WEAK: [Self; 3] = [Self::Keyword, Self::Classifier, Self::All];

    pub fn is_weak(self) -> bool {
        Self::WEAK.contains(&self)
    }
}

/// A commit, or an uncommitted change, that repairs a bug.
#[derive(Debug, Clone, Default)]
pub struct Fix {
    /// `None` when it is uncommitted, or when the user's text names no commit.
    pub id: Option<Id>,
    /// The fix is compared with the first of these.
    pub parents: Vec<Id>,
    pub author: Signature,
    pub message: String,
    /// The files of an uncommitted fix.
    pub uncommitted: Option<Arc<[Change]>>,
    pub uncommitted_source: Option<super::UncommittedSource>,
    pub selected_by: SelectedBy,
    /// `None` unless it was found in a range.
    pub grounds: Option<SelectionGrounds>,
    pub issues: Vec<String>,
    /// When the bug was reported, in seconds since the epoch.
    pub reported: Option<i64>,
    /// More words about the bug, from an advisory.
    pub description: String,
}

impl Fix {
    /// The CVE that it cites, unless it cites several.
    pub fn cve(&self) -> Option<&str> {
        let mut cited = self.issues.iter().filter(|issue| issue.starts_with("CVE-"));
        cited.next().filter(|_| cited.next().is_none()).map(String::as_str)
    }

    pub fn subject(&self) -> String {
        subject_of(&self.message)
    }
}
