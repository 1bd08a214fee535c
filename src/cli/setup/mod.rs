//! `git szz setup`: the man page and completions, generated from the command's definition.

mod completions;
mod manual;

use std::path::{Path, PathBuf};

use super::args;
use super::args::Setup;
use super::console::Console;
use crate::base::error::{Context, Error, Result};

/// Each file's place below `share/`, and its text.
fn files() -> [(&'static str, String); 6] {
    let mut command = args::command();
    command.build();
    [
        ("man/man1/git-szz.1", manual::page(&command)),
        ("bash-completion/completions/git-szz", completions::bash(&command)),
        ("zsh/site-functions/_git-szz", completions::zsh(&command)),
        ("zsh/site-functions/_git_szz", completions::zsh_for_gits_wrapper(&command)),
        ("fish/vendor_completions.d/git-szz.fish", completions::fish(&command)),
        ("fish/vendor_conf.d/git-szz-hook.fish", completions::fish_hook()),
    ]
}

pub fn run(setup: &Setup, console: &mut Console) -> Result<()> {
    let user_share = std::env::var_os("XDG_DATA_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let user_share = user_share.or_else(|| Some(std::env::home_dir()?.join(".local/share")));
    let (share, man_share) = match &setup.prefix {
        Some(prefix) => (std::path::absolute(prefix.join("share"))?, None),
        None => (
            user_share
                .clone()
                .ok_or_else(|| Error::new("cannot tell where your home is").hint("name a folder with --prefix"))?,
            share_beside_program(),
        ),
    };
    for (place, text) in files() {
        // man looks beside each folder of PATH, and the shells look in the user's data folder.
        let beside_program = man_share.as_ref().filter(|_| place.starts_with("man/")).map(|share| share.join(place));
        let targets = || beside_program.clone().into_iter().chain([share.join(place)]);
        if setup.uninstall {
            for path in targets().filter(|path| path.exists()) {
                std::fs::remove_file(&path).context(|| format!("could not remove '{}'", path.display()))?;
                console.write(&format!("removed {}\n", path.display()))?;
            }
        } else {
            let path = targets()
                .next()
                .filter(|first| install(first, &text).is_ok())
                .map_or_else(|| install(&share.join(place), &text).map(|()| share.join(place)), Ok)?;
            console.write(&format!("installed {}\n", path.display()))?;
        }
    }
    if !setup.uninstall {
        console.hints(&advice(&share, user_share.as_deref()));
    }
    Ok(())
}

fn install(path: &Path, text: &str) -> Result<()> {
    let folder = path.parent().expect("each file has a folder");
    std::fs::create_dir_all(folder)
        .and_then(|()| std::fs::write(path, text))
        .context(|| format!("could not write '{}'", path.display()))
}

fn share_beside_program() -> Option<PathBuf> {
    let program = std::env::current_exe().ok()?;
    let folder = program.parent().filter(|folder| folder.ends_with("bin"))?;
    Some(folder.parent()?.join("share"))
}

fn advice(share: &Path, user_share: Option<&Path>) -> Vec<String> {
    let shared = std::env::var_os("XDG_DATA_DIRS").unwrap_or_else(|| "/usr/local/share:/usr/share".into());
    let mut hints = Vec::new();
    if user_share != Some(share) && !std::env::split_paths(&shared).any(|folder| folder == share) {
        hints.push(format!("for completion in bash and fish, add {} to XDG_DATA_DIRS", share.display()));
    }
    if which::which("zsh").is_ok() && share != Path::new("/usr/local/share") {
        hints.push(format!(
            "for completion in zsh, add {} to fpath before compinit",
            share.join("zsh/site-functions").display()
        ));
    }
    if std::env::var("MANPATH").is_ok_and(|folders| !folders.split(':').any(str::is_empty)) {
        hints.push("MANPATH is set; end it with ':' so that 'git szz --help' finds the man page".into());
    }
    hints
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `UPDATE_GENERATED=1 cargo test generated` rewrites them.
    #[test]
    fn the_generated_files_are_current() {
        for (place, text) in files() {
            let name = place.rsplit('/').next().unwrap();
            let folder = if place.starts_with("man/") { "man" } else { "completions" };
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(name);
            if std::env::var_os("UPDATE_GENERATED").is_some() {
                install(&path, &text).unwrap();
            }
            let stale = std::fs::read_to_string(&path).ok() != Some(text);
            assert!(!stale, "{folder}/{name} is stale; run UPDATE_GENERATED=1 cargo test generated");
        }
    }
}
