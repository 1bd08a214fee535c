//! JSON, JSON Lines and CSV as one thing: rows of named fields, each with the line it starts on.

use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::Source;
use crate::error::Result;
use crate::text::dates::{self, Moment, Order};

/// Rows above the header that a title may take up.
const TITLE_ROWS: usize = 20;

pub struct Row {
    pub line: usize,
    /// An entry that cannot be read costs only itself.
    pub fields: Result<Map<String, Value>, String>,
}

/// A field's name without case, spaces or punctuation.
fn normal(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// The first of the named fields that is not empty. `names` are in normal form.
pub fn field<'a>(fields: &'a Map<String, Value>, names: &[&str]) -> Option<&'a Value> {
    let filled = |value: &Value| !value.is_null() && value.as_str().is_none_or(|text| !text.trim().is_empty());
    names.iter().find_map(|name| {
        fields.iter().find(|(key, value)| normal(key) == *name && filled(value)).map(|(_, value)| value)
    })
}

pub fn text(fields: &Map<String, Value>, names: &[&str]) -> Option<String> {
    field(fields, names).map(|value| value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned()))
}

/// Reads one column of dates, letting the clear ones settle whether days or months come first.
pub struct DateColumn {
    names: &'static [&'static str],
    order: Option<Order>,
}

impl DateColumn {
    pub fn new<'a>(rows: impl Iterator<Item = &'a Map<String, Value>>, names: &'static [&'static str]) -> Self {
        let texts: Vec<String> = rows.filter_map(|fields| text(fields, names)).collect();
        Self { names, order: dates::order_of(texts.iter().map(String::as_str)) }
    }

    pub fn read(&self, fields: &Map<String, Value>) -> Result<Option<Moment>, String> {
        let stands_for_nothing =
            |text: &String| ["na", "nan", "nat", "null", "none", ""].contains(&normal(text).as_str());
        let Some(text) = text(fields, self.names).filter(|text| !stands_for_nothing(text)) else { return Ok(None) };
        dates::read(&text, self.order).map(Some).map_err(|cause| format!("bad date '{text}': {cause}"))
    }
}

/// `None` when the text is neither JSON nor a table whose header has one of the `key` fields.
pub fn read(source: &Source, key: &[&str]) -> Result<Option<Vec<Row>>> {
    let first = source.text.lines().map(str::trim).find(|line| !line.is_empty() && !is_comment(line));
    if first.is_some_and(|line| line.starts_with(['[', '{'])) {
        json(source, key).map(Some)
    } else {
        Ok(csv(source, key))
    }
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#')
}

fn json(source: &Source, key: &[&str]) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut lines = LineCounter { text: &source.text, offset: 0, line: 1 };
    // One document, or several in a row as paginated exports leave them.
    match serde_json::Deserializer::from_str(&source.text).into_iter::<&RawValue>().collect::<Result<Vec<_>, _>>() {
        Ok(documents) => documents.iter().for_each(|document| unpack(document, key, &mut lines, &mut rows)),
        Err(error) => {
            let filled = || {
                source.text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty() && !is_comment(line.trim()))
            };
            let whole = |line: &str| line.starts_with('{') && serde_json::from_str::<&RawValue>(line).is_ok();
            if source.text.trim_start().starts_with('[') || !filled().any(|(_, line)| whole(line)) {
                return Err(source.error_at(error.line(), format!("invalid JSON: {error}")));
            }
            rows.extend(filled().map(|(index, line)| Row { line: index + 1, fields: object(line, key) }));
        }
    }
    Ok(rows)
}

/// An array's items, the list inside a wrapper such as Jira's `{"issues": […]}`, or the object itself.
fn unpack(document: &RawValue, key: &[&str], lines: &mut LineCounter<'_>, rows: &mut Vec<Row>) {
    let wrapped = || {
        let members: std::collections::BTreeMap<String, &RawValue> = serde_json::from_str(document.get()).ok()?;
        let is_row = members.keys().any(|name| key.contains(&normal(name).as_str()));
        let list =
            ["issues", "fixes", "items", "data"].iter().find_map(|name| members.get(*name)).filter(|_| !is_row)?;
        serde_json::from_str::<Vec<&RawValue>>(list.get()).ok()
    };
    let items =
        serde_json::from_str::<Vec<&RawValue>>(document.get()).ok().or_else(wrapped).unwrap_or_else(|| vec![document]);
    rows.extend(items.iter().map(|item| Row { line: lines.line_of(item.get()), fields: object(item.get(), key) }));
}

fn object(json: &str, key: &[&str]) -> Result<Map<String, Value>, String> {
    match serde_json::from_str(json) {
        Ok(Value::Object(fields)) => Ok(fields),
        Ok(name @ Value::String(_)) => Ok(Map::from_iter([(key[0].to_owned(), name)])),
        Ok(_) => Err("expected an object".into()),
        Err(error) => Err(format!("invalid JSON at column {}", error.column())),
    }
}

/// Finds the lines of slices of `text` that are asked for in order.
struct LineCounter<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl LineCounter<'_> {
    fn line_of(&mut self, part: &str) -> usize {
        let offset = part.as_ptr() as usize - self.text.as_ptr() as usize;
        self.line += self.text[self.offset..offset].matches('\n').count();
        self.offset = offset;
        self.line
    }
}

fn csv(source: &Source, key: &[&str]) -> Option<Vec<Row>> {
    let mut start = 0;
    for (above, line) in source.text.split_inclusive('\n').take(TITLE_ROWS).enumerate() {
        let columns = |delimiter: u8| {
            let header = csv_reader(line, delimiter).into_records().next()?.ok()?;
            header.iter().any(|name| key.contains(&normal(name).as_str())).then_some(header.len())
        };
        // A line that starts with a hash is data, whatever its subject says.
        let is_data = line
            .split([' ', ',', ';', '\t'])
            .next()
            .is_some_and(|word| word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit()));
        if is_data {
            return None;
        }
        if let Some((_, delimiter)) =
            b"|\t;,".iter().filter_map(|&delimiter| Some((columns(delimiter)?, delimiter))).max_by_key(|found| found.0)
        {
            return Some(csv_rows(&source.text[start..], delimiter, above));
        }
        start += line.len();
    }
    None
}

fn csv_reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .delimiter(delimiter)
        .from_reader(text.as_bytes())
}

fn csv_rows(text: &str, delimiter: u8, lines_above: usize) -> Vec<Row> {
    let mut records = csv_reader(text, delimiter).into_records().map_while(Result::ok);
    let header = records.next().unwrap_or_default();
    let is_data = |record: &csv::StringRecord| {
        record.iter().any(|cell| !cell.is_empty()) && *record != header && !record[0].starts_with("# ")
    };
    let row = |record: csv::StringRecord| {
        // The reader's position is before any empty lines that it skipped.
        let (line, byte) = record.position().map_or((0, 0), |at| (at.line() as usize, at.byte() as usize));
        let line = lines_above + line + text[byte..].bytes().take_while(|&byte| byte == b'\n').count();
        if record.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            return Row {
                line,
                fields: Err(format!("{} cells under a header of {}; is a quote missing?", record.len(), header.len())),
            };
        }
        let mut fields = Map::new();
        for (name, cell) in header.iter().zip(&record).filter(|(name, _)| !name.is_empty()) {
            // A space before the quote hides it from the reader, and `="…"` is how a spreadsheet keeps digits as text.
            let cell = cell.strip_prefix('=').filter(|rest| rest.starts_with('"')).unwrap_or(cell);
            let cell = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell);
            // Jira repeats a column for each label.
            match fields.get_mut(name) {
                Some(Value::String(earlier)) if !cell.is_empty() => {
                    *earlier = if earlier.is_empty() { cell.into() } else { format!("{earlier},{cell}") }
                }
                Some(_) => {}
                None => drop(fields.insert(name.to_owned(), cell.into())),
            }
        }
        Row { line, fields: Ok(fields) }
    };
    records.filter(is_data).map(row).collect()
}
