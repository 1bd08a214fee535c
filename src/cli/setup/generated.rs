//! The list of files that `git szz setup` installs.

use std::path::Path;

use super::completions::{bash, fish, zsh};
use super::manual;
use crate::base::error::{Context, Result};
use crate::cli::args;

/// A man page or a completion script, generated from the command's definition.
pub struct GeneratedFile {
    /// The file belongs at this path below a `share` folder.
    pub path_in_share: &'static str,
    pub text: String,
}

impl GeneratedFile {
    pub fn is_man_page(&self) -> bool {
        Path::new(self.path_in_share).starts_with("man")
    }

    /// Writes the file at this path, creating its folder if need be.
    pub fn write_to(&self, path: &Path) -> Result<()> {
        let folder = path.parent().expect("each file has a folder");
        std::fs::create_dir_all(folder)
            .and_then(|()| std::fs::write(path, &self.text))
            .context(|| format!("could not write '{}'", path.display()))
    }
}

pub fn generate_files() -> [GeneratedFile; 6] {
    let mut command = args::command();
    command.build();
    [
        ("man/man1/git-szz.1", manual::page(&command)),
        ("bash-completion/completions/git-szz", bash::script(&command)),
        ("zsh/site-functions/_git-szz", zsh::script(&command)),
        // Git ships its own completion for zsh, which wraps the one for bash and looks for this spelling.
        ("zsh/site-functions/_git_szz", bash::script_for_zsh_wrapper(&command)),
        ("fish/vendor_completions.d/git-szz.fish", fish::script(&command)),
        ("fish/vendor_conf.d/git-szz-hook.fish", fish::startup_hook()),
    ]
    .map(|(path_in_share, text)| GeneratedFile { path_in_share, text })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `UPDATE_GENERATED=1 cargo test generated` rewrites the copies in `man/` and `completions/`.
    #[test]
    fn the_generated_files_are_current() {
        for file in generate_files() {
            let name = file.path_in_share.rsplit('/').next().unwrap();
            let folder = if file.is_man_page() { "man" } else { "completions" };
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(name);
            if std::env::var_os("UPDATE_GENERATED").is_some() {
                file.write_to(&path).unwrap();
            }
            let stale = std::fs::read_to_string(&path).ok() != Some(file.text);
            assert!(!stale, "{folder}/{name} is stale; run UPDATE_GENERATED=1 cargo test generated");
        }
    }
}
