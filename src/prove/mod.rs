//! Settling an answer by running a test.

mod close_call;

pub use close_call::suggest_bisection;
