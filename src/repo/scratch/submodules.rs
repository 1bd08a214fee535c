//! Submodules, each in a scratch repository that borrows from the user's clone of it and fetches only what that lacks.

use std::path::PathBuf;

use gix::bstr::ByteSlice;

use super::{Absence, Lender, Overlay, Scratch, fields, id_in, remove_folder};
use crate::base::error::Result;
use crate::data::Id;
use crate::repo::git::finish;

impl Scratch {
    /// The commit of each of these paths that is a submodule in the tree.
    fn links<'a>(&self, tree: Id, paths: impl Iterator<Item = &'a PathBuf>) -> Result<Vec<(PathBuf, Id)>> {
        let paths: Vec<&PathBuf> = paths.collect();
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let mut list = self.git(["ls-tree", "-z", &tree.to_string(), "--"]);
        list.args(paths);
        let listing = finish(list, b"")?;
        let links = fields(&listing).filter_map(|entry| entry.strip_prefix(b"160000 commit ")?.split_once_str("\t"));
        links.map(|(id, path)| Ok((path.to_path_lossy().into_owned(), id_in(id)?))).collect()
    }

    /// Git would leave their files behind, or be unable to put others in their place.
    pub(super) fn drop_departed_submodules(&mut self, tree: Id) -> Result<()> {
        let staying = self.links(tree, self.submodules.keys())?;
        let mut departed = self.submodules.extract_if(.., |path, _| staying.iter().all(|link| link.0 != *path));
        departed.try_for_each(|(_, submodule)| remove_folder(submodule.top()))
    }

    /// The path and name of each entry of `.gitmodules`.
    fn declared(&self) -> Vec<(PathBuf, String)> {
        if !self.top().join(".gitmodules").is_file() {
            return Vec::new();
        }
        let listing = self.run(["config", "--file=.gitmodules", "--list", "-z"]).unwrap_or_default();
        let entry = |entry: &[u8]| {
            let (key, path) = entry.to_str().ok()?.split_once('\n')?;
            let name = key.strip_prefix("submodule.")?.strip_suffix(".path")?;
            let stays_inside =
                |text: &str| !text.is_empty() && !text.starts_with('/') && !text.split('/').any(|part| part == "..");
            (stays_inside(name) && stays_inside(path)).then(|| (PathBuf::from(path), name.to_owned()))
        };
        fields(&listing).filter_map(entry).collect()
    }

    pub(super) fn check_out_submodules(&mut self, tree: Id) -> Result<Vec<Absence>> {
        let (declared, mut absences) = (self.declared(), Vec::new());
        for (path, commit) in self.links(tree, declared.iter().map(|(path, _)| path))? {
            let Some((_, name)) = declared.iter().find(|(known, _)| *known == path) else { continue };
            let mut submodule = match self.submodules.remove(&path) {
                Some(known) => known,
                None => Self::create(&self.top().join(&path), self.lender.of_submodule(name, &path))?,
            };
            let mut is_reachable = submodule.lender.git_folders.iter().any(|folder| folder.join("objects").is_dir());
            let fetched =
                if submodule.has(commit) { Ok(()) } else { self.fetch(&submodule, name, commit, &mut is_reachable) };
            if let Err(cause) = fetched {
                remove_folder(submodule.top())?;
                std::fs::create_dir(self.top().join(&path))?;
                absences.push(Absence::Submodule { path, is_total: !is_reachable, cause });
                continue;
            }
            absences.extend(submodule.check_out(commit, &Overlay::default())?);
            self.submodules.insert(path, submodule);
        }
        Ok(absences)
    }

    fn has(&self, commit: Id) -> bool {
        self.run(["cat-file", "-e", &commit.to_string()]).is_ok()
    }

    fn fetch(&self, submodule: &Self, name: &str, commit: Id, is_reachable: &mut bool) -> Result<()> {
        // Git checks the address and resolves a relative one.
        self.run(
            ["submodule", "--quiet", "init", "--"].map(AsRef::as_ref).into_iter().chain([submodule.top().as_os_str()]),
        )?;
        let address = self.run(["config", &format!("submodule.{name}.url")])?;
        submodule.run(["config", "--", "remote.origin.url", &address.trim().to_str_lossy()])?;
        let fetch = |wanted: &str| {
            let mut fetch = submodule.git(["fetch", "--quiet", "--no-recurse-submodules", "origin", wanted]);
            // The repository chose the address, so git's rules for a submodule's transport hold.
            fetch.env("GIT_PROTOCOL_FROM_USER", "0");
            finish(fetch, b"").map(drop)
        };
        fetch("+refs/heads/*:refs/remotes/origin/*")?;
        *is_reachable = true;
        if submodule.has(commit) { Ok(()) } else { fetch(&commit.to_string()) }
    }
}

impl Lender {
    fn of_submodule(&self, name: &str, path: &std::path::Path) -> Self {
        let work_tree = self.work_tree.as_ref().map(|top| top.join(path));
        let absorbed = self.git_folders.iter().map(|folder| folder.join("modules").join(name));
        let is_general = |(key, _): &&(String, String)| !key.starts_with("remote.") && !key.starts_with("submodule.");
        Self {
            git_folders: absorbed.chain(work_tree.iter().map(|top| top.join(".git"))).collect(),
            settings: self.settings.iter().filter(is_general).cloned().collect(),
            work_tree,
            hash: self.hash,
        }
    }
}
