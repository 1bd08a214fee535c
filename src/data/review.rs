//! What is wrong with the trailers of a commit under review.

use super::{Confidence, Fix, Id};

/// The ways in which `--check` can find a `Fixes:` trailer wrong, doubtful or missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TrailerFlaw {
    /// It holds no usable hash.
    Malformed,
    /// Its hash is not that of an ancestor.
    NoAncestor,
    /// The subject that it quotes is not in the commit's message.
    WrongSubject,
    /// The clone lacks the history that would tell.
    Unverifiable,
    /// It names the published original of a commit that this branch has as a copy.
    UpstreamHash,
    /// It quotes no subject.
    NoSubject,
    /// It is well formed, but the code points to another commit.
    PointsElsewhere,
    /// The commit is clearly a fix, and has no trailer, though the project's fixes usually do.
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

/// Where a suggested trailer comes from.
#[derive(Debug, Clone, Copy)]
pub enum SuggestionSource {
    /// The fix's own message names the commit.
    Message,
    /// The commit was inferred from the code.
    Code { confidence: Confidence, probability: Option<f64> },
}

/// The commit that a trailer should name.
#[derive(Debug, Clone, Copy)]
pub struct SuggestedCulprit {
    pub id: Id,
    pub source: SuggestionSource,
}

impl SuggestedCulprit {
    pub fn from_message(id: Id) -> Self {
        Self { id, source: SuggestionSource::Message }
    }

    pub fn confidence(self) -> Confidence {
        match self.source {
            SuggestionSource::Message => Confidence::High,
            SuggestionSource::Code { confidence, .. } => confidence,
        }
    }

    pub fn probability(self) -> Option<f64> {
        match self.source {
            SuggestionSource::Message => None,
            SuggestionSource::Code { probability, .. } => probability,
        }
    }
}

/// One thing that `--check` has to say about a commit.
#[derive(Debug, Clone)]
pub struct TrailerRemark {
    pub flaw: TrailerFlaw,
    pub text: String,
    /// This is the trailer as it stands in the message, on one line.
    pub line: Option<String>,
    /// The trailer should name this commit.
    pub instead: Option<SuggestedCulprit>,
}

/// The result of `--check` for one commit. It has no remarks when all is well.
#[derive(Debug, Clone)]
pub struct TrailerReview {
    pub fix: Fix,
    pub remarks: Vec<TrailerRemark>,
}
