//! Writes a row of CSV in which a spreadsheet finds no formula.

use crate::render::printable;

/// A spreadsheet computes a cell that starts with one of these signs, in their ASCII or their full-width form.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// A spreadsheet rounds a number with more digits, which would spoil a commit id that happens to read as one.
const MAX_EXACT_DIGITS: usize = 15;

pub fn write_row(cells: &[String], out: &mut String) {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells.iter().map(|cell| escape_formulas(cell))).expect("memory takes any write");
    out.push_str(&String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")));
}

/// Puts an apostrophe before anything that a spreadsheet would compute, or round as a number. Some spreadsheets
/// separate cells by semicolons or tabs, so the text after each of those is treated as a cell too.
fn escape_formulas(cell: &str) -> String {
    let mut escaped = String::new();
    for part in printable(cell).split_inclusive([';', '\t']) {
        let is_formula = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(FORMULA_SIGNS);
        let is_long_number = part.len() > MAX_EXACT_DIGITS && part.parse::<f64>().is_ok();
        if is_formula || is_long_number {
            escaped.push('\'');
        }
        escaped.push_str(part);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_starts_a_formula() {
        assert_eq!(escape_formulas("=cmd|' /C calc'!A0"), "'=cmd|' /C calc'!A0");
        assert_eq!(escape_formulas(" @SUM(1);+1\t-2\n=3"), "' @SUM(1);'+1\t'-2^J=3");
        assert_eq!(escape_formulas("123456789012345678e9"), "'123456789012345678e9");
        assert_eq!(escape_formulas("0.9400"), "0.9400");
    }
}
