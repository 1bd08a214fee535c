//! Tells whether some English words speak of a fault, such as "a memory leak", and not of a feature.

#[rustfmt::skip]
const FAULTS: &[&str] = &[
    "breakage", "bug", "corruption", "crash", "deadlock", "defect", "deref", "dereference", "error", "exception", "failure", "fault",
    "flakiness", "flaw", "free", "hang", "inconsistency", "issue", "leak", "mismatch", "mistake", "npe", "omission", "one",
    "overflow", "oversight", "panic", "problem", "race", "regression", "segfault", "slowdown", "typo", "underflow",
    "vulnerability", "warning",
];

/// A noun before one of these words is what its phrase is about: "error" is so in "an error in", but not in "error
/// handling".
#[rustfmt::skip]
pub(super) const AFTER_A_MAIN_NOUN: &[&str] = &[
    "about", "after", "at", "between", "condition", "during", "for", "from", "here", "if", "in", "of", "on", "that", "when", "where",
    "which", "while", "with",
];

/// These words can stand between a noun and its verb, as in "the leak was probably first introduced".
#[rustfmt::skip]
pub(super) const AUXILIARIES: &[&str] = &[
    "accidentally", "actually", "all", "also", "apparently", "appears", "are", "be", "been", "both", "first", "got", "had",
    "has", "have", "i", "inadvertently", "initially", "is", "likely", "may", "might", "most", "originally", "possibly",
    "probably", "re", "recently", "seems", "to", "unintentionally", "was", "we", "were",
];

/// Tells whether a fault is the main noun of some phrase among the words, which are in lower case and keep their commas.
pub(super) fn speak_of_a_fault(words: &[&str]) -> bool {
    (0..words.len()).any(|index| is_fault(words[index]) && is_main_noun(words, index))
}

fn is_main_noun(words: &[&str], index: usize) -> bool {
    words[index].ends_with(',')
        || words.get(index + 1).is_none_or(|next| AFTER_A_MAIN_NOUN.contains(next) || AUXILIARIES.contains(next))
}

fn is_fault(word: &str) -> bool {
    let word = word.trim_end_matches(',');
    // "One" and "free" are faults only as the end of "off-by-one" and "double-free".
    if matches!(word, "one" | "ones" | "free" | "frees") {
        return false;
    }
    let noun = word.rsplit('-').next().unwrap_or(word);
    let possible_singulars = [Some(noun), noun.strip_suffix('s'), noun.strip_suffix("es")];
    possible_singulars.into_iter().flatten().any(|singular| FAULTS.contains(&singular))
}
