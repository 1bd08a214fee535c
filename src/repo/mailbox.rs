//! Patches in mails, as `git format-patch` writes them.

use gix::bstr::ByteSlice;

use super::git::Git;
use crate::base::error::Result;
use crate::data::{Signature, Time};
use crate::text::dates;

/// The `From` line that starts each mail of a series ends in one of these fixed dates, which sets it apart from a line
/// of a message.
const SEPARATOR_ENDINGS: [&str; 2] = [" Mon Sep 17 00:00:00 2001", " 00:00:00 1970"];

/// What one mail holds, or a whole series of them together.
pub(super) struct MailedPatch {
    pub author: Signature,
    pub message: String,
    pub diff: Vec<u8>,
}

/// Reads a series of mails as one patch by the author of the first. Returns `None` when the bytes are a plain diff.
pub(super) fn read_mailbox(git: &Git, bytes: &[u8]) -> Result<Option<MailedPatch>> {
    if !starts_with_mail_header(bytes) {
        return Ok(None);
    }
    let mut series: Option<MailedPatch> = None;
    for mail in split_mails(bytes) {
        let patch = read_mail(git, mail)?;
        match &mut series {
            None => series = Some(patch),
            Some(series) => {
                series.message += &patch.message;
                series.diff.extend(patch.diff);
            }
        }
    }
    Ok(series)
}

/// Tells whether the first paragraph has a subject line and no hunk.
fn starts_with_mail_header(bytes: &[u8]) -> bool {
    let header: Vec<&[u8]> = bytes.lines().take_while(|line| !line.trim().is_empty()).collect();
    header.iter().any(|line| line.starts_with(b"Subject:")) && !header.iter().any(|line| line.starts_with(b"@@ "))
}

fn split_mails(mailbox: &[u8]) -> Vec<&[u8]> {
    let mut mails = Vec::new();
    let mut mail_start = 0;
    for newline in mailbox.find_iter("\nFrom ") {
        let line_start = newline + 1;
        let line = mailbox[line_start..].lines().next().unwrap_or_default();
        if SEPARATOR_ENDINGS.iter().any(|ending| line.ends_with_str(ending)) {
            mails.push(&mailbox[mail_start..line_start]);
            mail_start = line_start;
        }
    }
    mails.push(&mailbox[mail_start..]);
    mails
}

/// Decodes one mail as `git am` would.
fn read_mail(git: &Git, mail: &[u8]) -> Result<MailedPatch> {
    let folder = tempfile::tempdir()?;
    let body_file = folder.path().join("message");
    let diff_file = folder.path().join("diff");
    let has_windows_endings = mail.lines_with_terminator().next().is_some_and(|line| line.ends_with(b"\r\n"));
    let mail = if has_windows_endings { mail.replace("\r\n", "\n") } else { mail.to_vec() };
    let command = ["mailinfo".as_ref(), "--encoding=UTF-8".as_ref(), body_file.as_os_str(), diff_file.as_os_str()];
    let headers = git.feed(command, &mail)?;

    let date = dates::read(&header_value(&headers, "Date: "), None).ok();
    let author = Signature {
        name: header_value(&headers, "Author: "),
        email: header_value(&headers, "Email: "),
        time: date.map(|date| Time { seconds: date.start, offset: 0 }),
    };
    let body = std::fs::read(body_file)?;
    let message = format!("{}\n\n{}\n", header_value(&headers, "Subject: "), body.to_str_lossy());
    Ok(MailedPatch { author, message, diff: std::fs::read(diff_file)? })
}

/// Returns what follows the label in the output of `git mailinfo`, which is empty when no line has that label.
fn header_value(headers: &[u8], label: &str) -> String {
    let value = headers.lines().find_map(|line| line.strip_prefix(label.as_bytes()));
    value.unwrap_or_default().to_str_lossy().into_owned()
}
