//! Git's deltas, which store an object in a pack as edits of another. The format is that of gitformat-pack(5).
//!
//! A delta holds the size of its base and of its result, and then instructions that each copy a part of the base or
//! insert literal bytes.

use crate::base::limits;

/// This bit marks an instruction that copies. In a byte of a size, it says that another byte follows.
const HIGH_BIT: u8 = 0x80;
/// The bits below the high one hold the content of a byte.
const LOW_BITS: usize = 7;
/// A copy that gives its length as zero takes this many bytes.
const DEFAULT_COPY_LENGTH: usize = 0x10000;
/// A size that is written with more bytes than this is far beyond any that we read.
const MAX_SIZE_BYTES: usize = 5;

/// Returns the object that a delta makes of its base, or `None` when the delta is damaged or the object too large.
pub fn apply_delta(base: &[u8], mut delta: &[u8]) -> Option<Vec<u8>> {
    let base_size = take_size(&mut delta)?;
    let result_size = take_size(&mut delta)?;
    if base_size != base.len() || result_size > limits::FILE_BYTES {
        return None;
    }
    let mut result = Vec::with_capacity(result_size);
    while let Some(&instruction) = delta.split_off_first() {
        let piece = match instruction {
            0 => return None,
            1..HIGH_BIT => delta.split_off(..usize::from(instruction))?,
            HIGH_BIT.. => take_copy(instruction, &mut delta, base)?,
        };
        if result.len() + piece.len() > result_size {
            return None;
        }
        result.extend_from_slice(piece);
    }
    (result.len() == result_size).then_some(result)
}

/// Takes the operands of a copy from the delta, and returns the part of the base that they name.
fn take_copy<'a>(instruction: u8, delta: &mut &[u8], base: &'a [u8]) -> Option<&'a [u8]> {
    // The operands are four bytes of offset and three of length. Each low bit of the instruction says whether one of
    // those bytes is written out, and the others are zero.
    let mut operands = [0u8; size_of::<u64>()];
    for bit in (0..LOW_BITS).filter(|bit| instruction & (1 << bit) != 0) {
        operands[bit] = *delta.split_off_first()?;
    }
    let operands = u64::from_le_bytes(operands);
    let offset = operands as u32 as usize;
    let length = match (operands >> u32::BITS) as usize {
        0 => DEFAULT_COPY_LENGTH,
        length => length,
    };
    base.get(offset..)?.get(..length)
}

/// Takes a size from the start of the delta. It is written seven bits to a byte, lowest first.
fn take_size(delta: &mut &[u8]) -> Option<usize> {
    let mut size = 0;
    for index in 0..MAX_SIZE_BYTES {
        let byte = *delta.split_off_first()?;
        size |= usize::from(byte & !HIGH_BIT) << (LOW_BITS * index);
        if byte & HIGH_BIT == 0 {
            return Some(size);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_delta_copies_and_inserts_and_a_damaged_one_gives_nothing() {
        let delta = [6, 5, 0x91, 2, 3, 2, b'x', b'y'];
        assert_eq!(apply_delta(b"abcdef", &delta).unwrap(), b"cdexy");
        assert_eq!(apply_delta(b"abcde", &delta), None);
        for length in 0..delta.len() {
            assert_eq!(apply_delta(b"abcdef", &delta[..length]), None);
        }
    }
}
