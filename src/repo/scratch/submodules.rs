//! Checks out submodules. Each gets a scratch repository that borrows from the user's clone of it, and fetches only what
//! that lacks. One that the user has not cloned stays empty, unless they ask for it.

use std::path::PathBuf;

use gix::bstr::ByteSlice;

use super::missing::MissingContent;
use super::overlay::{FileOverlay, nul_separated};
use super::repository::{ScratchRepository, parse_id};
use crate::base::error::{Error, Result};
use crate::base::platform::remove_folder;
use crate::data::Id;
use crate::repo::git::finish;

/// An entry of `.gitmodules`.
struct DeclaredSubmodule {
    name: String,
    path: PathBuf,
}

/// An entry of a tree that says which commit of a submodule belongs at a path.
struct Gitlink {
    path: PathBuf,
    commit: Id,
}

/// Why a submodule's commit could not be fetched.
enum SubmoduleFetchError {
    /// Nothing could be fetched from the submodule's remote.
    NoRemote(Error),
    /// The remote answered, but did not give the commit.
    NoCommit(Error),
}

impl ScratchRepository {
    /// Removes the submodules that the tree does not have. Git would leave their files behind, or be unable to put others
    /// in their place.
    pub(super) fn remove_departed_submodules(&mut self, tree: Id) -> Result<()> {
        let staying = self.gitlinks(tree, self.submodules.keys().collect())?;
        for (_, departed) in self.submodules.extract_if(.., |path, _| staying.iter().all(|link| link.path != *path)) {
            remove_folder(departed.top())?;
        }
        Ok(())
    }

    /// Checks out each submodule at the commit that the tree names, and returns whatever had to be left out.
    pub(super) fn check_out_submodules(&mut self, tree: Id) -> Result<Vec<MissingContent>> {
        let declared = self.declared_submodules();
        let mut missing = Vec::new();
        for link in self.gitlinks(tree, declared.iter().map(|submodule| &submodule.path).collect())? {
            if let Some(submodule) = declared.iter().find(|submodule| submodule.path == link.path) {
                missing.extend(self.check_out_submodule(&submodule.name, link)?);
            }
        }
        Ok(missing)
    }

    /// Checks out one submodule, or leaves its folder empty when its commit cannot be had.
    fn check_out_submodule(&mut self, name: &str, link: Gitlink) -> Result<Vec<MissingContent>> {
        let Gitlink { path, commit } = link;
        let mut submodule = match self.submodules.remove(&path) {
            Some(submodule) => submodule,
            None => Self::create(&self.top().join(&path), self.lender.submodule(name, &path))?,
        };
        submodule.fetches_submodules = self.fetches_submodules;
        let user_has_a_clone = submodule.is_cloned_by_user();
        if let Err(error) = self.fetch_unless_present(&submodule, name, commit) {
            remove_folder(submodule.top())?;
            std::fs::create_dir(self.top().join(&path))?;
            return Ok(vec![match error {
                SubmoduleFetchError::NoRemote(cause) if !user_has_a_clone => MissingContent::Submodule { path, cause },
                SubmoduleFetchError::NoRemote(cause) | SubmoduleFetchError::NoCommit(cause) => {
                    MissingContent::SubmoduleCommit { path, cause }
                }
            }]);
        }
        let missing = submodule.check_out(commit, &FileOverlay::default())?;
        self.submodules.insert(path, submodule);
        Ok(missing)
    }

    /// Returns the gitlink at each of these paths that is a submodule in the tree.
    fn gitlinks(&self, tree: Id, paths: Vec<&PathBuf>) -> Result<Vec<Gitlink>> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let mut list = self.git_command(["ls-tree", "-z", &tree.to_string(), "--"]);
        list.args(paths);
        let listing = finish(list, b"")?;
        let mut links = Vec::new();
        for entry in nul_separated(&listing) {
            if let Some(link) = entry.strip_prefix(b"160000 commit ")
                && let Some((commit, path)) = link.split_once_str("\t")
            {
                links.push(Gitlink { path: path.to_path_lossy().into_owned(), commit: parse_id(commit)? });
            }
        }
        Ok(links)
    }

    /// Returns the entries of the `.gitmodules` that is checked out, or none when it cannot be read.
    fn declared_submodules(&self) -> Vec<DeclaredSubmodule> {
        if !self.top().join(".gitmodules").is_file() {
            return Vec::new();
        }
        let listing = self.run_git(["config", "--file=.gitmodules", "--list", "-z"]).unwrap_or_default();
        nul_separated(&listing).filter_map(parse_declaration).collect()
    }

    /// Gets a commit into a submodule: first by fetching all branches, and then by asking for the commit itself.
    fn fetch_unless_present(&self, submodule: &Self, name: &str, commit: Id) -> Result<(), SubmoduleFetchError> {
        if submodule.has_object(commit) {
            return Ok(());
        }
        if !submodule.is_cloned_by_user() && !self.fetches_submodules {
            let cause = Error::new("you have not cloned it; do so, or allow fetching it with --fetch-submodules");
            return Err(SubmoduleFetchError::NoRemote(cause));
        }
        self.set_origin_of(submodule, name).map_err(SubmoduleFetchError::NoRemote)?;
        submodule.fetch_from_origin("+refs/heads/*:refs/remotes/origin/*").map_err(SubmoduleFetchError::NoRemote)?;
        if submodule.has_object(commit) {
            return Ok(());
        }
        submodule.fetch_from_origin(&commit.to_string()).map_err(SubmoduleFetchError::NoCommit)
    }

    fn is_cloned_by_user(&self) -> bool {
        self.lender.git_folders_with_objects().next().is_some()
    }

    fn has_object(&self, id: Id) -> bool {
        self.run_git(["cat-file", "-e", &id.to_string()]).is_ok()
    }

    fn set_origin_of(&self, submodule: &Self, name: &str) -> Result<()> {
        // Git checks the address and resolves a relative one.
        let mut init = self.git_command(["submodule", "--quiet", "init", "--"]);
        init.arg(submodule.top());
        finish(init, b"")?;
        let address = self.run_git(["config", &format!("submodule.{name}.url")])?;
        submodule.run_git(["config", "--", "remote.origin.url", &address.trim().to_str_lossy()])?;
        Ok(())
    }

    fn fetch_from_origin(&self, refspec: &str) -> Result<()> {
        let mut fetch = self.git_command(["fetch", "--quiet", "--no-recurse-submodules", "origin", refspec]);
        // The repository chose the address, so git's rules for a submodule's transport hold.
        fetch.env("GIT_PROTOCOL_FROM_USER", "0");
        finish(fetch, b"")?;
        Ok(())
    }
}

/// Reads a `submodule.<name>.path` entry of `git config --list -z`. Returns `None` for any other entry, and for a name or
/// a path that would lead out of its folder.
fn parse_declaration(entry: &[u8]) -> Option<DeclaredSubmodule> {
    let (key, path) = entry.to_str().ok()?.split_once('\n')?;
    let name = key.strip_prefix("submodule.")?.strip_suffix(".path")?;
    if !stays_inside(name) || !stays_inside(path) {
        return None;
    }
    Some(DeclaredSubmodule { name: name.to_owned(), path: PathBuf::from(path) })
}

fn stays_inside(path: &str) -> bool {
    !path.is_empty() && !path.starts_with('/') && !path.split('/').any(|part| part == "..")
}
