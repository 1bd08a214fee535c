//! Lets Python find the user's installed packages, but never the user's own copy of the project.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use gix::bstr::ByteSlice;
use serde_json::json;

use super::copy::TreePair;

/// Python runs this at its start when it lies in a folder of `PYTHONPATH`. Its own comment says what it does.
const IMPORT_HOOK: &str = include_str!("sitecustomize.py");
const SITE_PACKAGES: &str = "site-packages";

/// Tells whether a folder is a virtual environment.
pub fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file()
}

/// Writes the import hook into the scratch repository's git folder, and returns its folder. Returns `None` when none of
/// the tracked files is Python.
pub fn write_import_hook(trees: &TreePair, tracked: &BTreeSet<PathBuf>) -> io::Result<Option<PathBuf>> {
    let sources = tracked.iter().filter(|path| path.extension().is_some_and(|extension| extension == "py"));
    let source_folders: BTreeSet<_> =
        sources.flat_map(|path| path.ancestors().skip(1)).map(Path::to_string_lossy).collect();
    if source_folders.is_empty() {
        return Ok(None);
    }
    let folder = trees.scratch_top.join(".git/python");
    fs::create_dir_all(&folder)?;
    let places = json!({
        "users_top": trees.users_top.to_string_lossy(),
        "scratch_top": trees.scratch_top.to_string_lossy(),
        "source_folders": source_folders,
    });
    fs::write(folder.join("places.json"), places.to_string())?;
    fs::write(folder.join("sitecustomize.py"), IMPORT_HOOK)?;
    Ok(Some(folder))
}

/// Makes a virtual environment that has the programs of the user's and reads its packages. An installer takes those for
/// another environment's, so it leaves them alone and writes to the new one.
pub fn make_stand_in(trees: &TreePair, environment: &Path, import_hook: Option<&Path>) -> io::Result<()> {
    trees.copy(environment, &|path| path.parent().is_some_and(|folder| folder.ends_with(SITE_PACKAGES)))?;
    let original = trees.users_top.join(environment);
    let stand_in = trees.scratch_top.join(environment);
    for version in entries_of(&stand_in.join("lib")) {
        let packages = version.path().join(SITE_PACKAGES);
        if packages.symlink_metadata().is_ok_and(|found| found.is_dir()) && is_below(&packages, &stand_in) {
            let users_packages = original.join("lib").join(version.file_name()).join(SITE_PACKAGES);
            fs::write(packages.join("git-szz.pth"), startup_lines(&users_packages, import_hook))?;
        }
    }
    for program in entries_of(&stand_in.join("bin")) {
        if program.file_type()?.is_file() && is_below(&program.path(), &stand_in) {
            move_script(&program.path(), &original, &stand_in)?;
        }
    }
    Ok(())
}

fn entries_of(folder: &Path) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// Tells whether a path lies in a folder even after its links are followed.
fn is_below(path: &Path, folder: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| real.starts_with(folder))
}

/// Returns a `.pth` file that adds the user's packages. It also runs the hook, since a command may set `PYTHONPATH`.
fn startup_lines(users_packages: &Path, import_hook: Option<&Path>) -> String {
    // Python reads a JSON string as the same string.
    let literal = |path: &Path| json!(path.to_string_lossy());
    let mut lines = format!("import site; site.addsitedir({})\n", literal(users_packages));
    if let Some(folder) = import_hook {
        let hook = literal(&folder.join("sitecustomize.py"));
        lines += &format!("import io; exec(io.FileIO({hook}).read(), {{'__file__': {hook}, '__name__': 'git_szz'}})\n");
    }
    lines
}

/// Makes a copied script, such as `pip` or `activate`, name the stand-in wherever it names the original environment.
fn move_script(script: &Path, original: &Path, stand_in: &Path) -> io::Result<()> {
    let text = fs::read(script)?;
    if text.contains(&0) {
        return Ok(());
    }
    let new_place = stand_in.as_os_str().as_encoded_bytes();
    let mut moved = text.replace(original.as_os_str().as_encoded_bytes(), new_place);
    // The environment may have been made under another spelling of its path, and a `#!` line cannot hold a space.
    if let Some((first_line, rest)) = text.split_once_str("\n")
        && first_line.starts_with(b"#!")
        && first_line.contains_str("/bin/python")
        && !first_line.contains_str("/usr/bin/")
    {
        let python = [new_place, b"/bin/python"].concat();
        moved = match python.contains(&b' ') {
            true => [b"#!/bin/sh\n'''exec' \"", &python[..], b"\" \"$0\" \"$@\"\n' '''\n", rest].concat(),
            false => [b"#!", &python[..], b"\n", rest].concat(),
        };
    }
    if moved != text {
        fs::write(script, moved)?;
    }
    Ok(())
}
