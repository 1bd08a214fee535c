//! Tells which commits were turned down for a branch: by its maintainers in a file, or by the commit's own author.

use rustc_hash::FxHashMap;

use crate::base::error::{Error, Result};
use crate::data::{Id, NeedReason, Path, REJECTIONS_FILE};
use crate::input::InputFile;
use crate::repo::Repo;
use crate::text::message::{pattern, refusal_of_backports};

/// This is the version of the file's format, which a line such as `version 1` may state.
const FORMAT_VERSION: &str = "1";

/// Why one commit is not to be picked.
pub struct Rejection {
    pub reason: NeedReason,
    /// What was written beside the decision. It may be empty.
    pub remark: String,
}

/// The commits that a branch's file rejects, each with the rest of its line.
pub struct Rejections(FxHashMap<Id, String>);

impl Rejections {
    /// Reads the file as it is committed at the branch's tip. A branch need not have one.
    pub fn read(repo: &Repo, tip: Id, warnings: &mut Vec<String>) -> Result<Self> {
        let mut remarks = FxHashMap::default();
        let Some(file) = repo.file_at(tip, &Path::new(REJECTIONS_FILE))? else { return Ok(Self(remarks)) };
        let text = repo.text(file.blob)?;
        if text.opaque.is_some() {
            return Err(Error::new(format!("the branch's {REJECTIONS_FILE} is not a text file")));
        }
        let text = InputFile::decode(REJECTIONS_FILE.to_owned(), text.bytes())?.text;
        for (line, number) in text.lines().map(str::trim).zip(1..) {
            let place = format!("{REJECTIONS_FILE}:{number}");
            if let Some(found) = pattern!(r"\A([0-9a-fA-F]{7,64})(?:[ \t#:]+(.*))?\z").captures(line) {
                match repo.commit_named(&found[1]) {
                    Some(id) => drop(remarks.insert(id, found.get(2).map_or("", |remark| remark.as_str()).to_owned())),
                    None => warnings.push(format!("{place}: {} is no commit of this clone", &found[1])),
                }
            } else if let Some(version) = line.strip_prefix("version ") {
                if version.trim() != FORMAT_VERSION {
                    let message = format!("{place}: this git szz reads only version {FORMAT_VERSION} of the file");
                    return Err(Error::new(message).hint("upgrade git szz"));
                }
            } else if !line.is_empty() && !line.starts_with('#') {
                return Err(Error::new(format!("{place}: the line does not start with a commit's hash"))
                    .hint("write a hash of at least 7 digits and then the reason, or start a comment with '#'"));
            }
        }
        Ok(Self(remarks))
    }

    /// Returns why the commit with this id and message is turned down, or `None` when it is not.
    pub fn of(&self, id: Id, message: &str) -> Option<Rejection> {
        let Self(remarks) = self;
        match remarks.get(&id) {
            Some(remark) => Some(Rejection { reason: NeedReason::RejectedByBranch, remark: remark.clone() }),
            None => refusal_of_backports(message)
                .map(|remark| Rejection { reason: NeedReason::RejectedByAuthor, remark: remark.to_owned() }),
        }
    }
}
