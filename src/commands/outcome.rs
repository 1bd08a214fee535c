//! Says how an action that ran to its end went.

/// How an action ended, when no error stopped it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ActionOutcome {
    Success,
    /// Some fix could not be analysed, or some trailer is wrong. The rest of the output is whole.
    SomeFailed,
}

impl ActionOutcome {
    pub fn from_failures(failures: usize) -> Self {
        if failures == 0 { Self::Success } else { Self::SomeFailed }
    }
}
