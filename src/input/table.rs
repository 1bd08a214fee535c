//! JSON, JSON Lines and CSV as one thing: rows of named fields, each with the line it starts on.

use std::collections::BTreeMap;

use csv::StringRecord;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::Source;
use crate::base::error::Result;
use crate::text::dates::{self, Moment, Order};
use crate::text::message::pattern;

/// Rows above the header that a title may take up.
const TITLE_ROWS: usize = 20;
/// What APIs wrap a page of rows in, and how many wrappers there may be.
const WRAPPERS: &[&str] =
    &["issues", "fixes", "items", "data", "repository", "project", "search", "nodes", "edges", "node"];
const MOST_WRAPPERS: usize = 8;

pub type Fields = Map<String, Value>;
/// A line, and its fields. An entry that cannot be read costs only itself.
pub type Row = (usize, Result<Fields, String>);

/// Whether the text is one of the names, case, spaces and punctuation aside.
fn is_named(text: &str, names: &[&str]) -> bool {
    let letters = text.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase());
    names.iter().any(|name| letters.clone().eq(name.bytes()))
}

/// The first of the named fields that is not empty. Our own records nest theirs in `fix`, and Jira's in `fields`.
pub fn field<'a>(fields: &'a Fields, names: &[&str]) -> Option<&'a Value> {
    let filled = |value: &Value| !value.is_null() && value.as_str().is_none_or(|text| !text.trim().is_empty());
    let all = fields.iter().chain(["fix", "fields"].iter().filter_map(|name| fields.get(*name)?.as_object()).flatten());
    names.iter().find_map(|name| Some(all.clone().find(|(key, value)| is_named(key, &[name]) && filled(value))?.1))
}

pub fn text(fields: &Fields, names: &[&str]) -> Option<String> {
    field(fields, names).map(|value| value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned()))
}

/// Whether days or months come first in a column of dates, where its clear ones settle that.
pub fn date_order(rows: &[Row], names: &[&str]) -> Option<Order> {
    dates::order_of(rows.iter().filter_map(|(_, fields)| text(fields.as_ref().ok()?, names)))
}

pub fn date(fields: &Fields, names: &[&str], order: Option<Order>) -> Result<Option<Moment>, String> {
    let text = text(fields, names).filter(|text| !is_named(text, &["na", "nan", "nat", "null", "none", ""]));
    text.map(|text| dates::read(&text, order).map_err(|cause| format!("bad date '{text}': {cause}"))).transpose()
}

/// A comment, or the code fence that pasted data comes with.
pub fn is_remark(line: &str) -> bool {
    ["#", "// ", "```"].iter().any(|start| line.starts_with(start))
}

/// `None` when the text is neither JSON nor a table whose header has one of the `key` fields.
pub fn read(source: &Source, key: &[&str]) -> Result<Option<Vec<Row>>> {
    let first = source.text.lines().map(str::trim).find(|line| !line.is_empty() && !is_remark(line));
    if first.is_some_and(|line| line.starts_with(['[', '{'])) {
        return json(&source.unfenced(), key).map(Some);
    }
    // What git log prints is data from its first hash on, whatever the subjects say.
    let is_title = |line: &&str| !pattern!(r"^(?:[^\w#]|\x1b\[[0-9;]*m|commit |o )*[0-9a-f]{7,64}\b").is_match(line);
    let mut start = 0;
    for line in source.text.split_inclusive('\n').take(TITLE_ROWS).take_while(is_title) {
        let header = |delimiter: &u8| Some((records(line, *delimiter).next()?, *delimiter));
        let named =
            b"|\t;,".iter().filter_map(header).filter(|(names, _)| names.iter().any(|name| is_named(name, key)));
        if let Some((_, delimiter)) = named.max_by_key(|(names, _)| names.len())
            && !pattern!(r"^[^\w#]*(?:[0-9a-f]*[0-9][0-9a-f]*|HEAD\S*) ").is_match(line)
        {
            return csv(source, start, delimiter, key).map(Some);
        }
        start += line.len();
    }
    Ok(None)
}

fn json(source: &Source, key: &[&str]) -> Result<Vec<Row>> {
    let text = &source.text;
    // One document, or several in a row as paginated exports leave them.
    let items: Vec<&str> = match serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<_>, _>>() {
        Ok(documents) => documents.into_iter().flat_map(|document| unpack(document, key, 0)).collect(),
        Err(error) => {
            let lines: Vec<&str> =
                text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_remark(line)).collect();
            if !lines.iter().any(|line| line.starts_with('{') && serde_json::from_str::<&RawValue>(line).is_ok())
                || lines[0].starts_with('[')
            {
                return Err(source.error_at(error.line(), format!("invalid JSON: {error}")));
            }
            lines
        }
    };
    let breaks: Vec<usize> = text.match_indices('\n').map(|(_, found)| found.as_ptr().addr()).collect();
    let fields = |item: &str| match serde_json::from_str(item) {
        Ok(Value::Object(fields)) => Ok(fields),
        Ok(name @ Value::String(_)) => Ok(Map::from_iter([(key[0].to_owned(), name)])),
        Ok(_) => Err("expected an object".into()),
        Err(error) => Err(format!("invalid JSON at column {}", error.column())),
    };
    Ok(items.iter().map(|item| (1 + breaks.partition_point(|at| *at < item.as_ptr().addr()), fields(item))).collect())
}

/// The rows in an array, in an array of pages or in a wrapper; else the value itself.
fn unpack<'a>(value: &'a RawValue, key: &[&str], depth: usize) -> Vec<&'a str> {
    let wrapped = || {
        let members: BTreeMap<String, &RawValue> = serde_json::from_str(value.get()).ok()?;
        let inner =
            WRAPPERS.iter().filter_map(|name| members.get(*name)).find(|inner| inner.get().starts_with(['[', '{']))?;
        let items = serde_json::from_str(inner.get()).unwrap_or_else(|_| vec![*inner]);
        (!members.keys().any(|name| is_named(name, key))).then_some(items)
    };
    // An inner array of plain values is a row without names, not a page.
    let is_page = |items: &Vec<&RawValue>| depth == 0 || items.iter().all(|item| item.get().starts_with('{'));
    match serde_json::from_str(value.get()).ok().filter(is_page).or_else(wrapped) {
        Some(items) if depth < MOST_WRAPPERS => {
            items.into_iter().flat_map(|item| unpack(item, key, depth + 1)).collect()
        }
        _ => vec![value.get()],
    }
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes()).into_records().flatten()
}

fn csv(source: &Source, start: usize, delimiter: u8, key: &[&str]) -> Result<Vec<Row>> {
    let (text, separator) = (format!("{}\n", &source.text[start..]), char::from(delimiter));
    let mut records = records(&text, delimiter).peekable();
    let header = records.next().unwrap_or_default();
    let key_column = key.iter().find_map(|name| header.iter().position(|cell| is_named(cell, &[name]))).unwrap_or(0);
    let looks_like_a_row = |line: &str| {
        let cells: Vec<&str> = line.split(separator).collect();
        cells.len() == header.len() && pattern!(r"^([0-9a-f]{7,64}|([A-Z]+-|#)?[0-9]+)$").is_match(cells[key_column])
    };
    let offset = |record: &StringRecord| record.position().map_or(0, |at| at.byte() as usize);
    let (lines_above, mut rows) = (source.text[..start].matches('\n').count(), Vec::new());
    while let Some(record) = records.next() {
        // The reader's position is before any empty lines that it skipped.
        let span = &text[offset(&record)..records.peek().map_or(text.len(), offset)];
        let raw = span.trim_start_matches('\n');
        let line = lines_above + record.position().map_or(0, |at| at.line() as usize) + span.len() - raw.len();
        // The reader takes all that follows an open quote for one cell, up to the next quote of any row.
        let swallows = |cell: &str| cell.contains('\n') || (record.len() < header.len() && cell.contains(separator));
        let is_closed = |cell: &str| raw.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
        if record.iter().any(|cell| swallows(cell) && !is_closed(cell) && !is_closed(cell.trim_end_matches(' ')))
            || (raw.trim_end().contains('\n') && raw.trim_end().lines().all(looks_like_a_row))
        {
            return Err(source
                .error_at(line, "a quote opens in this row and is not closed in its cell")
                .hint("put a cell that holds a quote in quotes, and double the quote: \"5\"\" disk\""));
        }
        let has_key = key_column > 0 && record.get(key_column).is_some_and(|cell| !cell.trim().is_empty());
        let is_comment = is_remark(raw) && !has_key && !pattern!(r"^#\w").is_match(raw);
        if !is_comment && record != header && raw.contains(char::is_alphanumeric) {
            rows.push((line, named_cells(&header, &record)));
        }
    }
    Ok(rows)
}

fn named_cells(header: &StringRecord, record: &StringRecord) -> Result<Fields, String> {
    if record.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
        return Err(format!("{} cells under a header of {}; is a quote missing?", record.len(), header.len()));
    }
    let mut fields = Map::new();
    for (name, cell) in
        header.iter().map(str::trim).zip(record.iter().map(str::trim)).filter(|(name, _)| !name.is_empty())
    {
        // A space before the quote hides it from the reader, and `="…"` is how a spreadsheet keeps digits as text.
        let cell =
            cell.strip_prefix("=\"").or(cell.strip_prefix('"')).and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell);
        // Jira repeats a column for each label.
        if let Value::String(all) = fields.entry(name).or_insert_with(|| "".into()) {
            all.extend([if all.is_empty() || cell.is_empty() { "" } else { "," }, cell]);
        }
    }
    Ok(fields)
}
