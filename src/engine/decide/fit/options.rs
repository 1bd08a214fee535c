//! What a fit is asked to do, and the schedule that follows from it.

use crate::data::{Goal, Signal, SignalGroup, Weights};

/// Says which weights to fit, and from where.
pub struct TrainingOptions<'a> {
    /// The weights to adjust, or `None` to fit from nothing. The result is also pulled towards them, which lets a few
    /// fixes suffice.
    pub start: Option<&'a Weights>,
    pub goal: Goal,
    /// A group of signals to do without, in order to measure what it is worth.
    pub without: Option<SignalGroup>,
}

/// How long and how fast a fit runs, and how it is kept from learning its examples by heart.
pub(super) struct TrainingSchedule {
    /// The number of passes over all the examples.
    pub epochs: usize,
    /// The number of examples in each step.
    pub batch_size: usize,
    /// The learning rate at the start. It falls evenly to nothing.
    pub rate: f32,
    /// Each fix hides this share of the signals at random, so that the model leans on no single one.
    pub dropout: f32,
    /// The pull towards the resting weights that is applied directly, in each step.
    pub decay: f32,
    /// The pull towards the resting weights that is added to the gradient of a whole batch.
    pub ridge: f32,
}

/// This schedule fits from nothing, which takes thousands of fixes.
const FROM_NOTHING: TrainingSchedule =
    TrainingSchedule { epochs: 14, batch_size: 32, rate: 3e-3, dropout: 0.15, decay: 0.1, ridge: 0.0 };

/// This schedule adjusts given weights, so it moves slowly and is pulled back hard. Its epochs are the most it may
/// take.
const ADJUSTING: TrainingSchedule = TrainingSchedule { epochs: 30, rate: 1e-3, decay: 1.0, ..FROM_NOTHING };
/// An adjustment takes as many epochs as show it about this many examples in all, but at least a few.
const EXAMPLES_SHOWN_TO_ADJUST: usize = 3000;
const MIN_EPOCHS_TO_ADJUST: usize = 4;

/// Labelled vulnerabilities are few and come from few projects, so they are fitted in one batch under a heavy penalty.
/// The ridge is that of one example.
const FOR_VULNERABILITIES: TrainingSchedule =
    TrainingSchedule { epochs: 150, batch_size: usize::MAX, rate: 1e-2, dropout: 0.0, decay: 0.0, ridge: 5.0 };

impl TrainingOptions<'_> {
    pub(super) fn schedule(&self, example_count: usize) -> TrainingSchedule {
        if self.goal == Goal::Vulnerability {
            TrainingSchedule { ridge: FOR_VULNERABILITIES.ridge * example_count as f32, ..FOR_VULNERABILITIES }
        } else if self.start.is_some() {
            let epochs = EXAMPLES_SHOWN_TO_ADJUST / example_count.max(1);
            TrainingSchedule { epochs: epochs.clamp(MIN_EPOCHS_TO_ADJUST, ADJUSTING.epochs), ..ADJUSTING }
        } else {
            FROM_NOTHING
        }
    }

    /// Tells whether a signal gets a fitted weight.
    pub(super) fn uses(&self, signal: Signal) -> bool {
        match signal.group() {
            // These have weights that are set by hand.
            SignalGroup::Rules => false,
            group => Some(group) != self.without,
        }
    }
}
