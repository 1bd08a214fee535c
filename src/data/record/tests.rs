//! Tests that records survive writing and reading, and that reading is neither stricter nor laxer than promised.

use serde_json::{Value, json};

use super::analysis::AnalysisRecord;

const EVERY_FIELD: &str = include_str!("every_field.json");

/// Reads the full record after setting one field of the object at the JSON pointer `parent`.
fn read_with(parent: &str, name: &str, value: Value) -> serde_json::Result<AnalysisRecord> {
    let mut record: Value = serde_json::from_str(EVERY_FIELD).unwrap();
    record.pointer_mut(parent).unwrap()[name] = value;
    serde_json::from_str(&record.to_string())
}

#[test]
fn a_full_record_survives_writing_and_reading() {
    let record: AnalysisRecord = serde_json::from_str(EVERY_FIELD).unwrap();
    let written = serde_json::to_string_pretty(&record).unwrap();
    assert_eq!(written, EVERY_FIELD.trim_end());
    assert_eq!(serde_json::from_str::<AnalysisRecord>(&written).unwrap(), record);
    assert_eq!(record.fix.date.unwrap().day, jiff::civil::date(2020, 1, 4));
}

#[test]
fn optional_fields_may_be_missing() {
    let id = "b".repeat(40);
    let bare = json!({
        "version": "0.1.0", "algorithm": "auto", "options": "", "status": "found", "verdict": [id],
        "fix": {"subject": "", "author": "", "selected_by": "argument", "issues": []},
        "candidates": [{
            "id": id, "subject": "", "author": "", "confidence": "low", "source": "blame", "lines": [],
            "evidence": [{"text": ""}], "releases": {"fixed": [], "unsure": [{"name": "v1", "reason": ""}]},
        }],
    });
    let record: AnalysisRecord = serde_json::from_str(&bare.to_string()).unwrap();
    assert_eq!(record.answers().count(), 1);
}

#[test]
fn a_field_that_no_table_uses_may_hold_anything() {
    for (parent, names) in [
        ("", "symptom skipped bisect proof model releases trails horizon work backport unknown"),
        ("/fix", "author_email unknown"),
        ("/candidates/0", "author_email classic_szz_hit boundary filters arrival signals unknown"),
        ("/candidates/0/evidence/0", "kind"),
        ("/candidates/0/releases", "origin copies"),
        ("/candidates/0/releases/unsure/0", "kind"),
    ] {
        for name in names.split(' ') {
            for value in [json!(null), json!(-1.5), json!("new"), json!([[1]]), json!({"new": true})] {
                assert!(read_with(parent, name, value).is_ok(), "{parent}/{name}");
            }
        }
    }
}

#[test]
fn a_field_that_a_table_uses_must_be_well_formed() {
    for (parent, name, value, message) in [
        ("", "fix", json!(3), "invalid type: integer `3`, expected struct SavedFix"),
        ("", "fix", json!({}), "missing field `subject`"),
        ("", "status", json!("new"), "unknown variant `new`, expected one of `found`, `none`, `error`"),
        ("/fix", "id", json!("abc"), "bad commit id 'abc'"),
        ("/fix", "date", json!("today"), "bad date 'today'"),
        ("/candidates/0", "confidence", json!("total"), "bad confidence 'total'"),
        ("/candidates/0", "later_edits", json!(null), "invalid type: null, expected a sequence"),
    ] {
        let error = read_with(parent, name, value).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
