//! Paths as users and settings give them, and the files at the top of a project.

use std::ffi::OsStr;
use std::path::{Component, PathBuf};

use gix::bstr::ByteSlice;

use super::repository::Repo;
use crate::base::error::{Context, Error, Result};
use crate::base::platform::real_path;
use crate::data::{Path, Pathspec};

impl Repo {
    /// Reads a file at the top of the project, from the work tree or else from HEAD's tree. Returns `None` when
    /// neither has it.
    pub fn project_file(&self, path: &str) -> Result<Option<Vec<u8>>> {
        if let Some(top) = &self.work_tree {
            let file = top.join(path);
            // A committed link could point at any file of the user's.
            if file.is_file() && lies_inside(&file, top) {
                return std::fs::read(&file).context(|| format!("could not read '{path}'")).map(Some);
            }
        }
        let Some(head) = self.project_commit.get_or_init(|| self.head()).clone()? else { return Ok(None) };
        let Some(file) = self.file_at(head, &Path::new(path))? else { return Ok(None) };
        Ok(Some(self.text(file.blob)?.bytes().to_vec()))
    }

    /// Resolves a path from a setting, which git takes from the top of the work tree unless it starts with `~/`.
    pub fn path_from_top(&self, path: &str) -> PathBuf {
        if let Some(below_home) = path.strip_prefix("~/")
            && let Some(home) = std::env::home_dir()
        {
            return home.join(below_home);
        }
        self.work_tree.as_deref().unwrap_or(self.git.folder()).join(path)
    }

    /// Returns the folder in which git looks for hooks, which `core.hooksPath` may name.
    pub fn hooks_folder(&self) -> Result<PathBuf> {
        let answer = self.git.run(["rev-parse", "--git-path", "hooks"])?;
        let folder = answer.strip_suffix(b"\n").unwrap_or(&answer).to_path().context(|| "cannot find the hooks")?;
        Ok(self.git.folder().join(folder))
    }

    /// Resolves a path that the user typed in the current folder. Returns `None` when it leads out of the repository.
    pub fn path_from_here(&self, typed: &std::path::Path) -> Option<Path> {
        let from_top = if typed.is_absolute() {
            let real_typed = real_path(typed).unwrap_or_else(|_| typed.to_owned());
            let top = real_path(self.work_tree.as_ref()?).ok()?;
            real_typed.strip_prefix(top).ok()?.to_owned()
        } else {
            self.prefix.join(typed)
        };
        let mut names = Vec::new();
        for component in from_top.components() {
            match component {
                Component::Normal(name) => names.push(name.as_encoded_bytes()),
                Component::ParentDir => {
                    names.pop()?;
                }
                _ => {}
            }
        }
        Some(Path::new(names.join(&b'/')))
    }

    /// Compiles git's path patterns, which are relative to the current folder as everywhere in git.
    pub fn pathspec(&self, patterns: &[impl AsRef<OsStr>]) -> Result<Pathspec> {
        if patterns.is_empty() {
            return Ok(Pathspec::default());
        }
        let defaults = gix::pathspec::Defaults::from_environment(&mut |name| std::env::var_os(name))
            .context(|| "invalid pathspec settings")?;
        let mut parsed = Vec::new();
        for pattern in patterns {
            parsed.push(parse_pattern(pattern.as_ref(), defaults)?);
        }
        let top = real_path(self.path_from_top(""))?;
        let search =
            gix::pathspec::Search::from_specs(parsed, Some(&self.prefix), &top).context(|| "invalid pathspec")?;
        Ok(Pathspec::new(search))
    }
}

/// Tells whether the file is still inside the folder once all links are followed.
fn lies_inside(file: &std::path::Path, folder: &std::path::Path) -> bool {
    let Ok(real_folder) = folder.canonicalize() else { return false };
    file.canonicalize().is_ok_and(|real_file| real_file.starts_with(real_folder))
}

fn parse_pattern(text: &OsStr, defaults: gix::pathspec::Defaults) -> Result<gix::pathspec::Pattern> {
    let shown = text.display();
    let pattern =
        gix::pathspec::parse(text.as_encoded_bytes(), defaults).context(|| format!("invalid pathspec '{shown}'"))?;
    if !pattern.attributes.is_empty() {
        return Err(Error::new(format!("{shown}: pathspec magic not supported by this command: 'attr'")));
    }
    Ok(pattern)
}
