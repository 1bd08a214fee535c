//! Commits that touch a faulty line without changing it, and a listed commit that does change it.

use serde_json::json;

use crate::sandbox::{METER, Sandbox, column, skip_reason};

#[test]
fn a_notebook_that_was_only_run_again() {
    for indent in [" ", "  "] {
        let notebook = |sign: &str, run: u32| {
            let cell = |number: u32, source: &[&str]| {
                let outputs =
                    json!([{"name": "stdout", "output_type": "stream", "text": [format!("took 0.{run}{number} s\n")]}]);
                json!({"cell_type": "code", "execution_count": 10 * run + number, "id": format!("c{run}{number}"), "outputs": outputs, "source": source})
            };
            let total = format!("total = orders[\"cost\"] {sign}\n");
            let cells = [cell(1, &["orders = load()"]), cell(2, &[&total, "print(total)"]), cell(3, &["plot(total)"])];
            format!("{:#}", json!({"cells": cells, "nbformat": 4})).replace("  ", indent)
        };
        let repo = Sandbox::new();
        let versions = [("* 1", 1), ("+ orders.discount", 2), ("+ orders.discount", 3), ("- orders.discount", 4)];
        let [_, culprit, rerun, _] =
            versions.map(|(sign, run)| repo.commit("Change", &[("a.ipynb", &notebook(sign, run))]));
        for algorithm in ["auto", "classic"] {
            let record = repo.json(&["--algorithm", algorithm]);
            assert_eq!(record["verdict"], json!([culprit]), "{algorithm}");
            assert!(!column(&record["candidates"], "id").contains(&rerun), "{record:#}");
        }
    }
}

#[test]
fn a_file_that_was_deleted_and_put_back_by_hand() {
    for commits_between in [0, 20] {
        let repo = Sandbox::new();
        repo.commit("Add the meter", &[("src/a.c", METER)]);
        let culprit = repo.edit("Count from one", "src/a.c", "index < count", "index <= count");
        let lost = repo.read("src/a.c");
        repo.git(&["rm", "-q", "src/a.c"]);
        for _ in 0..=commits_between {
            repo.step(&["commit", "-qm", "Tidy up", "--allow-empty"]);
        }
        let restored =
            repo.commit("Put it back", &[("src/a.c", &lost.replace("whole / count", "whole / (count + 1)"))]);
        repo.edit("Mend", "src/a.c", "<=", "!=");
        let record = repo.json(&[]);
        assert_eq!((&record["verdict"], skip_reason(&record, &restored)), (&json!([culprit]), Some("restored")));
        repo.edit("Mend more", "src/a.c", "(count + 1)", "(count + 2)");
        assert_eq!(repo.verdict(&[]), [restored]);
    }
}

#[test]
fn a_listed_commit_answers_for_what_it_really_changed() {
    let tabs_to_spaces = |text: String| text.replace('\t', "    ");
    for (from, faulty, mended) in [
        ("\treturn sum;", "\tsum += values[count];\n\treturn sum;", "\tsum -= values[count];\n\treturn sum;"),
        ("index < count", "index <= count", "index != count"),
    ] {
        let repo = Sandbox::new();
        repo.commit("Add the meter", &[("a.c", METER)]);
        let sweep = repo.commit("Style", &[("a.c", &tabs_to_spaces(METER.replace(from, faulty)))]);
        repo.commit("List it", &[(".git-blame-ignore-revs", &sweep)]);
        repo.commit("Mend", &[("a.c", &tabs_to_spaces(METER.replace(from, mended)))]);
        for algorithm in ["auto", "classic"] {
            let record = repo.json(&["--algorithm", algorithm]);
            assert_eq!(record["verdict"], json!([sweep]), "{algorithm}: {faulty}");
            assert!(column(&record["candidates"][0]["evidence"], "kind").contains(&"ignore-revs".into()));
        }
    }
}

#[test]
fn a_change_of_encoding_or_byte_order_mark() {
    type Save = fn(&str) -> Vec<u8>;
    let plain: Save = |text| text.into();
    let marked: Save = |text| format!("\u{feff}{text}").into();
    let latin1: Save = |text| encoding_rs::WINDOWS_1252.encode(text).0.into();
    let shift_jis: Save = |text| encoding_rs::SHIFT_JIS.encode(text).0.into();
    let utf16: Save = |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (word, [first, second, last]) in [
        ("size", [plain, marked, marked]),
        ("size", [marked, plain, marked]),
        ("größe", [latin1, plain, plain]),
        ("größe", [plain, latin1, marked]),
        ("大きさを表示する、ソース", [shift_jis, plain, plain]),
        ("größe", [utf16, plain, plain]),
        ("größe", [plain, utf16, utf16]),
    ] {
        let repo = Sandbox::new();
        let commit = |save: Save, sum: &str, other: &str| {
            repo.write(
                "a.c",
                save(&format!("int x = show(\"{word}\", {sum});\nint y;\nint z = show(\"{word}\", {other});\n")),
            );
            repo.commit("Change", &[])
        };
        commit(first, "count", "0");
        let culprit = commit(first, "count + 1", "0");
        commit(first, "count + 1", "zero");
        commit(second, "count + 1", "zero");
        commit(last, "count - 1", "zero");
        for algorithm in ["auto", "classic"] {
            assert_eq!(repo.verdict(&["--algorithm", algorithm]), [culprit.as_str()], "{algorithm}: {word}");
        }
    }
}
