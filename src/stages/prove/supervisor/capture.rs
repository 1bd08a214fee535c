//! Copies a command's output to its log, and keeps the log within a limit however much the command prints.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, PipeReader, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::base::{limits, platform};

/// Of a longer output, the log has this much of the start and as much of the end. That leaves room for a note between.
const KEPT_BYTES: usize = limits::LOG_BYTES / 2 - 64;
/// This is as much as a pipe holds on Linux.
const CHUNK_BYTES: usize = 1 << 16;
/// While the command is silent, we look this often whether it has ended.
const CHECK_INTERVAL: Duration = Duration::from_millis(20);

/// Writes the start of the output to the log as it comes, and the end once the command `has_ended`.
pub fn copy_to_log(mut output: PipeReader, mut log: File, has_ended: &AtomicBool) -> io::Result<()> {
    let mut chunk = vec![0; CHUNK_BYTES];
    let mut room = KEPT_BYTES;
    let mut end = VecDeque::new();
    let mut left_out = 0;
    // A process that escaped may hold the pipe open and go on writing, so after the end only so much is read.
    let mut read_after_end = 0;
    while read_after_end < KEPT_BYTES {
        let is_last_look = has_ended.load(Ordering::Acquire);
        if !platform::becomes_readable(&output, CHECK_INTERVAL) {
            if is_last_look {
                break;
            }
            continue;
        }
        let length = output.read(&mut chunk)?;
        if length == 0 {
            break;
        }
        read_after_end += if is_last_look { CHUNK_BYTES } else { 0 };
        let (start, rest) = chunk[..length].split_at(length.min(room));
        log.write_all(start)?;
        room -= start.len();
        end.extend(rest);
        left_out += end.drain(..end.len().saturating_sub(KEPT_BYTES)).len();
    }
    if left_out > 0 {
        write!(log, "\n[git szz left out {left_out} bytes here]\n")?;
    }
    log.write_all(end.make_contiguous())
}
