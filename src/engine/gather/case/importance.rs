//! Which of a fix's files matter most, for when there is no room for them all.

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

/// Most important first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Importance {
    Code,
    /// Perhaps code, in a language that we do not know.
    Unknown,
    Data,
}

impl Importance {
    pub fn of(path: &Path) -> Self {
        let is_one_of = |names: &[&str], name: &[u8]| names.iter().any(|one| one.as_bytes().eq_ignore_ascii_case(name));
        let is_fixture = path.folder().split(|&byte| byte == b'/').any(|folder| is_one_of(DATA_FOLDERS, folder));
        if is_fixture || (is_one_of(DATA_EXTENSIONS, path.extension()) && path.file_name() != b"CMakeLists.txt") {
            Self::Data
        } else if Language::of(path).name == Language::of(&Path::new("")).name {
            Self::Unknown
        } else {
            Self::Code
        }
    }
}
