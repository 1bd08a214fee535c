//! The rules of docs/architecture.md that can be checked by reading the source.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use regex::Regex;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

fn source_files(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(source_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            files.push((path, text));
        }
    }
    files
}

#[test]
fn each_type_name_is_defined_once() {
    let definition = Regex::new(r"(?m)^(?:pub(?:\(\w+\))? )?(?:struct|enum|trait|type) (\w+)").unwrap();
    let mut homes: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    // The library's public types wrap inner ones of the same names, and the types for Windows stand in for those for Unix.
    let repeats_names = |path: &Path| path.ends_with("library.rs") || path.ends_with("platform/windows.rs");
    for (path, text) in source_files(Path::new(SOURCE)).iter().filter(|(path, _)| !repeats_names(path)) {
        for found in definition.captures_iter(text) {
            homes.entry(found[1].to_owned()).or_default().push(path.clone());
        }
    }
    assert!(homes.contains_key("Session"));
    homes.retain(|_, paths| paths.len() > 1);
    assert!(homes.is_empty(), "{homes:#?}");
}

#[test]
fn a_folder_imports_only_from_those_above_it_in_lib_rs() {
    let library = std::fs::read_to_string(Path::new(SOURCE).join("lib.rs")).unwrap();
    let modules: Vec<&str> = library.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    assert!(modules.contains(&"engine"));
    for (position, module) in modules.iter().enumerate().filter(|(_, module)| Path::new(SOURCE).join(module).is_dir()) {
        for (path, text) in source_files(&Path::new(SOURCE).join(module)) {
            for later in &modules[position + 1..] {
                assert!(!text.contains(&format!("crate::{later}::")), "{} imports from {later}", path.display());
            }
        }
    }
}

#[test]
fn only_the_platform_folder_depends_on_the_operating_system() {
    let particular = Regex::new(concat!(
        r"\b(libc|windows_sys)::|\bos::(\{|(unix|fd|linux|macos|windows)\b)",
        r"|\bcfg(_attr|!)?\(.*\b(unix|windows|target_os|target_family)\b",
    ))
    .unwrap();
    let files = source_files(Path::new(SOURCE));
    let (inside, outside): (Vec<_>, Vec<_>) = files
        .iter()
        .filter(|(_, text)| particular.is_match(text))
        .map(|(path, _)| path)
        .partition(|path| path.starts_with(Path::new(SOURCE).join("base/platform")));
    assert!(!inside.is_empty());
    assert!(outside.is_empty(), "{outside:#?}");
}
