//! The man page: options from the command's definition, settings from their table, and the prose in `manual.roff`.

use clap::Command;
use clap_mangen::roff::{Roff, bold, italic, roman};

use crate::cli::args::USAGE;
use crate::session::settings::keys::{self, Kind};

const PROSE: &str = include_str!("manual.roff");
/// Stands for roff's `\:` until the text is escaped.
const BREAK_POINT: char = '\u{200b}';

pub fn page(command: &Command) -> String {
    let mut head = Roff::new();
    head.control("TH", ["GIT-SZZ", "1", "\"\"", concat!("git-szz ", env!("CARGO_PKG_VERSION")), "Git Manual"]);
    head.control("nh", []).control("ad", ["l"]).control("SH", ["NAME"]);
    head.text([roman(format!("git-szz - {}", command.get_about().expect("it has one")))]);
    head.control("SH", ["SYNOPSIS"]).control("nf", []);
    for line in USAGE.lines() {
        head.text([italic("git szz"), roman(line.trim().trim_start_matches("git szz"))]);
    }
    head.control("fi", []);
    head.render() + &PROSE.replace(".\\\" OPTIONS\n", &options(command)).replace(".\\\" SETTINGS\n", &settings())
}

fn options(command: &Command) -> String {
    let mut page = Roff::new();
    let mut heading = None;
    let own = command.get_arguments().filter_map(|arg| Some((arg.get_help_heading()?.to_owned(), arg)));
    let of_subcommands = command
        .get_subcommands()
        .flat_map(|sub| sub.get_arguments().map(|arg| (format!("git szz {}", sub.get_name()), arg)));
    for (title, arg) in own.chain(of_subcommands).filter(|(_, arg)| !arg.is_hide_set() && arg.get_id() != "help") {
        if heading.replace(title.clone()).as_ref() != Some(&title) {
            page.control("SS", [title.as_str()]);
        }
        let names: Vec<String> = arg
            .get_short()
            .map(|short| format!("-{short}"))
            .into_iter()
            .chain(arg.get_long().map(|long| format!("--{long}")))
            .collect();
        let value = match arg.get_value_names().filter(|_| arg.get_action().takes_values()) {
            Some([name, ..]) if arg.is_require_equals_set() => format!("[=<{name}>]"),
            Some([name, ..]) => format!("{}<{name}>", if names.is_empty() { "" } else { " " }),
            _ => String::new(),
        };
        page.control("TP", [])
            .text([bold(names.join(", ")), italic(value)])
            .text([roman(format!("{}.", arg.get_help().expect("every option has help")))]);
        for value in arg.get_possible_values().iter().filter(|_| arg.get_action().takes_values()) {
            if let Some(help) = value.get_help() {
                page.control("RS", [])
                    .control("TP", ["10"])
                    .text([bold(value.get_name())])
                    .text([roman(format!("{help}."))])
                    .control("RE", []);
            }
        }
    }
    page.to_roff()
}

/// Patterns have few spaces, so a line may also end after each of their alternatives.
fn breakable(pattern: &str) -> String {
    pattern.replace('|', &format!("|{BREAK_POINT}")).replace(',', &format!(",{BREAK_POINT}"))
}

fn settings() -> String {
    let mut page = Roff::new();
    for key in keys::all() {
        page.control("TP", []).text([bold(format!("szz.{}", key.name))]).text([roman(key.help)]);
        match (key.kind, key.defaults) {
            (Kind::List, []) | (Kind::Single, []) => &mut page,
            (Kind::List, defaults) => defaults.iter().fold(page.text([roman("Defaults:")]), |page, default| {
                page.control("br", []).text([italic(breakable(default))])
            }),
            (Kind::Personal, []) => page.text([roman("Git config only.")]),
            (kind, [default, ..]) => page.text([roman(format!(
                "Default: {default}.{}",
                if kind == Kind::Personal { " Git config only." } else { "" }
            ))]),
        };
    }
    page.to_roff().replace(BREAK_POINT, "\\:")
}
