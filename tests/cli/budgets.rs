//! What a limit drops: the least important thing.

use crate::sandbox::{METER, Sandbox, strings};

/// A fix of one source line among other files, which `others` writes before the fix (0) and in it (1).
fn assert_the_source_line_is_traced(others: impl Fn(usize) -> Vec<(String, String)>) -> Vec<String> {
    let repo = Sandbox::new();
    let write = |version: usize| others(version).iter().for_each(|(path, text)| repo.write(path, text));
    write(0);
    repo.commit("Add the meter", &[("src/meter.c", METER)]);
    let culprit = repo.edit("Count from one", "src/meter.c", "index < count", "index <= count");
    write(1);
    repo.edit("Stop before the end", "src/meter.c", "index <= count", "index != count");
    let record = repo.json(&[]);
    assert_eq!(strings(&record["verdict"]), [culprit]);
    strings(&record["warnings"])
}

#[test]
fn many_data_files_leave_room_for_the_source_file() {
    let files = |version| (0..1100).map(|n| (format!("assets/{n}.tbl"), format!("n{n} = {version}\n"))).collect();
    let warnings = assert_the_source_line_is_traced(files);
    assert_eq!(warnings, ["1100 files were taken for data and not traced, as the fix also changes code"]);
}

#[test]
fn a_long_fixture_leaves_room_for_the_source_line() {
    let rows = |version| (0..6000).map(|n| format!("int n{n} = {version};\n")).collect();
    let warnings = assert_the_source_line_is_traced(|version| vec![("fixtures/big.c".into(), rows(version))]);
    assert!(warnings[0].starts_with("fixtures/big.c was taken for data"), "{warnings:?}");
}

#[test]
fn generated_files_and_changed_comments_leave_room_too() {
    let text = |n: usize, version: usize| match n % 2 {
        0 => format!("// @generated\nint n{n} = {version};\n"),
        _ => format!("// Copyright 202{version}\nint n{n};\n"),
    };
    assert_the_source_line_is_traced(|version| (0..1100).map(|n| (format!("api/{n}.c"), text(n, version))).collect());
}
