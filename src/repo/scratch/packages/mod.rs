//! Gives the scratch work tree the packages that are installed in the user's: `node_modules` and Python's virtual
//! environments, at the top and in nested projects.
//!
//! A link to the user's folder would let a run's `npm ci` or `pip install` change it, and a workspace's links would lead
//! back to the user's code. So each folder gets a stand-in of its own:
//!
//! - `node_modules` is copied (`copy`).
//! - A virtual environment can be far larger, so its stand-in only reads the user's packages (`python`). That file also
//!   turns editable installs toward the scratch work tree.
//!
//! Installing a Python project may also write its version into a file among its source. That file is copied.

mod copy;
mod python;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use gix::bstr::ByteSlice;

use self::copy::TreePair;
use super::overlay::nul_separated;
use crate::base::error::{Context, Result};
use crate::repo::Repo;

const NODE_MODULES: &str = "node_modules";
/// Packages are looked for at the top, and beside each tracked file of these names.
const MANIFESTS: [&str; 6] = ["package.json", "pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile"];
/// Tools such as setuptools-scm write one of these into a Python package, which cannot be imported without it.
const VERSION_FILES: [&str; 3] = ["_version.py", "version.py", "__version__.py"];
/// These variables list folders, which may lie among the user's packages.
const FOLDER_VARIABLES: [&str; 3] = ["PATH", "NODE_PATH", "VIRTUAL_ENV"];

/// The untracked folders of packages in the user's work tree.
pub struct InstalledPackages {
    trees: TreePair,
    /// These paths count from the top of either work tree.
    folders: Vec<PathBuf>,
    /// The untracked files that hold a Python package's version.
    version_files: Vec<PathBuf>,
    /// Python finds in this folder the module that redirects its imports. A project without Python has none.
    import_hook: Option<PathBuf>,
}

impl InstalledPackages {
    /// Looks for packages in the user's work tree, and prepares to lend them to the scratch work tree.
    pub fn find(repo: &Repo, users_top: &Path, scratch_top: &Path) -> Result<Self> {
        let listing = repo.git.run(["ls-files", "-z", "--full-name", "--", ":/"])?;
        let tracked: BTreeSet<PathBuf> = nul_separated(&listing).map(|path| path.to_path_lossy().into()).collect();
        let manifests = tracked.iter().filter(|path| MANIFESTS.iter().any(|name| path.ends_with(name)));
        let projects: BTreeSet<&Path> = manifests.filter_map(|path| path.parent()).chain([Path::new("")]).collect();
        let mut folders: Vec<PathBuf> = projects.iter().flat_map(|project| packages_in(users_top, project)).collect();
        folders.retain(|folder| !tracked.range(folder.clone()..).next().is_some_and(|path| path.starts_with(folder)));

        let python_packages = tracked.iter().filter(|path| path.ends_with("__init__.py"));
        let version_files = python_packages
            .flat_map(|init| VERSION_FILES.map(|name| init.with_file_name(name)))
            .filter(|file| !tracked.contains(file) && users_top.join(file).is_file())
            .collect();

        let trees = TreePair { users_top: users_top.to_owned(), scratch_top: scratch_top.to_owned() };
        let import_hook = python::write_import_hook(&trees, &tracked)?;
        Ok(Self { trees, folders, version_files, import_hook })
    }

    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    /// Makes each stand-in that the scratch work tree lacks, if the commit has the project that it belongs to.
    pub fn lend(&self) -> Result<()> {
        for folder in &self.folders {
            if !self.has_room_for(folder) {
                continue;
            }
            let made = match folder.ends_with(NODE_MODULES) {
                true => self.trees.copy(folder, &|path| path.ends_with("node_modules/.cache")),
                false => python::make_stand_in(&self.trees, folder, self.import_hook.as_deref()),
            };
            made.context(|| format!("could not copy '{}' to the scratch work tree", folder.display()))?;
        }
        for file in self.version_files.iter().filter(|file| self.has_room_for(file)) {
            fs::copy(self.trees.users_top.join(file), self.trees.scratch_top.join(file))
                .context(|| format!("could not copy '{}' to the scratch work tree", file.display()))?;
        }
        Ok(())
    }

    /// Tells whether the scratch work tree lacks a path, but has the folder around it.
    fn has_room_for(&self, path: &Path) -> bool {
        let stand_in = self.trees.scratch_top.join(path);
        // A commit may have a link in the folder's place, and nothing may be written through that.
        let is_real_folder = |folder: &Path| folder.canonicalize().is_ok_and(|real| real == folder && real.is_dir());
        stand_in.parent().is_some_and(is_real_folder) && stand_in.symlink_metadata().is_err()
    }

    /// Makes a command use the stand-ins wherever its environment names the user's own folders.
    pub fn redirect(&self, command: &mut Command) {
        for name in FOLDER_VARIABLES {
            let folders = listed_folders(command, name);
            if !folders.is_empty() {
                set_folders(
                    command,
                    name,
                    folders.into_iter().map(|folder| self.stand_in_for(&folder).unwrap_or(folder)),
                );
            }
        }
        if let Some(hook) = &self.import_hook {
            let others = listed_folders(command, "PYTHONPATH");
            set_folders(command, "PYTHONPATH", [hook.clone()].into_iter().chain(others));
        }
    }

    fn stand_in_for(&self, place: &Path) -> Option<PathBuf> {
        let real_place = place.canonicalize().ok().filter(|_| place.is_absolute())?;
        self.folders.iter().find_map(|folder| {
            let real_folder = self.trees.users_top.join(folder).canonicalize().ok()?;
            let inside = real_place.strip_prefix(real_folder).ok()?;
            Some(self.trees.scratch_top.join(folder).components().chain(inside.components()).collect())
        })
    }
}

/// Returns the folders of packages that lie directly in a project's folder.
fn packages_in(top: &Path, project: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(top.join(project)).into_iter().flatten().flatten();
    let holds_packages = |path: &Path| path.ends_with(NODE_MODULES) && path.is_dir() || python::is_environment(path);
    entries.filter(|entry| holds_packages(&entry.path())).map(|entry| project.join(entry.file_name())).collect()
}

/// Returns the folders that a variable such as `PATH` would list for the command.
fn listed_folders(command: &Command, name: &str) -> Vec<PathBuf> {
    let own_value = command.get_envs().find(|(key, _)| *key == name).and_then(|(_, value)| value.map(OsString::from));
    let value = own_value.or_else(|| std::env::var_os(name)).filter(|value| !value.is_empty());
    value.map(|value| std::env::split_paths(&value).collect()).unwrap_or_default()
}

/// Sets a variable such as `PATH`, unless a folder's name has a character that such a list cannot hold.
fn set_folders(command: &mut Command, name: &str, folders: impl Iterator<Item = PathBuf>) {
    if let Ok(value) = std::env::join_paths(folders) {
        command.env(name, value);
    }
}
