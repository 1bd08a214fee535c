//! How sure an answer is. Nothing stores a confidence: it follows from what the answer rests on.

use super::Subject;

/// An inferred answer has high or medium confidence from these probabilities on.
const HIGH_FROM: f64 = 0.8;
const MEDIUM_FROM: f64 = 0.5;

/// How far to trust a candidate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    Low,
    Medium,
    High,
}

impl Confidence {
    /// Returns `low`, `medium` or `high`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::Low, Self::Medium, Self::High].into_iter().find(|level| level.name().eq_ignore_ascii_case(name))
    }
}

/// How strongly a method's own ranking speaks for a candidate.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Support {
    Probability(f64),
    /// A method without probabilities found it alone, or well ahead.
    Unrivalled,
    /// A method without probabilities found it among others.
    Weak,
}

/// How sure a language model says that it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ModelCertainty {
    Unsure,
    Sure,
    Certain,
}

/// What a candidate's place in the answer rests on: a fact, our own inference, or a language model.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Basis {
    /// The fix's diff undoes it.
    Revert,
    /// The fix's message names it as the cause.
    Declared,
    /// The user named it.
    Assumed,
    /// A test fails at it and passes at each of its parents.
    Proved,
    /// The ranking chose it from the code and its history.
    Inferred(Support),
    /// A language model chose it, and `overrules` the ranking unless that had it first.
    Consulted {
        conviction: ModelCertainty,
        /// The user has measured this model, and vouches for it.
        trusted: bool,
        overrules: bool,
        /// This is what the ranking said of it before the model was asked.
        offline: Support,
    },
}

/// A reason to trust an inference less than its support says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    /// The authors of the fixed lines may lie in history that is missing or unreadable.
    OwnerHidden,
    /// Only the search beyond the fixed lines was cut short, or only some of those lines were traced.
    SearchCut,
    /// It is listed as a commit to ignore.
    Listed,
    /// It touched the fixed lines, but kept their meaning.
    Refactored,
    /// It adapted the fixed lines to a new function or language, or removed a call that is not known to have protected
    /// them.
    Indirect,
    /// Something stronger than inference names another commit.
    Overruled,
    /// A test cannot tell it from its neighbours.
    Unsettled,
    /// There is no fix, only lines that the user suspects.
    LinesOnly,
    /// There is no fix, only the lines where the bug came to light.
    TraceOnly,
}

impl Doubt {
    /// Returns the doubt that hangs over every answer for a bug with no fix, and `None` for a fix.
    pub fn about(subject: &Subject) -> Option<Self> {
        match subject {
            Subject::Fix(_) => None,
            Subject::Lines(_) => Some(Self::LinesOnly),
            Subject::Trace { .. } | Subject::Test(_) => Some(Self::TraceOnly),
        }
    }

    /// Returns the highest confidence that an answer with this doubt can have.
    fn ceiling(self) -> Confidence {
        match self {
            Self::OwnerHidden | Self::Unsettled | Self::Refactored | Self::TraceOnly => Confidence::Low,
            Self::SearchCut | Self::Listed | Self::Indirect | Self::Overruled | Self::LinesOnly => Confidence::Medium,
        }
    }

    pub fn lacks_fix(self) -> bool {
        matches!(self, Self::LinesOnly | Self::TraceOnly)
    }

    /// Tells whether no probability may be shown, since the weights were fitted to whole histories and to fixes, and
    /// overrate indirect evidence.
    fn voids_probability(self) -> bool {
        matches!(self, Self::OwnerHidden | Self::SearchCut | Self::Unsettled | Self::Refactored | Self::Indirect)
            || self.lacks_fix()
    }

    pub fn is_about_missing_history(self) -> bool {
        matches!(self, Self::OwnerHidden | Self::SearchCut)
    }
}

impl Basis {
    /// Tells whether the basis comes from outside our inference, so that no doubt about the inference touches it.
    pub fn is_given(self) -> bool {
        matches!(self, Self::Revert | Self::Declared | Self::Assumed | Self::Proved)
    }

    /// Returns what the ranking said of the candidate, before any language model was asked.
    pub fn support(self) -> Support {
        match self {
            Self::Inferred(support) | Self::Consulted { offline: support, .. } => support,
            Self::Revert | Self::Declared | Self::Assumed | Self::Proved => Support::Weak,
        }
    }

    /// Returns the probability to show, or `None` when there is none that would be true of this answer.
    pub fn probability(self, doubts: &[Doubt]) -> Option<f64> {
        match (self, self.support()) {
            // The ranking's probability is not that of an answer which overrules it.
            (Self::Consulted { overrules: true, .. }, _) => None,
            // Nor of one that the model lifts to another level.
            (Self::Consulted { offline, .. }, _)
                if self.confidence(doubts) > Self::Inferred(offline).confidence(doubts) =>
            {
                None
            }
            _ if doubts.iter().any(|doubt| doubt.voids_probability()) => None,
            (_, Support::Probability(probability)) => Some(probability),
            (_, Support::Unrivalled | Support::Weak) => None,
        }
    }

    pub fn confidence(self, doubts: &[Doubt]) -> Confidence {
        let level = match self {
            Self::Revert | Self::Declared | Self::Assumed | Self::Proved => return Confidence::High,
            Self::Inferred(Support::Probability(HIGH_FROM..)) => Confidence::High,
            Self::Inferred(Support::Probability(MEDIUM_FROM..) | Support::Unrivalled) => Confidence::Medium,
            Self::Inferred(Support::Probability(_) | Support::Weak) => Confidence::Low,
            Self::Consulted { conviction, trusted, offline, .. } => {
                let offline = Self::Inferred(offline).confidence(doubts);
                match conviction {
                    ModelCertainty::Certain if trusted => Confidence::High,
                    ModelCertainty::Certain | ModelCertainty::Sure => offline.max(Confidence::Medium),
                    ModelCertainty::Unsure => offline.min(Confidence::Medium),
                }
            }
        };
        doubts.iter().map(|doubt| doubt.ceiling()).fold(level, Confidence::min)
    }
}

/// Returns a probability as a percentage. Rounding down keeps it within its level of confidence, and short of certainty.
pub fn percent(probability: f64) -> String {
    match (probability * 100.0) as u32 {
        0 => "<1%".into(),
        percent => format!("{}%", percent.min(99)),
    }
}
