//! Lists of fixes and the dates in them, as people save and type them.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// The id, the report date and any fault of each entry.
fn entries(repo: &Sandbox, list: impl AsRef<[u8]>) -> Vec<[Value; 3]> {
    let run = repo.szz_with(&["--stdin", "--list", "--format=json"], list);
    assert!(run.status <= 1, "{run:?}");
    let fault = |record: &Value| if record["status"] == "error" { record["reason"].clone() } else { Value::Null };
    let entry = |record: &Value| [record["fix"]["id"].clone(), record["fix"]["reported"].clone(), fault(record)];
    run.records().iter().map(entry).collect()
}

fn ids(repo: &Sandbox, list: &str) -> Vec<String> {
    let id = |[id, _, fault]: [Value; 3]| id.as_str().unwrap_or_else(|| panic!("{fault} in {list}")).to_owned();
    entries(repo, list).into_iter().map(id).collect()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn every_format_gives_the_same_entry() {
    let repo = Sandbox::new();
    let [_, _, fix] = repo.simple_bug();
    let own = |format: &str| repo.szz(&["--list", "--reported=@86400", format]).ok();
    for list in [
        r#"[{"fix_commit_hash": "FIX", "earliest_issue_date": "1970-01-02T00:00:00"}]"#,
        r#"{"fix_commit_hash": "FIX", "best_scenario_issue_date": "1970-01-02T01:00:00+01:00"}"#,
        r#"[[{"sha": "FIX", "reported": "@86400"}], []]"#,
        "\u{feff}My fixes;;\r\n;;\r\nFix Commit Hash;Reported;\r\n;;\r\nFIX;02.01.1970 00:00;\r\n",
        "sep=,\rcommit, reported\r \"FIX\", 1970-01-02 00:00:00\r",
        "```json\n[{\"fix\": \"FIX\", \"reported\": \"@86400\"}]\n```\n",
        "```csv\nfix,reported\n# checked, twice\nFIX,@86400\n```\n",
        "| fix | reported |\n|---|---|\n| FIX | @86400 |\n",
        "bug.id,revision.id.buggy,revision.id.fixed,reported\n1,0123abc,FIX,@86400\n",
        "title,fix,reported\n# Heading,FIX,@86400\n# a comment\n",
        &own("--format=json"),
        &own("--format=csv"),
    ] {
        let expected = [[json!(fix), json!("1970-01-02T00:00:00Z"), Value::Null]];
        assert_eq!(entries(&repo, list.replace("FIX", &fix)), expected, "{list}");
    }
}

#[test]
fn cells_come_back_as_they_were_written() {
    let repo = Sandbox::new();
    let [_, _, fix] = repo.simple_bug();
    let note_in = |bytes: &[u8]| {
        let written = repo.szz_with(&["--stdin", "--list", "--format=pyszz"], bytes).ok();
        serde_json::from_str::<Value>(&written).unwrap()[0]["note"].clone()
    };
    let table = |note: &str| format!("note,fix\n\"{}\",{fix}\n", note.replace('"', "\"\""));
    for note in ["See:\n```c\n// why\nf(\"x\");\n```\n# Cause\nunknown", "# Heading", "// note", "a, b\nc, d"] {
        assert_eq!(note_in(table(note).as_bytes()), note);
    }
    for note in ["café", "naïve", "Größe", "ação", "señor Ñ", "Zoë’s – “€5”", "Åsa Ødegård", "25 °C ± 1", "à", "ÉTÉ"]
    {
        let marked = format!("\u{feff}{}", table(note));
        let western = encoding_rs::WINDOWS_1252.encode(&marked[3..]).0.into_owned();
        for saved in
            [table(note).into_bytes(), utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), western]
        {
            assert_eq!(note_in(&saved), note);
        }
    }
    for saved in [&utf16(&table("x"), u16::to_le_bytes)[..], b"PK\x03\x04\0\0", b"\x1f\x8b\x08\0"] {
        repo.szz_with(&["--stdin"], saved).fails(128, "is not text");
    }
}

#[test]
fn an_unclosed_quote_refuses_the_table() {
    let repo = Sandbox::new();
    let [first, bug, fix] = repo.simple_bug();
    for table in [
        format!("fix,note\n{first},ok\n{fix},\"5 inch\n{bug},ok\n"),
        format!("fix,note\n\n{fix},\"5 inch\n{bug},\"7 inch\n{first},ok\n"),
        format!("fix,note\n\n{fix},\"5 inch\n{bug},7\"\n"),
        format!("Title\ncommit\tsubject\n{fix}\t\"Quoted subject\n{bug}\tRevert \"x\"\n"),
        format!("fix;note;reported\n\n{fix};\"last row;2020-01-02"),
        format!("fix,note,reported\n\n{fix},\"note,\"2020-01-02\"\n"),
    ] {
        repo.szz_with(&["--stdin"], table).fails(128, "<stdin>:3: a quote opens in this row and is not closed");
    }
    assert_eq!(ids(&repo, &format!("fix\tsubject\n{fix}\t\"Quoted\" word\n{bug}\t5\" disk\n")), [fix, bug]);
}

#[test]
fn what_git_log_prints_is_a_list_whatever_the_subjects_say() {
    let repo = Sandbox::new();
    repo.simple_bug();
    repo.git(&["checkout", "-qb", "fix", "HEAD^"]);
    repo.commit("Tidy | commit | sha", &[]);
    repo.step(&["merge", "-q", "main", "-m", "Tidy, fix\n\ncommit 1234567 upstream"]);
    for options in [
        "--oneline",
        "--graph --oneline",
        "--graph --oneline --color --decorate",
        "--graph --oneline --abbrev=5",
        "--graph",
        "--stat",
    ] {
        let log = repo.git(&["log", "--topo-order"].into_iter().chain(options.split(' ')).collect::<Vec<_>>());
        assert_eq!(ids(&repo, &log).join("\n"), repo.git(&["rev-list", "--topo-order", "HEAD"]), "{log}");
    }
    assert_eq!(ids(&repo, "HEAD Tidy, fix\n\n# note\n"), [repo.head()]);
}

#[test]
fn a_bad_entry_names_its_line_and_costs_only_itself() {
    let repo = Sandbox::new();
    repo.simple_bug();
    let faults = |list: &str| json!(entries(&repo, list).into_iter().map(|[_, _, fault]| fault).collect::<Vec<_>>());
    assert_eq!(
        faults("{\"fix\": \"HEAD\"}\n{\"fix\":\n{\"x\": 1}\n"),
        json!([null, "<stdin>:2: invalid JSON at column 7", "<stdin>:3: no fix_commit_hash"])
    );
    assert_eq!(faults("[\n[\"HEAD\", \"HEAD^\"]]"), json!(["<stdin>:2: expected an object"]));
    assert!(faults("fix\n1.23E+45\n").to_string().contains("spreadsheet"));
}

/// What each spelling is read as, or why not.
fn dates(spellings: &[&str]) -> Vec<String> {
    let repo = Sandbox::new();
    repo.commit("Start", &[]);
    let list = json!(spellings.iter().map(|date| json!({"fix": "HEAD", "reported": date})).collect::<Vec<_>>());
    let outcome = |[_, date, fault]: [Value; 3]| date.as_str().or(fault.as_str()).unwrap().to_owned();
    entries(&repo, list.to_string()).into_iter().map(outcome).collect()
}

#[test]
fn spellings_of_one_day() {
    #[rustfmt::skip]
    let spellings = [
        "2021-09-14", "2021/9/14", "2021.09.14", "14.09.2021", "14-09-2021", "9/14/2021", "14/09/21", "September 14th, 2021",
        "14-Sep-21", "Sept. 14, 2021", "Tue, 14 Sep 2021", "Tuesday 14 September 2021", "2021 Sep 14", "20210914",
    ];
    assert_eq!(dates(&spellings), spellings.map(|_| "2021-09-14T23:59:59Z"));
}

#[test]
fn spellings_of_one_instant() {
    #[rustfmt::skip]
    let spellings = [
        "2021-03-14T15:04:00Z", "2021-03-14T15:04:00", "2021-03-14 15:04:00 UTC", "2021-03-14T16:04:00.000+0100",
        "2021-03-14 10:04 -05:00", "2021-03-14 20:34:00,5+05:30", "2021-03-14 16:04 GMT+1", "2021-03-14 16:04:00+01",
        "14/Mar/21 3:04 PM", "3/14/2021, 3:04:00\u{202f}PM", "March 14, 2021 at 3:04pm", "15:04 14.03.2021",
        "Sun Mar 14 16:04:00 2021 +0100", "Sun, 14 Mar 2021 15:04:00 GMT", "@1615734240", "1615734240000",
        "1615734240 +0100",
    ];
    assert_eq!(dates(&spellings), spellings.map(|_| "2021-03-14T15:04:00Z"));
}

#[test]
fn versions_and_ambiguous_days_are_refused() {
    #[rustfmt::skip]
    let spellings = [
        "v2.0", "2.0", "1.2.30", "2021", "202131", "44269", "March 2021", "01/02/2024", "2021-02-30", "2021-03-14 25:00",
        "2021-03-14 10:00 EST", "2021-03-14 10:00 12", "1969-12-01", "soon",
    ];
    for (spelling, outcome) in spellings.iter().zip(dates(&spellings)) {
        assert!(outcome.starts_with(&format!("<stdin>:1: bad date '{spelling}'")), "{outcome}");
    }
}

#[test]
fn one_clear_date_settles_a_column() {
    assert_eq!(dates(&["01/02/2024", "13/02/2024"])[0], "2024-02-01T23:59:59Z");
    assert_eq!(dates(&["01/02/2024", "02/13/2024"])[0], "2024-01-02T23:59:59Z");
    assert!(dates(&["01/02/2024", "02/13/2024", "13/02/2024"])[0].contains("either way round"));
}

#[test]
fn a_typed_date_may_count_back_from_now() {
    let repo = Sandbox::new();
    repo.commit("Start", &[]);
    for (typed, days) in
        [("3 weeks ago", 21), ("2.days.ago", 2), ("yesterday", 1), ("1 week, 1 day ago", 8), ("48hours", 2)]
    {
        let then: jiff::Timestamp =
            repo.json(&["--list", "--reported", typed])["fix"]["reported"].as_str().unwrap().parse().unwrap();
        assert_eq!((jiff::Timestamp::now().as_second() - then.as_second()) / 86_400, days, "{typed}");
    }
    repo.szz(&["--reported=3m"]).fails(128, "not a date");
}
