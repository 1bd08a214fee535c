//! The two hashes by which a search recognises its own runs after an interruption.
//!
//! The hashed text is a stored format. If one byte of it changes, the journals of earlier releases are no longer found.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::test_plan::TestPlan;
use crate::base::error::Result;
use crate::base::limits;
use crate::data::{self, Id};
use crate::repo::{FileOverlay, Repo};
use crate::text::syntax::Language;

/// A folder's name has this many digits of its hash, which is ample for one user's searches.
const FOLDER_NAME_DIGITS: usize = 12;

/// Returns the name of a search's folder, which is the same for the same repository, commits and command.
pub fn folder_name(repo: &Repo, fix: Option<Id>, buggy_commit: Id, command: &str) -> Result<String> {
    let text = search_text(&repo.git_folders()?, fix, buggy_commit, command);
    Ok(repo.hash_of(text.as_bytes())?.to_hex_with_len(FOLDER_NAME_DIGITS).to_string())
}

/// Returns a hash of all else that a run depends on: the carried files, the command's scripts and the time limit.
pub fn setup_hash(repo: &Repo, plan: &TestPlan, carried_files: &FileOverlay) -> Result<Id> {
    let mut text = carried_files.index_info();
    text.extend(contents_of_scripts(&plan.command));
    text.extend(timeout_text(plan.options.timeout).into_bytes());
    repo.hash_of(&text)
}

fn search_text(git_folders: &[PathBuf], fix: Option<Id>, buggy_commit: Id, command: &str) -> String {
    let folders: Vec<String> = git_folders.iter().map(|folder| quoted_path(folder)).collect();
    let fix = match fix {
        None => "None".to_owned(),
        Some(id) if id.kind() == gix::hash::Kind::Sha1 => format!("Some(Sha1({id}))"),
        Some(id) => format!("Some(Sha256({id}))"),
    };
    format!("[{}] {fix} {buggy_commit} {command}", folders.join(", "))
}

/// Returns a path in double quotes, with backslash escapes for what could not stand between them.
fn quoted_path(path: &Path) -> String {
    let mut text = String::from('"');
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\'' => text.push(character),
                _ => text.extend(character.escape_debug()),
            }
        }
        for byte in chunk.invalid() {
            text += &format!("\\x{byte:02X}");
        }
    }
    text + "\""
}

/// Returns `None`, or text such as `Some(1.5s)` in the largest unit of which there is a whole one.
fn timeout_text(timeout: Option<Duration>) -> String {
    let Some(timeout) = timeout else { return "None".to_owned() };
    let nanoseconds = timeout.as_nanos();
    for (unit, decimals) in [("s", 9), ("ms", 6), ("µs", 3)] {
        let nanoseconds_per_unit = 10u128.pow(decimals);
        if nanoseconds >= nanoseconds_per_unit {
            let whole = nanoseconds / nanoseconds_per_unit;
            let fraction = nanoseconds % nanoseconds_per_unit;
            let number = format!("{whole}.{fraction:0width$}", width = decimals as usize);
            return format!("Some({}{unit})", number.trim_end_matches('0').trim_end_matches('.'));
        }
    }
    format!("Some({nanoseconds}ns)")
}

/// Returns the contents of the scripts outside the work tree that the command names, so that runs made before one was
/// edited are not used again.
fn contents_of_scripts(command: &str) -> Vec<u8> {
    let ends_a_word = |character: char| character.is_whitespace() || "'\";&|()=".contains(character);
    command.split(ends_a_word).filter_map(read_script).flatten().collect()
}

/// Returns the contents of the script that a word names by its absolute path, or `None` when it names no script.
fn read_script(word: &str) -> Option<Vec<u8>> {
    let path = with_home_expanded(word);
    let is_small_file = path.metadata().is_ok_and(|file| file.is_file() && file.len() < limits::FILE_BYTES as u64);
    if !path.is_absolute() || !is_small_file {
        return None;
    }
    let contents = std::fs::read(&path).ok()?;
    // Any other file may be one that the command itself writes to.
    let is_script = contents.starts_with(b"#!") || Language::of(&data::Path::new(word)).has_grammar();
    is_script.then_some(contents)
}

fn with_home_expanded(word: &str) -> PathBuf {
    if let Some(below_home) = word.strip_prefix("~/").or(word.strip_prefix("$HOME/"))
        && let Some(home) = std::env::home_dir()
    {
        return home.join(below_home);
    }
    PathBuf::from(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id(hex: &str) -> Id {
        Id::from_hex(hex.as_bytes()).unwrap()
    }

    #[test]
    fn the_text_that_names_a_folder_keeps_its_stored_form() {
        let folders = [PathBuf::from("/src/app/.git/worktrees/next"), PathBuf::from("/src/app/.git")];
        let fix = "a".repeat(40);
        let buggy = "b".repeat(40);
        assert_eq!(
            search_text(&folders, Some(id(&fix)), id(&buggy), "make \"check\""),
            format!(r#"["/src/app/.git/worktrees/next", "/src/app/.git"] Some(Sha1({fix})) {buggy} make "check""#)
        );
        assert_eq!(search_text(&folders[1..], None, id(&buggy), "t"), format!(r#"["/src/app/.git"] None {buggy} t"#));
        let long = "c".repeat(64);
        assert_eq!(search_text(&[], Some(id(&long)), id(&long), "t"), format!("[] Some(Sha256({long})) {long} t"));
        assert_eq!(quoted_path(Path::new("/Zoë's \"a\\b\"\te\u{301}")), r#""/Zoë's \"a\\b\"\te\u{301}""#);
    }

    #[test]
    fn the_text_of_a_time_limit_keeps_its_stored_form() {
        assert_eq!(timeout_text(None), "None");
        for (nanoseconds, text) in [
            (600_000_000_000, "Some(600s)"),
            (1_050_000_000, "Some(1.05s)"),
            (500_000_000, "Some(500ms)"),
            (1_500, "Some(1.5µs)"),
            (20, "Some(20ns)"),
        ] {
            assert_eq!(timeout_text(Some(Duration::from_nanos(nanoseconds))), text);
        }
    }
}
