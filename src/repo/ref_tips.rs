//! The commits that branches and tags point to.

use gix::bstr::ByteSlice;

use super::git::Git;
use crate::base::error::Result;
use crate::data::Id;

/// A branch with one of these names is taken for a project's main line. `HEAD` is a remote's default branch.
const MAIN_LINE_NAMES: [&str; 7] = ["HEAD", "main", "master", "trunk", "develop", "mainline", "next"];

/// The tips from which to tell whether a commit is kept, and whether it is published.
#[derive(Default)]
pub(super) struct RefTips {
    /// The tips of all branches, remote branches and tags.
    pub kept: Vec<Id>,
    /// The tips of tags and of main lines.
    pub published: Vec<Id>,
}

impl RefTips {
    /// Lists the refs, and leaves out those that lead to an object which `is_commit` refuses.
    pub fn read(git: &Git, is_commit: impl Fn(Id) -> bool) -> Result<Self> {
        // An annotated tag stands for the object that it points to.
        let format = "--format=%(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end) %(refname)";
        let listing = git.run(["for-each-ref", format, "refs/heads", "refs/remotes", "refs/tags"])?;
        let mut tips = Self::default();
        for (digits, ref_name) in listing.lines().filter_map(|line| line.split_once_str(" ")) {
            if let Ok(id) = Id::from_hex(digits)
                && is_commit(id)
            {
                tips.kept.push(id);
                if is_tag_or_main_line(ref_name) {
                    tips.published.push(id);
                }
            }
        }
        Ok(tips)
    }
}

fn is_tag_or_main_line(ref_name: &[u8]) -> bool {
    let last_part = ref_name.rsplit_str("/").next().unwrap_or_default();
    ref_name.starts_with(b"refs/tags/") || MAIN_LINE_NAMES.iter().any(|name| name.as_bytes() == last_part)
}
