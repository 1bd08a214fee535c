//! What is wrong with the trailers of a commit under review.

use super::{Fix, Id};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TrailerFlaw {
    Malformed,
    NoAncestor,
    WrongSubject,
    /// The clone lacks the history that would tell.
    Unverifiable,
    /// It names the published original of a commit that this branch has as a copy.
    UpstreamHash,
    NoSubject,
    PointsElsewhere,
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

    pub fn is_error(self) -> bool {
        matches!(self, Self::Malformed | Self::NoAncestor | Self::WrongSubject | Self::Unverifiable)
    }
}

#[derive(Debug, Clone)]
pub struct TrailerRemark {
    pub flaw: TrailerFlaw,
    pub text: String,
    /// The trailer as it stands.
    pub line: Option<String>,
    /// The commit that the trailer should name.
    pub instead: Option<Id>,
}

#[derive(Debug, Clone)]
pub struct TrailerReview {
    pub fix: Fix,
    pub remarks: Vec<TrailerRemark>,
}
