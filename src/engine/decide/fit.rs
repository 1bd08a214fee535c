//! Fitting weights: Adam on the log-likelihood that a softmax over each pool gives the true culprits.

use super::network::softmax;
use crate::data::{Goal, HIDDEN, Id, NetworkInput, Signal, SignalGroup, Signals, Weights};
use crate::engine::gather::Pool;

/// Keeps a signal that seldom varies from being blown up by standardising.
const LEAST_VARIANCE: f32 = 0.02;

/// How far the true weight of a signal may lie from its prior. Declared culprits were mostly found with blame, so labels
/// flatter whichever commit touched the line last, and must not overrule these lightly.
const PRIOR_SPREAD: f32 = 0.15;

/// Scales every score. Without it, answers in other projects are right two points less often than they say.
const TEMPERING: f32 = 0.94;

/// One fix's pool: each row's signals, and whether it is a right answer. The first row stands for "none of these".
#[deprecated(note = "use Option<RankingExample>, made by RankingExample::new(&ranking.pool, truth)")]
pub type Example = Vec<(Signals, bool)>;

/// One fix's shortlist with its right answers marked, from which weights are fitted.
pub struct RankingExample(Example);

impl RankingExample {
    /// Returns `None` for an empty shortlist, which leaves nothing to choose between.
    pub fn new(shortlist: &Pool, culprits: &[Id]) -> Option<Self> {
        let candidates = &shortlist.suspects;
        let is_elsewhere = !candidates.iter().any(|candidate| culprits.contains(&candidate.id));
        let mut rows = vec![(shortlist.outside.clone(), is_elsewhere)];
        rows.extend(candidates.iter().map(|candidate| (candidate.signals.clone(), culprits.contains(&candidate.id))));
        (!candidates.is_empty()).then_some(Self(rows))
    }
}

pub fn fit_weights(examples: &[&RankingExample], training: &Training<'_>) -> Weights {
    fit(&examples.iter().map(|example| &example.0).collect::<Vec<_>>(), training)
}

#[deprecated(note = "rename: TrainingOptions")]
pub struct Training<'a> {
    /// Weights to adjust. They are also what the result is pulled towards, which lets a few fixes suffice.
    pub start: Option<&'a Weights>,
    pub goal: Goal,
    /// A group of signals to do without.
    pub without: Option<SignalGroup>,
}

struct Schedule {
    epochs: usize,
    batch: usize,
    rate: f32,
    /// Each fix hides this share of the signals at random, so that the model leans on no single one.
    dropout: f32,
    /// Two pulls towards the starting weights: decay in each step, and a ridge penalty on a whole batch.
    decay: f32,
    ridge: f32,
}

impl Training<'_> {
    fn schedule(&self, examples: usize) -> Schedule {
        let many = Schedule { epochs: 14, batch: 32, rate: 3e-3, dropout: 0.15, decay: 0.1, ridge: 0.0 };
        match self.start {
            // Labelled vulnerabilities are few, so they get a plain weighted sum under a heavy penalty.
            _ if self.goal == Goal::Vulnerability => {
                Schedule { epochs: 300, batch: examples, rate: 1e-2, dropout: 0.0, decay: 0.0, ridge: 270.0 }
            }
            Some(_) => Schedule { epochs: (3000 / examples).clamp(4, 30), rate: 1e-3, decay: 1.0, ..many },
            None => many,
        }
    }

    /// Age and the style of messages say more about one project than about flaws.
    fn uses(&self, signal: Signal) -> bool {
        match signal.group() {
            SignalGroup::Rules => false,
            SignalGroup::Commit | SignalGroup::Rivals if self.goal == Goal::Vulnerability => false,
            group => Some(group) != self.without,
        }
    }
}

/// The same examples in the same order always give the same weights.
#[deprecated(
    note = "use fit_weights(&[&RankingExample], training); RankingExample::new already leaves out empty shortlists"
)]
pub fn fit(examples: &[&Example], training: &Training<'_>) -> Weights {
    let mut random = fastrand::Rng::with_seed(1);
    let mut weights = training.start.cloned().unwrap_or_else(|| initial(examples, training.goal, &mut random));
    let Schedule { epochs, batch, rate, dropout, decay, ridge } = training.schedule(examples.len().max(1));
    let rest: Vec<f32> =
        parameters(&mut training.start.cloned().unwrap_or_else(|| priors(&weights))).map(|value| *value).collect();
    let mut moments = vec![(0.0f32, 0.0f32); rest.len()];
    let (mut order, steps) = (examples.to_vec(), epochs * examples.len().div_ceil(batch));
    let mut step = 0;
    for _ in 0..epochs {
        random.shuffle(&mut order);
        for batch in order.chunks(batch) {
            let mut gradient = zeros();
            for example in batch {
                let kept = Signal::ALL.iter().map(|&signal| {
                    if training.uses(signal) && random.f32() >= dropout { 1.0 / (1.0 - dropout) } else { 0.0 }
                });
                accumulate(&weights, example, &kept.collect::<Vec<_>>(), &mut gradient);
            }
            hold_to_priors(&mut weights, &mut gradient, batch.len() as f32 / examples.len() as f32);
            step += 1;
            let rate = rate * (1.0 - step as f32 / (steps + 1) as f32);
            let (first_bias, second_bias) = (1.0 - 0.9f32.powi(step), 1.0 - 0.99f32.powi(step));
            for (((value, slope), (first, second)), rest) in
                parameters(&mut weights).zip(parameters(&mut gradient)).zip(&mut moments).zip(&rest)
            {
                let slope = *slope + ridge * (*value - rest);
                (*first, *second) = (0.9 * *first + 0.1 * slope, 0.99 * *second + 0.01 * slope * slope);
                *value -=
                    rate * (*first / first_bias / ((*second / second_bias).sqrt() + 1e-6) + decay * (*value - rest));
            }
        }
    }
    weights
        .inputs
        .iter_mut()
        .zip(Signal::ALL)
        .filter(|(_, signal)| !training.uses(**signal))
        .for_each(|(input, _)| *input = NetworkInput::UNUSED);
    if training.goal == Goal::Vulnerability {
        // A weighted sum cannot tell when the culprit is outside the pool, so that share is held back from every answer.
        weights.trust = examples.iter().filter(|example| !example[0].1).count() as f32 / examples.len().max(1) as f32;
    } else if training.start.is_none() {
        let scores = weights.inputs.iter_mut().map(|input| &mut input.direct).chain(&mut weights.output);
        scores.for_each(|weight| *weight *= TEMPERING);
    }
    weights
}

/// A signal with a prior stays a plain weight, which it takes many fixes to move. `share` is of all the examples.
fn hold_to_priors(weights: &mut Weights, gradient: &mut Weights, share: f32) {
    for ((signal, input), slope) in Signal::ALL.iter().zip(&mut weights.inputs).zip(&mut gradient.inputs) {
        if signal.prior() != 0.0 {
            (input.hidden, slope.hidden) = ([0.0; HIDDEN], [0.0; HIDDEN]);
            slope.direct += share * (input.direct / input.scale - signal.prior()) / input.scale / PRIOR_SPREAD.powi(2);
        }
    }
}

fn zeros() -> Weights {
    Weights {
        inputs: vec![NetworkInput::UNUSED; Signal::ALL.len()],
        bias: [0.0; HIDDEN],
        output: [0.0; HIDDEN],
        trust: 1.0,
    }
}

/// Labelled vulnerabilities are too few to teach that a line is sound before the very tokens that the fix corrects.
fn prior(signal: Signal, goal: Goal) -> f32 {
    match (goal, signal) {
        (Goal::Vulnerability, Signal::EditedTokens) => 3.0,
        (Goal::Vulnerability, Signal::PredatesTokens) => -3.0,
        _ => signal.prior(),
    }
}

/// What fresh weights are pulled towards.
fn priors(initial: &Weights) -> Weights {
    let inputs = initial.inputs.iter().map(|input| NetworkInput { direct: input.direct, ..NetworkInput::UNUSED });
    Weights { inputs: inputs.collect(), ..zeros() }
}

/// A hidden layer that starts at zero gets no gradient, and stays there.
fn initial(examples: &[&Example], goal: Goal, random: &mut fastrand::Rng) -> Weights {
    let with_hidden_layer = goal == Goal::Regression;
    let rows = || examples.iter().flat_map(|example| example.iter().map(|(signals, _)| signals));
    let count = rows().count().max(1) as f64;
    let mut layer = |spread: f32| {
        std::array::from_fn(|_| if with_hidden_layer { (random.f32() * 2.0 - 1.0) * spread } else { 0.0 })
    };
    let input = |&signal: &Signal| {
        let mean_of =
            |power: i32| (rows().map(|signals| f64::from(signals[signal]).powi(power)).sum::<f64>() / count) as f32;
        let mean = mean_of(1);
        // The odds of "none of these" must be free to find their level, so a small scale weakens the pull on them.
        let freedom = if signal == Signal::Outside && !with_hidden_layer { 10.0 } else { 1.0 };
        let scale = (mean_of(2) - mean * mean + LEAST_VARIANCE).sqrt() / freedom;
        NetworkInput { mean, scale, direct: prior(signal, goal) * scale, hidden: layer(0.08) }
    };
    Weights { inputs: Signal::ALL.iter().map(input).collect(), bias: [0.0; HIDDEN], output: layer(0.17), trust: 1.0 }
}

fn parameters(weights: &mut Weights) -> impl Iterator<Item = &mut f32> {
    let inputs = weights.inputs.iter_mut().flat_map(|input| input.hidden.iter_mut().chain([&mut input.direct]));
    inputs.chain(&mut weights.bias).chain(&mut weights.output)
}

fn accumulate(weights: &Weights, example: &Example, kept: &[f32], gradient: &mut Weights) {
    let standardised = |signals: &Signals| {
        weights
            .inputs
            .iter()
            .zip(signals.0)
            .zip(kept)
            .map(|((input, value), kept)| input.standardise(value) * kept)
            .collect()
    };
    let rows: Vec<Vec<f32>> = example.iter().map(|(signals, _)| standardised(signals)).collect();
    let (scores, hidden): (Vec<f32>, Vec<_>) = rows.iter().map(|row| weights.forward(row.iter().copied())).unzip();
    let probabilities = softmax(&scores);
    let right: f64 =
        probabilities.iter().zip(example).filter(|(_, (_, right))| *right).map(|(probability, _)| probability).sum();
    for (((row, hidden), probability), (_, is_right)) in rows.iter().zip(hidden).zip(&probabilities).zip(example) {
        let error = (probability - if *is_right { probability / right.max(1e-300) } else { 0.0 }) as f32;
        if error.abs() < 1e-4 {
            continue;
        }
        let through: [f32; HIDDEN] =
            std::array::from_fn(|unit| if hidden[unit] > 0.0 { error * weights.output[unit] } else { 0.0 });
        for unit in 0..HIDDEN {
            gradient.output[unit] += error * hidden[unit];
            gradient.bias[unit] += through[unit];
        }
        for (input, value) in gradient.inputs.iter_mut().zip(row) {
            input.direct += error * value;
            input.hidden.iter_mut().zip(through).for_each(|(sum, through)| *sum += through * value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fitting_finds_the_signal_that_tells_unless_its_group_is_left_out() {
        let row = |owns: f32| {
            let mut signals = Signals::default();
            signals[Signal::Owns] = owns;
            (signals, owns > 0.0)
        };
        let example: Example = vec![row(0.0), row(1.0), row(0.0)];
        let margin = |without| {
            let weights = fit(&[&example; 200], &Training { start: None, goal: Goal::Regression, without });
            weights.score(&example[1].0) - weights.score(&example[0].0)
        };
        assert!(margin(None) > 1.0);
        assert_eq!(margin(Some(SignalGroup::Blame)), 0.0);
    }
}
