//! What a limit drops: the least important thing.

use crate::sandbox::{METER, Sandbox, column, strings};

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

#[test]
fn a_lost_data_file_of_the_fix_leaves_its_code_to_be_traced() {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("src/meter.c", METER), ("rates.json", "[1]\n")]);
    let culprit = repo.edit("Count from one", "src/meter.c", "index < count", "index <= count");
    let blob = repo.git(&["rev-parse", "HEAD:rates.json"]);
    repo.write("rates.json", "[2]\n");
    repo.edit("Stop before the end", "src/meter.c", "index <= count", "index != count");
    std::fs::remove_file(loose(&repo, &blob)).unwrap();
    let record = repo.json(&["--algorithm=classic"]);
    assert_eq!(strings(&record["verdict"]), [culprit]);
    assert_eq!(strings(&record["warnings"]), ["rates.json was not traced: a version of it is missing or corrupt"]);
    repo.szz(&["--", "rates.json"]).fails(128, "is missing");
}

fn loose(repo: &Sandbox, id: &str) -> std::path::PathBuf {
    repo.dir.join(format!(".git/objects/{}/{}", &id[..2], &id[2..]))
}

#[test]
fn no_lost_blob_of_another_file_fails_a_fix() {
    let repo = Sandbox::new();
    let others = |version: usize| {
        repo.write("src/meter.h", format!("int total(const int *values, int count);\nint limit{version};\n"));
        repo.write("tests/meter.c", format!("int expected = {version};\n"));
    };
    others(0);
    repo.commit("Add the meter", &[("src/meter.c", METER), ("docs/old.txt", "Old\n")]);
    others(1);
    let culprit = repo.edit(
        "Count from one",
        "src/meter.c",
        "\treturn sum;",
        "\tadjust_for_rounding(&sum, count);\n\treturn sum;",
    );
    repo.write("tests/meter.c", "int expected = 2;\n");
    repo.write("docs/new.txt", "New\n");
    repo.git(&["rm", "-q", "docs/old.txt"]);
    repo.edit("Round the total once", "src/meter.c", "&sum, count", "&sum, 1");
    let objects = repo.git(&["rev-list", "--objects", "HEAD"]);
    let blobs = objects.lines().filter_map(|line| line.split_once(' ')).filter(|(_, path)| path.contains('.'));
    for (blob, path) in blobs.filter(|(_, path)| *path != "src/meter.c") {
        let aside = repo.home().join("aside");
        std::fs::rename(loose(&repo, blob), &aside).unwrap();
        for method in ["--algorithm=auto", "--vulnerability", "--algorithm=classic"] {
            let record = repo.json(&[method]);
            assert!(column(&record["candidates"], "id").contains(&culprit), "{path} {method}");
            // The line could have been moved from the header.
            if path == "src/meter.h" {
                assert!(record["warnings"].to_string().contains("code moved from there is not followed"));
                assert_ne!(record["candidates"][0]["confidence"], "high");
            }
        }
        std::fs::rename(aside, loose(&repo, blob)).unwrap();
    }
}

#[test]
fn a_long_table_in_code_leaves_room_for_each_lone_line() {
    let repo = Sandbox::new();
    let table = |version: usize| (0..11_000).map(|n| format!("{n}{version},\n")).collect::<String>();
    repo.commit(
        "Add the meter",
        &[("src/a.c", &table(0)), ("src/meter.c", METER), ("src/z.c", &format!("{METER}{}", table(0)))],
    );
    let culprit = repo.edit("Count from one", "src/meter.c", "index < count", "index <= count");
    let other = repo.edit("Start from one", "src/z.c", "sum = 0", "sum = 1");
    repo.write("src/a.c", table(1));
    repo.write("src/z.c", format!("{METER}{}", table(1)));
    repo.edit("Stop before the end", "src/meter.c", "index <= count", "index != count");
    let record = repo.json(&["--algorithm=classic"]);
    let named = column(&record["candidates"], "id");
    assert!(named.contains(&culprit) && named.contains(&other), "{named:?}");
    assert!(strings(&record["warnings"])[0].starts_with("only 5000 of the fix's 22002 lines"));
}

#[test]
fn code_past_the_limit_leaves_the_answer_in_doubt() {
    let repo = Sandbox::new();
    let write = |version: usize| (0..1001).for_each(|n| repo.write(format!("{n}.c"), format!("int n = {version};\n")));
    for version in 0..2 {
        write(version);
        repo.commit("Count", &[]);
    }
    let best = &repo.json(&[])["candidates"][0];
    assert!(best["confidence"] != "high" && best["probability"].is_null(), "{best}");
}

#[test]
fn a_line_is_followed_through_a_rewrite_too_large_to_compare_whole() {
    let repo = Sandbox::new();
    let filler = |version: usize| (0..600).map(|n| format!("\ta = g(a, {n}, {version});\n")).collect::<String>();
    let function = |body: String| format!("int f(int a)\n{{\n{body}}}\n");
    repo.commit("Start", &[("a.c", &function(filler(0)))]);
    let culprit =
        repo.commit("Clamp", &[("a.c", &function(format!("\ta = clamp(a, lower <= upper, 0);\n{}", filler(0))))]);
    let rewrite =
        repo.commit("Rewrite", &[("a.c", &function(format!("{}\ta = clamp(a, lower <= upper, 1);\n", filler(1))))]);
    repo.edit("Mend", "a.c", "<=", "<");
    assert_eq!(column(&repo.json(&["--explain"])["trails"][0]["steps"], "id"), [rewrite, culprit]);
}
