//! Installs the hook that offers a `Fixes:` trailer in the commit message, or removes it again.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::base::error::{Context, Error, Result};
use crate::base::platform;
use crate::commands::console::Console;
use crate::repo::Repo;

const NAME: &str = "prepare-commit-msg";
const SCRIPT: &str = include_str!("../../../docs/prepare-commit-msg");

/// What stands in the hook's place.
enum ExistingHook {
    None,
    Ours,
    /// Anything that differs from our script is the user's, even if it began as a copy of ours.
    Foreign,
}

pub fn install(console: &mut Console) -> Result<()> {
    let path = hook_path()?;
    match existing_hook(&path) {
        ExistingHook::None => create(&path).context(|| format!("could not write '{}'", path.display()))?,
        ExistingHook::Ours => return console.write(&format!("already installed {}\n", path.display())),
        ExistingHook::Foreign => {
            return Err(Error::new(format!("'{}' is another hook, and was left as it is", path.display()))
                .hint("move it away and run this again, or have it call 'git szz --staged --trailer' itself"));
        }
    }
    console.write(&format!("installed {}\n", path.display()))
}

pub fn uninstall(console: &mut Console) -> Result<()> {
    let path = hook_path()?;
    match existing_hook(&path) {
        ExistingHook::None => Ok(()),
        ExistingHook::Ours => {
            std::fs::remove_file(&path).context(|| format!("could not remove '{}'", path.display()))?;
            console.write(&format!("removed {}\n", path.display()))
        }
        ExistingHook::Foreign => {
            Err(Error::new(format!("'{}' is another hook, and was left as it is", path.display())))
        }
    }
}

fn hook_path() -> Result<PathBuf> {
    Ok(Repo::discover()?.hooks_folder()?.join(NAME))
}

fn existing_hook(path: &Path) -> ExistingHook {
    if path.symlink_metadata().is_err() {
        ExistingHook::None
    } else if std::fs::read(path).is_ok_and(|script| script == SCRIPT.as_bytes()) {
        ExistingHook::Ours
    } else {
        ExistingHook::Foreign
    }
}

fn create(path: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(path.parent().expect("a hook is in a folder"))?;
    platform::create_executable(path)?.write_all(SCRIPT.as_bytes())
}
