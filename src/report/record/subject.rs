//! Records what was examined: the fix, or the symptom of a bug that has none.

use super::values::{mailmapped, record_date, rounded};
use crate::data::{HexId, LineSpan, RecordedFix, RecordedFixDoubt, RecordedSpan, RecordedSymptom, Signature, Subject};
use crate::render::DateFormat;
use crate::report::item::ReportItem;

pub fn record_fix(item: &ReportItem<'_>) -> RecordedFix {
    let subject = &item.analysis.subject;
    let grounds = subject.fix().and_then(|fix| fix.grounds.as_ref());
    let doubt = item.analysis.fix_doubt.as_ref();
    let author = mailmapped(item.repo, subject.author().unwrap_or(&Signature::default()));
    RecordedFix {
        id: subject.fix_id().map(HexId::new),
        input: subject.fix_id().is_none().then(|| item.name_as_given.to_owned()),
        subject: subject.subject_line(),
        author: author.name,
        author_email: author.email,
        date: author.time.map(record_date),
        selected_by: subject.selected_by().name().to_owned(),
        probability: grounds.map(|grounds| rounded(grounds.probability)),
        reason: grounds.map(|grounds| grounds.reason.clone()),
        doubt: doubt.map(|doubt| RecordedFixDoubt { kind: doubt.kind.name().to_owned(), reason: doubt.reason.clone() }),
        issues: subject.issues().to_vec(),
        reported: subject.reported().map(DateFormat::utc),
    }
}

/// Returns the record of the symptom, or `None` when the subject is a fix.
pub fn record_symptom(subject: &Subject) -> Option<RecordedSymptom> {
    let (kind, symptom) = match subject {
        Subject::Fix(_) => return None,
        Subject::Lines(symptom) => ("lines", symptom),
        Subject::Trace { symptom, .. } => ("trace", symptom),
        Subject::Test(symptom) => ("test", symptom),
    };
    Some(RecordedSymptom {
        kind: kind.to_owned(),
        commit: HexId::new(symptom.commit),
        lines: symptom.spans.iter().map(record_span).collect(),
        good: HexId::list(&symptom.good),
    })
}

fn record_span(span: &LineSpan) -> RecordedSpan {
    RecordedSpan { path: span.file.path.to_string(), start: span.lines.start + 1, end: span.lines.end }
}
