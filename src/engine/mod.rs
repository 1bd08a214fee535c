//! Reads history and ranks commits. `select` tells fixes from other commits, `gather` collects the candidates for one
//! fix, `decide` ranks them, and `dataset` measures and labels every commit of a range.

pub mod dataset;
pub mod decide;
pub mod gather;
pub mod select;
