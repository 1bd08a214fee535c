//! Generates completion scripts, in the form that each shell's git completion looks for.

pub mod bash;
mod definition;
pub mod fish;
pub mod zsh;
