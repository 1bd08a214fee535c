//! The JSON Lines that an earlier run wrote, read back.

use std::collections::BTreeSet;
use std::collections::hash_map::{Entry, HashMap};

use serde::Deserialize;

use crate::base::error::Result;
use crate::data::{Outcome, Saved};
use crate::input::Source;
use crate::text::message::pattern;

/// The newest schema that `Saved` reads.
const SCHEMA: u32 = 1;

/// The records of several files, one for each fix.
#[derive(Default)]
pub struct Results {
    pub records: Vec<Saved>,
    places: HashMap<(Option<String>, String), usize>,
    repeats: usize,
}

#[derive(Deserialize)]
struct Versioned {
    schema: u32,
}

impl Results {
    /// A bad record refuses the file, since totals without it would be wrong silently. Records may span lines, as
    /// `jq .` leaves them.
    pub fn add(&mut self, source: &Source) -> Result<()> {
        let mut stream = serde_json::Deserializer::from_str(&source.text).into_iter::<&serde_json::value::RawValue>();
        let wanted = "--results reads what 'git szz --format=json' wrote";
        while let Some(record) = stream.next() {
            let record = record.map(|record| record.get()).map_err(|cause| match cause.is_eof() {
                true => source
                    .error_at(cause.line(), "the last record is cut short")
                    .hint("finish the run that wrote it, with --resume"),
                false => source.error_at(cause.line(), "this is not JSON").hint(wanted),
            })?;
            let at_fault = |cause: String| {
                let start = stream.byte_offset() - record.len();
                source.error_at(source.text[..start].matches('\n').count() + 1, cause)
            };
            match serde_json::from_str::<Versioned>(record).ok().filter(|_| record.starts_with('{')) {
                Some(Versioned { schema: SCHEMA }) => {}
                Some(Versioned { schema }) => {
                    let cause = format!("this record has schema {schema}, and this git szz reads schema {SCHEMA}");
                    return Err(at_fault(cause).hint("upgrade git szz"));
                }
                None => return Err(at_fault("this is not a record of git szz".into()).hint(wanted)),
            }
            let saved = serde_json::from_str(record).map_err(|cause| {
                at_fault(pattern!(r" at line \d+ column \d+$").replace(&cause.to_string(), "").into_owned())
            })?;
            self.insert(saved);
        }
        Ok(())
    }

    /// Of two records for one fix the later stands, unless it is a failure.
    fn insert(&mut self, saved: Saved) {
        match self.places.entry((saved.repo.clone(), saved.fix.name())) {
            Entry::Occupied(place) => {
                self.repeats += 1;
                if saved.status != Outcome::Error {
                    self.records[*place.get()] = saved;
                }
            }
            Entry::Vacant(place) => {
                place.insert(self.records.len());
                self.records.push(saved);
            }
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        let options: BTreeSet<&str> = self.records.iter().map(|saved| saved.options.as_str()).collect();
        let warnings = [
            (self.records.is_empty(), "the results hold no fixes".to_owned()),
            (self.repeats > 0, format!("a fix counts once, and {} of the records repeat one", self.repeats)),
            (options.len() > 1, format!("the results mix {} runs with different options or versions", options.len())),
        ];
        warnings.into_iter().filter(|(applies, _)| *applies).map(|(_, warning)| warning).collect()
    }
}
