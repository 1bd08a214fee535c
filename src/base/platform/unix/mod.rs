//! Files, signals and processes on Linux and macOS.

mod files;
mod keeper;
mod signals;
mod strays;
mod watched_command;

pub use files::{
    NO_FOLDER, becomes_readable, create_executable, enable_escape_codes, lock_against_writers, make_link,
    modified_second, remove_folder,
};
pub use signals::SignalCatcher;
pub use strays::end_commands_of_dead_searches;
pub use watched_command::{WatchedCommand, check_commands_can_be_watched};
