//! Keeps the scratch repository's `info/attributes` and `info/exclude`, which overrule the files of each commit.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use super::repository::ScratchRepository;
use crate::base::error::Result;

/// These attributes turn off every way in which git changes a file between the disk and its store.
const NO_CONVERSION: &str = "-text -eol -filter -ident !working-tree-encoding";

impl ScratchRepository {
    /// Copies the attributes that the user's clone sets for itself, since they may name its filters.
    pub(super) fn borrow_attributes(&self) -> Result<()> {
        for folder in self.lender.git_folders_with_objects().take(1) {
            if let Ok(lines) = std::fs::read(folder.join("info/attributes")) {
                self.append_line("info/attributes", &lines)?;
            }
        }
        Ok(())
    }

    /// Makes git store and check out a file, or all the files of a folder, byte for byte.
    pub(super) fn keep_bytes_of(&self, path: &Path) -> Result<()> {
        // Git reads a pattern in double quotes as C would.
        let pattern: String = exact_pattern(path).iter().map(|byte| format!("\\{byte:03o}")).collect();
        let lines = format!("\"{pattern}\" {NO_CONVERSION}\n\"{pattern}/**\" {NO_CONVERSION}");
        self.append_line("info/attributes", lines.as_bytes())
    }

    /// Makes git ignore a path, whatever the commit's `.gitignore` says.
    pub(super) fn ignore(&self, path: &Path) -> Result<()> {
        self.append_line("info/exclude", &exact_pattern(path))
    }

    fn append_line(&self, file: &str, line: &[u8]) -> Result<()> {
        let mut file = File::options().create(true).append(true).open(self.git_folder().join(file))?;
        Ok(file.write_all(&[line, b"\n"].concat())?)
    }
}

/// Returns the pattern that matches just this path, counted from the top.
fn exact_pattern(path: &Path) -> Vec<u8> {
    let mut pattern = vec![b'/'];
    for &byte in path.as_os_str().as_encoded_bytes() {
        if b"\\*?[ ".contains(&byte) {
            pattern.push(b'\\');
        }
        pattern.push(byte);
    }
    pattern
}
