//! The Adam optimiser, which moves each weight by its recent mean slope, divided by the recent size of that slope.

use super::options::TrainingSchedule;
use crate::data::Weights;

/// In each step, the running mean of a slope keeps the first share of its old value, and takes the second from the new
/// slope. The second is written out because `1.0 - 0.9` is not exactly `0.1`.
const MEAN_KEPT: f32 = 0.9;
const MEAN_TAKEN: f32 = 0.1;
/// These are the same shares for the running mean of the slope's square.
const SQUARE_KEPT: f32 = 0.99;
const SQUARE_TAKEN: f32 = 0.01;
/// This is added to the size of a slope, so that nothing is divided by zero.
const MIN_SIZE: f32 = 1e-6;

/// The state of the optimiser during one fit.
pub struct AdamOptimiser<'a> {
    schedule: &'a TrainingSchedule,
    /// One for each weight, in the order of `parameters`.
    states: Vec<ParameterState>,
    steps_taken: i32,
    total_steps: usize,
}

/// What the optimiser remembers about one weight.
struct ParameterState {
    /// The value that the weight is pulled towards.
    resting_value: f32,
    mean_slope: f32,
    mean_square: f32,
}

impl<'a> AdamOptimiser<'a> {
    /// Every step will pull the weights towards `resting`, as hard as the schedule says.
    pub fn new(schedule: &'a TrainingSchedule, mut resting: Weights, example_count: usize) -> Self {
        let states = parameters(&mut resting)
            .map(|value| ParameterState { resting_value: *value, mean_slope: 0.0, mean_square: 0.0 })
            .collect();
        let total_steps = schedule.epochs * example_count.div_ceil(schedule.batch_size);
        Self { schedule, states, steps_taken: 0, total_steps }
    }

    /// Moves the weights one step down the gradient of a batch.
    pub fn step(&mut self, weights: &mut Weights, mut gradient: Weights) {
        self.steps_taken += 1;
        let TrainingSchedule { rate, decay, ridge, .. } = *self.schedule;
        let rate = rate * (1.0 - self.steps_taken as f32 / (self.total_steps + 1) as f32);
        // Both running means start at zero, so the early ones are too small by these factors.
        let mean_shortfall = 1.0 - MEAN_KEPT.powi(self.steps_taken);
        let square_shortfall = 1.0 - SQUARE_KEPT.powi(self.steps_taken);
        for ((value, slope), state) in parameters(weights).zip(parameters(&mut gradient)).zip(&mut self.states) {
            let excess = *value - state.resting_value;
            let slope = *slope + ridge * excess;
            state.mean_slope = MEAN_KEPT * state.mean_slope + MEAN_TAKEN * slope;
            state.mean_square = SQUARE_KEPT * state.mean_square + SQUARE_TAKEN * slope * slope;
            let size = (state.mean_square / square_shortfall).sqrt() + MIN_SIZE;
            *value -= rate * (state.mean_slope / mean_shortfall / size + decay * excess);
        }
    }
}

/// Returns every number that is fitted, always in the same order.
fn parameters(weights: &mut Weights) -> impl Iterator<Item = &mut f32> {
    let inputs = weights.inputs.iter_mut().flat_map(|input| input.hidden.iter_mut().chain([&mut input.direct]));
    inputs.chain(&mut weights.bias).chain(&mut weights.output)
}
