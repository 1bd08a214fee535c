//! Writes the generated files where man and the shells look for them, or removes them again.

use std::path::{Path, PathBuf};

use super::generated::{GeneratedFile, generate_files};
use super::hook;
use crate::base::error::{Context, Error, Result};
use crate::cli::args::SetupArgs;
use crate::commands::console::Console;

/// The shells look in these folders when `XDG_DATA_DIRS` is not set.
const DEFAULT_DATA_FOLDERS: &str = "/usr/local/share:/usr/share";
/// Zsh finds completions below this folder without being told.
const SHARE_KNOWN_TO_ZSH: &str = "/usr/local/share";

/// The `share` folders into which files are installed.
struct ShareFolders {
    /// This is the user's data folder, where the shells look, or the folder that `--prefix` leads to.
    main: PathBuf,
    /// Man looks beside each folder of `PATH`, so its page goes here if it can.
    beside_program: Option<PathBuf>,
}

/// Installs the files, or with `--uninstall` removes them, and prints the path of each.
pub fn run(args: &SetupArgs, console: &mut Console) -> Result<()> {
    if args.hook {
        return if args.uninstall { hook::uninstall(console) } else { hook::install(console) };
    }
    let folders = ShareFolders::choose(args.prefix.as_deref())?;
    for file in generate_files() {
        if args.uninstall {
            uninstall(&file, &folders, console)?;
        } else {
            let path = install(&file, &folders)?;
            console.write(&format!("installed {}\n", path.display()))?;
        }
    }
    if !args.uninstall {
        console.hints(&remaining_steps(&folders.main));
    }
    Ok(())
}

impl ShareFolders {
    fn choose(prefix: Option<&Path>) -> Result<Self> {
        if let Some(prefix) = prefix {
            return Ok(Self { main: std::path::absolute(prefix.join("share"))?, beside_program: None });
        }
        let Some(main) = users_share() else {
            return Err(Error::new("cannot tell where your home is").hint("name a folder with --prefix"));
        };
        Ok(Self { main, beside_program: share_beside_program() })
    }

    /// Returns the place that is tried before the main folder, or `None` for a file that has no such place.
    fn preferred_path(&self, file: &GeneratedFile) -> Option<PathBuf> {
        let share = self.beside_program.as_ref()?;
        file.is_man_page().then(|| share.join(file.path_in_share))
    }

    fn main_path(&self, file: &GeneratedFile) -> PathBuf {
        self.main.join(file.path_in_share)
    }
}

fn users_share() -> Option<PathBuf> {
    match std::env::var_os("XDG_DATA_HOME") {
        Some(folder) if !folder.is_empty() => Some(PathBuf::from(folder)),
        _ => Some(std::env::home_dir()?.join(".local/share")),
    }
}

/// Returns the `share` folder beside the `bin` that holds this program, or `None` when the program lies elsewhere.
fn share_beside_program() -> Option<PathBuf> {
    let program = std::env::current_exe().ok()?;
    let bin = program.parent().filter(|folder| folder.ends_with("bin"))?;
    Some(bin.parent()?.join("share"))
}

/// Writes a file in the first of its places that can be written to, and returns that path.
fn install(file: &GeneratedFile, folders: &ShareFolders) -> Result<PathBuf> {
    if let Some(path) = folders.preferred_path(file)
        && file.write_to(&path).is_ok()
    {
        return Ok(path);
    }
    let path = folders.main_path(file);
    file.write_to(&path)?;
    Ok(path)
}

fn uninstall(file: &GeneratedFile, folders: &ShareFolders, console: &mut Console) -> Result<()> {
    for path in folders.preferred_path(file).into_iter().chain([folders.main_path(file)]) {
        if path.exists() {
            std::fs::remove_file(&path).context(|| format!("could not remove '{}'", path.display()))?;
            console.write(&format!("removed {}\n", path.display()))?;
        }
    }
    Ok(())
}

/// Returns hints on what the user must still do before the shells and man find the files in this folder.
fn remaining_steps(share: &Path) -> Vec<String> {
    let mut hints = Vec::new();
    let data_folders = std::env::var_os("XDG_DATA_DIRS").unwrap_or_else(|| DEFAULT_DATA_FOLDERS.into());
    let is_searched =
        users_share().as_deref() == Some(share) || std::env::split_paths(&data_folders).any(|folder| folder == share);
    if !is_searched {
        hints.push(format!("for completion in bash and fish, add {} to XDG_DATA_DIRS", share.display()));
    }
    if which::which("zsh").is_ok() && share != Path::new(SHARE_KNOWN_TO_ZSH) {
        let functions = share.join("zsh/site-functions");
        hints.push(format!("for completion in zsh, add {} to fpath before compinit", functions.display()));
    }
    // An empty entry in MANPATH stands for man's usual folders.
    if std::env::var("MANPATH").is_ok_and(|folders| !folders.split(':').any(str::is_empty)) {
        hints.push("MANPATH is set; end it with ':' so that 'git szz --help' finds the man page".into());
    }
    hints
}
