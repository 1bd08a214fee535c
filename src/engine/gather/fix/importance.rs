//! Ranking a fix's files by their paths, for when there is no room to trace them all.

use crate::data::Path;
use crate::text::syntax::Language;

const DATA_EXTENSIONS: &[&str] = &[
    "json",
    "jsonl",
    "ndjson",
    "geojson",
    "csv",
    "tsv",
    "txt",
    "dat",
    "data",
    "log",
    "out",
    "golden",
    "expected",
    "xml",
    "svg",
    "yml",
    "yaml",
    "toml",
    "ini",
    "properties",
];
const DATA_FOLDERS: &[&str] =
    &["fixture", "fixtures", "__fixtures__", "snapshots", "__snapshots__", "golden", "testdata", "test_data", "corpus"];

/// How likely a file is to hold the bug. The more important kinds sort first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileImportance {
    Code,
    /// The file may be code, in a language that we do not know.
    Unknown,
    Data,
}

impl FileImportance {
    pub fn of(path: &Path) -> Self {
        let is_fixture = path.folder().split(|&byte| byte == b'/').any(|folder| is_among(DATA_FOLDERS, folder));
        let has_data_extension = is_among(DATA_EXTENSIONS, path.extension()) && path.file_name() != b"CMakeLists.txt";
        if is_fixture || has_data_extension {
            Self::Data
        } else if is_of_unknown_language(path) {
            Self::Unknown
        } else {
            Self::Code
        }
    }
}

fn is_among(names: &[&str], name: &[u8]) -> bool {
    names.iter().any(|listed| listed.as_bytes().eq_ignore_ascii_case(name))
}

/// Tells whether the path gets the fallback language, which is the one that an empty path gets.
fn is_of_unknown_language(path: &Path) -> bool {
    Language::of(path).name == Language::of(&Path::new("")).name
}
