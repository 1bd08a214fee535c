//! What is wrong with the trailers of a commit under review.

use super::{Fix, Id};

/// The ways in which `--check` can find a `Fixes:` trailer wrong, doubtful or missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TrailerFlaw {
    /// It holds no usable hash.
    Malformed,
    /// Its hash is not that of an ancestor.
    NoAncestor,
    /// The subject that it quotes is not that of the commit.
    WrongSubject,
    /// The clone lacks the history that would tell.
    Unverifiable,
    /// It names the published original of a commit that this branch has as a copy.
    UpstreamHash,
    /// It quotes no subject.
    NoSubject,
    /// It is well formed, but the code points to another commit.
    PointsElsewhere,
    /// The commit is clearly a fix, and has no trailer.
    NoTrailer,
}

impl TrailerFlaw {
    pub fn name(self) -> &'static str {
        match self {
            Self::Malformed => "malformed",
            Self::NoAncestor => "no-ancestor",
            Self::WrongSubject => "wrong-subject",
            Self::Unverifiable => "unverifiable",
            Self::UpstreamHash => "upstream-hash",
            Self::NoSubject => "no-subject",
            Self::PointsElsewhere => "points-elsewhere",
            Self::NoTrailer => "no-trailer",
        }
    }

    /// Tells whether this flaw fails the check. The others are only warnings.
    pub fn is_error(self) -> bool {
        matches!(self, Self::Malformed | Self::NoAncestor | Self::WrongSubject | Self::Unverifiable)
    }
}

/// One thing that `--check` has to say about a commit.
#[derive(Debug, Clone)]
pub struct TrailerRemark {
    pub flaw: TrailerFlaw,
    pub text: String,
    /// This is the trailer as it stands in the message.
    pub line: Option<String>,
    /// The trailer should name this commit.
    pub instead: Option<Id>,
}

/// The result of `--check` for one commit. It has no remarks when all is well.
#[derive(Debug, Clone)]
pub struct TrailerReview {
    pub fix: Fix,
    pub remarks: Vec<TrailerRemark>,
}
