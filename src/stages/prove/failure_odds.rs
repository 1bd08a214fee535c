//! Estimates, for every commit at once, the odds that the test fails there.
//!
//! Those are the odds that the culprit is the commit or one of its ancestors. Counting shared ancestors only once at
//! every merge would take quadratic time. So the odds are gathered into a few hundred *lumps*, each commit notes which
//! lumps lie among its ancestors, and a merge adds those lumps that its first parent lacks.

use super::bisection::Bisection;

const WORD_BITS: usize = u64::BITS as usize;
/// A set of lumps has this many words. More would make merges more exact, and cost memory for every commit.
const WORDS: usize = 4;
const MAX_LUMPS: usize = WORDS * WORD_BITS;
/// The lumps are sized as if there were this many fewer, so that rounding cannot make too many.
const SPARE_LUMPS: usize = 2;

/// A set of lumps, with one bit for the index of each.
#[derive(Clone, Copy, Default)]
struct LumpSet {
    words: [u64; WORDS],
}

impl LumpSet {
    fn insert(&mut self, lump: usize) {
        self.words[lump / WORD_BITS] |= 1 << (lump % WORD_BITS);
    }

    fn union_with(&mut self, other: Self) {
        for (word, other_word) in self.words.iter_mut().zip(other.words) {
            *word |= other_word;
        }
    }

    /// Calls `visit` for each lump of this set that `other` lacks, in ascending order.
    fn for_each_not_in(self, other: Self, mut visit: impl FnMut(usize)) {
        for index in 0..WORDS {
            let mut bits = self.words[index] & !other.words[index];
            while bits != 0 {
                visit(index * WORD_BITS + bits.trailing_zeros() as usize);
                // This clears the lowest bit that is set.
                bits &= bits - 1;
            }
        }
    }
}

/// The odds of some suspects, gathered into lumps.
struct Lumps {
    /// These are the odds of each lump, by its index.
    odds: Vec<f64>,
    /// This holds a set for each commit. At first it has only the lump that ends at that commit, if one does.
    of_commit: Vec<LumpSet>,
}

impl Lumps {
    /// Makes a lump of each likely suspect, and one of each run of unlikely suspects that together weigh as much.
    fn gather(bisection: &Bisection, suspects: &[usize]) -> Self {
        let lump_size = bisection.total_odds(suspects) / (MAX_LUMPS - SPARE_LUMPS) as f64;
        let commit_count = bisection.topology().commit_count();
        let mut lumps = Self { odds: Vec::new(), of_commit: vec![LumpSet::default(); commit_count] };
        let mut loose_odds = 0.0;
        for &commit in suspects {
            let odds = bisection.odds(commit);
            if odds >= lump_size {
                lumps.add(commit, odds);
            } else {
                loose_odds += odds;
                if loose_odds >= lump_size {
                    lumps.add(commit, std::mem::take(&mut loose_odds));
                }
            }
        }
        lumps
    }

    fn add(&mut self, commit: usize, odds: f64) {
        if self.odds.len() < MAX_LUMPS {
            self.of_commit[commit].insert(self.odds.len());
            self.odds.push(odds);
        }
    }
}

/// Returns the odds of failing at each position, if the culprit is among these suspects. They must be in ascending
/// order, and the answer holds only for positions from the first of them to the last.
pub fn odds_of_failing(bisection: &Bisection, suspects: &[usize]) -> Vec<f64> {
    let topology = bisection.topology();
    let mut lumps = Lumps::gather(bisection, suspects);
    let mut failing = vec![0.0; topology.commit_count()];
    for &commit in suspects {
        failing[commit] = bisection.odds(commit);
    }
    let newest = suspects.first().copied().unwrap_or(0);
    let oldest = suspects.last().copied().unwrap_or(0);
    for commit in (newest..=oldest).rev() {
        let Some((&first_parent, merged_parents)) = topology.parents(commit).split_first() else { continue };
        let mut counted = lumps.of_commit[commit];
        failing[commit] += failing[first_parent];
        counted.union_with(lumps.of_commit[first_parent]);
        for &parent in merged_parents {
            lumps.of_commit[parent].for_each_not_in(counted, |lump| failing[commit] += lumps.odds[lump]);
            counted.union_with(lumps.of_commit[parent]);
        }
        lumps.of_commit[commit] = counted;
    }
    failing
}
