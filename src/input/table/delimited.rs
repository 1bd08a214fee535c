//! Reads rows from CSV, and from tables with tabs, semicolons or bars between their cells.

use csv::StringRecord;
use serde_json::Value;

use super::row::{Fields, TableRow, is_one_of};
use crate::base::error::Result;
use crate::input::file::{InputFile, is_remark};
use crate::text::message::pattern;

/// The header is looked for in this many lines, since a title may stand above it.
const LINES_SEARCHED_FOR_HEADER: usize = 20;
/// The delimiter that splits the header into most cells is taken. In a tie, the later one in this list wins.
const DELIMITERS: [u8; 4] = *b"|\t;,";

/// Where a table lies in its file, and what separates its cells.
struct HeaderPosition {
    /// The header starts at this byte of the text.
    offset: usize,
    delimiter: u8,
}

/// The first row of a table, which names its columns.
struct TableHeader {
    names: StringRecord,
    delimiter: char,
    /// This is the index of the column that holds the key field.
    key_column: usize,
}

/// Returns the rows below the header, or `None` when no header has one of the `key_names`.
pub fn read_rows(file: &InputFile, key_names: &[&str]) -> Result<Option<Vec<TableRow>>> {
    let Some(HeaderPosition { offset, delimiter }) = find_header(&file.text, key_names) else { return Ok(None) };
    let lines_above_header = file.text[..offset].matches('\n').count();
    let table = format!("{}\n", &file.text[offset..]);
    let mut records = records(&table, delimiter).peekable();
    let header = TableHeader::new(records.next().unwrap_or_default(), delimiter, key_names);

    let mut rows = Vec::new();
    while let Some(record) = records.next() {
        let span = &table[offset_of(&record)..records.peek().map_or(table.len(), offset_of)];
        // The reader's position is before any empty lines that it skipped.
        let raw_row = span.trim_start_matches('\n');
        let skipped_lines = span.len() - raw_row.len();
        let line = lines_above_header + line_of(&record) + skipped_lines;
        if header.has_unclosed_quote(&record, raw_row) {
            return Err(file
                .error_at(line, "a quote opens in this row and is not closed in its cell")
                .hint("put a cell that holds a quote in quotes, and double the quote: \"5\"\" disk\""));
        }
        if header.holds_data(&record, raw_row) {
            rows.push(TableRow { line, fields: header.name_cells(&record) });
        }
    }
    Ok(Some(rows))
}

fn find_header(text: &str, key_names: &[&str]) -> Option<HeaderPosition> {
    // Before the hash may come colour codes, the word `commit`, and the marks that `git log --graph` draws, `o` among them.
    let starts_with_hash = pattern!(r"^(?:[^\w#]|\x1b\[[0-9;]*m|commit |o )*[0-9a-f]{7,64}\b");
    // A line such as `a1b2 Fix id, commit` is no header. But so short a word may be chance, so the search goes on.
    let starts_with_short_revision = pattern!(r"^[^\w#]*(?:[0-9a-f]*[0-9][0-9a-f]*|HEAD\S*) ");
    let mut offset = 0;
    for line in text.split_inclusive('\n').take(LINES_SEARCHED_FOR_HEADER) {
        // What git log prints is data from its first hash on, whatever the subjects say.
        if starts_with_hash.is_match(line) {
            return None;
        }
        if let Some(delimiter) = delimiter_of_header(line, key_names)
            && !starts_with_short_revision.is_match(line)
        {
            return Some(HeaderPosition { offset, delimiter });
        }
        offset += line.len();
    }
    None
}

/// Returns the delimiter that splits the line into column names, one of which is the key. It is `None` when no delimiter does.
fn delimiter_of_header(line: &str, key_names: &[&str]) -> Option<u8> {
    let mut best = None;
    let mut most_cells = 0;
    for delimiter in DELIMITERS {
        let Some(cells) = records(line, delimiter).next() else { continue };
        if cells.len() >= most_cells && cells.iter().any(|cell| is_one_of(cell, key_names)) {
            best = Some(delimiter);
            most_cells = cells.len();
        }
    }
    best
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes()).into_records().flatten()
}

fn offset_of(record: &StringRecord) -> usize {
    record.position().map_or(0, |position| position.byte() as usize)
}

fn line_of(record: &StringRecord) -> usize {
    record.position().map_or(0, |position| position.line() as usize)
}

impl TableHeader {
    fn new(names: StringRecord, delimiter: u8, key_names: &[&str]) -> Self {
        let column_named = |name: &&str| names.iter().position(|cell| is_one_of(cell, &[name]));
        let key_column = key_names.iter().find_map(column_named).unwrap_or(0);
        Self { names, delimiter: char::from(delimiter), key_column }
    }

    /// Tells whether a stray quote has swallowed other cells or rows. The CSV reader takes all that follows an open quote
    /// for one cell, up to the next quote of any row.
    fn has_unclosed_quote(&self, record: &StringRecord, raw_row: &str) -> bool {
        let lacks_cells = record.len() < self.names.len();
        for cell in record {
            let may_hold_others = cell.contains('\n') || (lacks_cells && cell.contains(self.delimiter));
            if may_hold_others && !is_quoted_in(raw_row, cell) && !is_quoted_in(raw_row, cell.trim_end_matches(' ')) {
                return true;
            }
        }
        // Two stray quotes can also pair up, and join lines that are each a row.
        let raw_row = raw_row.trim_end();
        raw_row.contains('\n') && raw_row.lines().all(|line| self.looks_like_a_row(line))
    }

    /// Tells whether a line has a cell for each column, with a hash or an issue's name in the key's.
    fn looks_like_a_row(&self, line: &str) -> bool {
        let cells: Vec<&str> = line.split(self.delimiter).collect();
        cells.len() == self.names.len()
            && pattern!(r"^([0-9a-f]{7,64}|([A-Z]+-|#)?[0-9]+)$").is_match(cells[self.key_column])
    }

    /// Tells whether a record is data, and not a comment, a repeat of the header, or a rule between rows.
    fn holds_data(&self, record: &StringRecord, raw_row: &str) -> bool {
        // A row of data can also start with `#`, in an issue's number or in a cell before the key.
        let has_later_key =
            self.key_column > 0 && record.get(self.key_column).is_some_and(|cell| !cell.trim().is_empty());
        let is_comment = is_remark(raw_row) && !has_later_key && !pattern!(r"^#\w").is_match(raw_row);
        !is_comment && *record != self.names && raw_row.contains(char::is_alphanumeric)
    }

    /// Returns the cells by the names of their columns, or the reason why they do not fit the header.
    fn name_cells(&self, record: &StringRecord) -> Result<Fields, String> {
        let columns = self.names.len();
        if record.iter().skip(columns).any(|cell| !cell.trim().is_empty()) {
            return Err(format!("{} cells under a header of {columns}; is a quote missing?", record.len()));
        }
        let mut fields = Fields::new();
        for (name, cell) in self.names.iter().map(str::trim).zip(record) {
            if name.is_empty() {
                continue;
            }
            let cell = without_leftover_quotes(cell.trim());
            // Jira repeats a column for each label, so the cells of one name are joined.
            if let Value::String(joined) = fields.entry(name).or_insert_with(|| "".into()) {
                if !joined.is_empty() && !cell.is_empty() {
                    joined.push(',');
                }
                joined.push_str(cell);
            }
        }
        Ok(fields)
    }
}

/// Tells whether the raw row holds this cell between a proper pair of quotes.
fn is_quoted_in(raw_row: &str, cell: &str) -> bool {
    raw_row.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
}

/// Removes quotes that the CSV reader left. A space before a quote hides it from the reader, and `="…"` is how a
/// spreadsheet keeps digits as text.
fn without_leftover_quotes(cell: &str) -> &str {
    let after_quote = cell.strip_prefix("=\"").or(cell.strip_prefix('"'));
    after_quote.and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}
