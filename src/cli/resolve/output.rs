//! Resolves the arguments that say what is written, and where.

use crate::cli::args::{BatchArgs, DisplayArgs, MainArgs, OutputArgs, Switches};
use crate::commands::command::{ColorChoice, Destination, DisplayOptions, IdLength, OutputContent, OutputOptions};

pub fn resolve_output(args: &MainArgs, switches: &Switches) -> OutputOptions {
    OutputOptions {
        content: content(&args.output),
        format: args.output.format,
        destination: destination(&args.batch),
        oneline: switches.oneline,
        show_patch: switches.show_patch,
        explain: switches.explain,
        releases: switches.releases,
        top: args.output.top.map(|top| top as usize),
        min_confidence: args.output.min_confidence,
        progress: switches.progress,
        display: display(&args.output.display),
    }
}

fn content(output: &OutputArgs) -> OutputContent {
    if output.trailer {
        OutputContent::Trailer
    } else if output.summary {
        OutputContent::Summary
    } else if output.suggest_ignore_revs {
        OutputContent::IgnoreRevs
    } else {
        OutputContent::Records
    }
}

fn destination(batch: &BatchArgs) -> Destination {
    match batch.output.clone().filter(|path| path != "-") {
        Some(path) if batch.resume => Destination::ResumeFile(path),
        Some(path) => Destination::File(path),
        None if batch.resume => Destination::ResumeStdout,
        None => Destination::Stdout,
    }
}

fn display(display: &DisplayArgs) -> DisplayOptions {
    DisplayOptions {
        color: if display.no_color { Some(ColorChoice::Never) } else { display.color },
        // A bare --abbrev leaves the length to the setting.
        id_length: if display.no_abbrev {
            Some(IdLength::Whole)
        } else {
            display.abbrev.flatten().map(IdLength::AtLeast)
        },
        date: display.date.clone(),
    }
}
