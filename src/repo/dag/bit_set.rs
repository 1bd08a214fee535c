//! A set of small numbers, which stand for commits by their positions in some list.

const WORD_BITS: usize = u64::BITS as usize;

/// A set of positions that takes one bit for each, and grows as needed.
#[derive(Clone, Debug, Default)]
pub struct BitSet {
    words: Vec<u64>,
}

impl BitSet {
    pub fn contains(&self, position: usize) -> bool {
        self.words.get(position / WORD_BITS).is_some_and(|word| word & bit_of(position) != 0)
    }

    /// Adds the position, and tells whether it was new.
    pub fn insert(&mut self, position: usize) -> bool {
        let is_new = !self.contains(position);
        self.grow_to(position / WORD_BITS + 1);
        self.words[position / WORD_BITS] |= bit_of(position);
        is_new
    }

    pub fn remove(&mut self, position: usize) {
        if let Some(word) = self.words.get_mut(position / WORD_BITS) {
            *word &= !bit_of(position);
        }
    }

    /// Keeps only the positions that the other set has too.
    pub fn intersect_with(&mut self, other: &Self) {
        self.words.truncate(other.words.len());
        for (word, other_word) in self.words.iter_mut().zip(&other.words) {
            *word &= other_word;
        }
    }

    /// Adds every position of the other set.
    pub fn union_with(&mut self, other: &Self) {
        self.grow_to(other.words.len());
        for (word, other_word) in self.words.iter_mut().zip(&other.words) {
            *word |= other_word;
        }
    }

    /// Returns the lowest position, or `None` when the set is empty.
    pub fn first(&self) -> Option<usize> {
        let index = self.words.iter().position(|&word| word != 0)?;
        Some(index * WORD_BITS + self.words[index].trailing_zeros() as usize)
    }

    fn grow_to(&mut self, word_count: usize) {
        if self.words.len() < word_count {
            self.words.resize(word_count, 0);
        }
    }
}

impl FromIterator<usize> for BitSet {
    fn from_iter<I: IntoIterator<Item = usize>>(positions: I) -> Self {
        let mut set = Self::default();
        for position in positions {
            set.insert(position);
        }
        set
    }
}

/// Returns the bit that stands for a position within its word.
fn bit_of(position: usize) -> u64 {
    1 << (position % WORD_BITS)
}
