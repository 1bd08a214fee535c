//! Generates the man page: options from the command's definition, settings from their table, and the prose in
//! `manual.roff`.

use clap::{Arg, Command};
use clap_mangen::roff::{Roff, bold, italic, roman};

use crate::cli::args::USAGE;
use crate::session::settings::keys::{self, SettingKey, SettingKind};

const PROSE: &str = include_str!("manual.roff");
/// The list of options takes the place of this comment in the prose.
const OPTIONS_PLACEHOLDER: &str = ".\\\" OPTIONS\n";
/// The list of settings takes the place of this comment in the prose.
const SETTINGS_PLACEHOLDER: &str = ".\\\" SETTINGS\n";
/// This character stands for roff's `\:`, where a line may be broken, until the text has been escaped.
const BREAK_POINT: char = '\u{200b}';
/// The help of an option's values is indented by this many characters, to leave room for their names.
const VALUE_INDENT: &str = "10";

/// Returns the whole man page, in roff.
pub fn page(command: &Command) -> String {
    let body = PROSE.replace(OPTIONS_PLACEHOLDER, &options(command)).replace(SETTINGS_PLACEHOLDER, &settings());
    title_and_synopsis(command) + &body
}

fn title_and_synopsis(command: &Command) -> String {
    let mut page = Roff::new();
    page.control("TH", ["GIT-SZZ", "1", "\"\"", concat!("git-szz ", env!("CARGO_PKG_VERSION")), "Git Manual"]);
    // These turn off hyphenation and justification.
    page.control("nh", []).control("ad", ["l"]);
    page.control("SH", ["NAME"]);
    page.text([roman(format!("git-szz - {}", command.get_about().expect("the command has a description")))]);
    page.control("SH", ["SYNOPSIS"]).control("nf", []);
    for line in USAGE.lines() {
        page.text([italic("git szz"), roman(line.trim().trim_start_matches("git szz"))]);
    }
    page.control("fi", []);
    page.render()
}

/// Returns the options under their headings, followed by those of each subcommand.
fn options(command: &Command) -> String {
    let mut headed_options: Vec<(String, &Arg)> = Vec::new();
    for arg in command.get_arguments() {
        if let Some(heading) = arg.get_help_heading() {
            headed_options.push((heading.to_owned(), arg));
        }
    }
    for subcommand in command.get_subcommands() {
        let heading = format!("git szz {}", subcommand.get_name());
        headed_options.extend(subcommand.get_arguments().map(|arg| (heading.clone(), arg)));
    }
    let mut page = Roff::new();
    let mut current_heading = None;
    for (heading, arg) in &headed_options {
        if arg.is_hide_set() || arg.get_id() == "help" {
            continue;
        }
        if current_heading != Some(heading) {
            page.control("SS", [heading.as_str()]);
            current_heading = Some(heading);
        }
        add_option(&mut page, arg);
    }
    page.to_roff()
}

fn add_option(page: &mut Roff, arg: &Arg) {
    let mut spellings = Vec::new();
    spellings.extend(arg.get_short().map(|short| format!("-{short}")));
    spellings.extend(arg.get_long().map(|long| format!("--{long}")));
    page.control("TP", []);
    page.text([bold(spellings.join(", ")), italic(value_placeholder(arg))]);
    page.text([roman(format!("{}.", arg.get_help().expect("every option has help")))]);
    if !arg.get_action().takes_values() {
        return;
    }
    for value in arg.get_possible_values() {
        if let Some(help) = value.get_help() {
            page.control("RS", []).control("TP", [VALUE_INDENT]);
            page.text([bold(value.get_name())]).text([roman(format!("{help}."))]);
            page.control("RE", []);
        }
    }
}

/// Returns what follows an option's name to stand for its value, such as ` <file>`. It is empty for a plain switch.
fn value_placeholder(arg: &Arg) -> String {
    let Some([name, ..]) = arg.get_value_names() else { return String::new() };
    if !arg.get_action().takes_values() {
        String::new()
    } else if arg.is_require_equals_set() {
        format!("[=<{name}>]")
    } else if arg.is_positional() {
        format!("<{name}>")
    } else {
        format!(" <{name}>")
    }
}

fn settings() -> String {
    let mut page = Roff::new();
    for key in keys::all() {
        page.control("TP", []).text([bold(format!("szz.{}", key.name))]).text([roman(key.help)]);
        add_defaults(&mut page, key);
    }
    page.to_roff().replace(BREAK_POINT, "\\:")
}

/// Adds a setting's defaults, and says so if only git config can set it.
fn add_defaults(page: &mut Roff, key: &SettingKey) {
    match (key.kind, key.defaults) {
        (SettingKind::List | SettingKind::Single, []) => {}
        (SettingKind::List, defaults) => {
            page.text([roman("Defaults:")]);
            for default in defaults {
                page.control("br", []).text([italic(with_break_points(default))]);
            }
        }
        (SettingKind::Single, [default, ..]) => {
            page.text([roman(format!("Default: {default}."))]);
        }
        (SettingKind::Personal, []) => {
            page.text([roman("Git config only.")]);
        }
        (SettingKind::Personal, [default, ..]) => {
            page.text([roman(format!("Default: {default}. Git config only."))]);
        }
    }
}

/// Lets a line end after each alternative of a pattern, since patterns have few spaces.
fn with_break_points(pattern: &str) -> String {
    pattern.replace('|', &format!("|{BREAK_POINT}")).replace(',', &format!(",{BREAK_POINT}"))
}
