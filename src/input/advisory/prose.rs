//! Reads an advisory that was written for people, as plain text or Markdown.

use super::contents::Advisory;
use super::{prose_claims, prose_dates};

/// A warning lists at most this many ids, so that it stays one readable line.
const MAX_IDS_LISTED: usize = 5;

pub fn read(file_name: &str, text: &str) -> Advisory {
    let mut warnings = Vec::new();
    let id = own_id(file_name, text, &mut warnings);
    Advisory {
        claims: prose_claims::read(text, id.as_deref().as_slice()),
        id,
        summary: text.lines().next().unwrap_or_default().trim_matches(['#', ' ']).to_owned(),
        details: text.to_owned(),
        reported: prose_dates::date_first_known(text, &mut warnings),
        warnings,
        ..Advisory::default()
    }
}

/// Returns the advisory's CVE or GHSA id. Advisories cite earlier flaws, so of several ids only the file's name tells
/// which is its own. If that does not, there is a warning and no id.
fn own_id(file_name: &str, text: &str, warnings: &mut Vec<String>) -> Option<String> {
    let id_pattern = prose_claims::id_pattern();
    let mut cited: Vec<&str> = id_pattern.find_iter(text).map(|id| id.as_str()).collect();
    cited.sort_unstable();
    cited.dedup();
    let base_name = file_name.rsplit('/').next().unwrap_or_default();
    if let Some(id) = id_pattern.find(base_name)
        && cited.contains(&id.as_str())
    {
        return Some(id.as_str().to_owned());
    }
    if cited.len() > 1 {
        cited.truncate(MAX_IDS_LISTED);
        let ids = cited.join(", ");
        warnings.push(format!("the advisory cites several ids ({ids}), so none is taken; name the file after its own"));
        return None;
    }
    cited.first().map(|&id| id.to_owned())
}
