//! The scales on which signals are kept, so that all of them are of about the same size.

/// Returns the logarithm of one more than the count, so that nothing gives 0.
pub fn log_count(count: impl TryInto<u32>) -> f32 {
    (count.try_into().unwrap_or(u32::MAX) as f32).ln_1p()
}

/// Returns 1 when the condition holds, and 0 otherwise.
pub fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

/// Returns 1 for rank 0, a half for rank 1, a third for rank 2, and so on.
pub fn reciprocal_rank(rank: usize) -> f32 {
    1.0 / (1 + rank) as f32
}

/// Returns `part` as a share of `whole`, where an empty whole counts as one.
pub fn share_of(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

/// Adds an amount to a sum that is kept as its logarithm.
pub fn add_to_log(logarithm: &mut f32, amount: f32) {
    *logarithm = (logarithm.exp() + amount).ln();
}
