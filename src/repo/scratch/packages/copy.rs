//! Copies a folder from the user's work tree to the same place in the scratch one.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use crate::base::platform::make_link;

/// The top folders of the two work trees. Neither path passes through a link.
pub struct TreePair {
    pub users_top: PathBuf,
    pub scratch_top: PathBuf,
}

impl TreePair {
    /// Copies a folder, but for the paths that are left out. All paths count from the top. Where the file system can, the
    /// copies share their blocks with the originals.
    pub fn copy(&self, folder: &Path, is_left_out: &dyn Fn(&Path) -> bool) -> io::Result<()> {
        fs::create_dir(self.scratch_top.join(folder))?;
        for entry in fs::read_dir(self.users_top.join(folder))? {
            let entry = entry?;
            let path = folder.join(entry.file_name());
            let kind = entry.file_type()?;
            if is_left_out(&path) {
                continue;
            }
            if kind.is_dir() {
                self.copy(&path, is_left_out)?;
            } else if kind.is_symlink() {
                let target = self.target_of_copy(folder, &fs::read_link(entry.path())?);
                make_link(&target, &self.scratch_top.join(path))?;
            } else if kind.is_file() {
                fs::copy(entry.path(), self.scratch_top.join(path))?;
            }
        }
        Ok(())
    }

    /// Returns where the copy of a link in this folder must lead. A link into the user's work tree, as a workspace has
    /// for each of its packages, leads into the scratch one. Any other leads where it did.
    fn target_of_copy(&self, folder: &Path, target: &Path) -> PathBuf {
        let place = without_dots(&self.users_top.join(folder).join(target));
        // An absolute link may spell the work tree's path through another link.
        let users_top = place.ancestors().find(|ancestor| {
            *ancestor == self.users_top
                || target.is_absolute() && ancestor.canonicalize().is_ok_and(|real| real == self.users_top)
        });
        match users_top.and_then(|top| place.strip_prefix(top).ok()) {
            Some(inside) => self.scratch_top.join(inside),
            None => place,
        }
    }
}

/// Resolves each `..` of an absolute path without looking at the disk.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(component);
        }
    }
    plain
}
