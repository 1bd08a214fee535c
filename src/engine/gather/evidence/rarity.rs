//! Measures how rare the words of a fix are among the messages, or the diffs, that were read for that fix.

use rustc_hash::FxHashMap;

use crate::engine::gather::fix::{FixProfile, SearchResults};
use crate::text::message::WordStems;

/// A short history proves no word rare, so rarity is measured as if the logarithm of the number of texts were at least
/// this large.
const MIN_LOG_OF_TEXTS: f32 = 4.0;

/// When a text has this many times more words than we count, it is quicker to look our words up in the text than to
/// look its words up among ours.
const LONG_TEXT_RATIO: usize = 4;

/// Says how telling each of a fix's words is, from 0 for a word in every text to 1 for a word in a single text.
pub struct WordRarity {
    /// For each word, the number of texts that hold it.
    texts_with_word: FxHashMap<u32, u32>,
    texts_counted: usize,
    rarities: FxHashMap<u32, f32>,
}

impl WordRarity {
    /// Counts the words of the fix's message and code in every commit message that has been read so far.
    pub fn in_messages(profile: &FixProfile, results: &SearchResults) -> Self {
        let mut rarity = Self::of_words(profile.message_words.iter().chain(profile.code_words.iter()));
        rarity.count_new_messages(results);
        rarity
    }

    /// Counts the words of the fix's message in the code that each edit adds.
    pub(super) fn in_added_code(profile: &FixProfile, results: &SearchResults) -> Self {
        let mut rarity = Self::of_words(profile.message_words.iter());
        rarity.count_texts(results.edits.iter().map(|edit| &edit.digest.words));
        rarity
    }

    fn of_words(words: impl Iterator<Item = u32>) -> Self {
        let texts_with_word = words.map(|word| (word, 0)).collect();
        Self { texts_with_word, texts_counted: 0, rarities: FxHashMap::default() }
    }

    /// Counts the messages that the search has read since the last count. The search only ever appends messages.
    pub(super) fn count_new_messages(&mut self, results: &SearchResults) {
        let new_messages = &results.messages[self.texts_counted..];
        self.count_texts(new_messages.iter().map(|message| &message.parsed.message));
    }

    fn count_texts<'a>(&mut self, texts: impl Iterator<Item = &'a WordStems>) {
        for text in texts {
            self.count_text(text);
        }
        let total = self.texts_counted as f32 + 1.0;
        let scale = total.ln().max(MIN_LOG_OF_TEXTS);
        for (&word, &count) in &self.texts_with_word {
            self.rarities.insert(word, ((total / count.max(1) as f32).ln() / scale).powi(2));
        }
    }

    fn count_text(&mut self, text: &WordStems) {
        self.texts_counted += 1;
        if text.iter().len() > LONG_TEXT_RATIO * self.texts_with_word.len() {
            for (&word, count) in &mut self.texts_with_word {
                *count += u32::from(text.contains(word));
            }
        } else {
            for word in text.iter() {
                if let Some(count) = self.texts_with_word.get_mut(&word) {
                    *count += 1;
                }
            }
        }
    }

    /// Returns the rarity of a word, or `None` when it is not among the words that were counted.
    pub(super) fn of(&self, word: u32) -> Option<f32> {
        self.rarities.get(&word).copied()
    }

    /// Returns the summed rarity of the words that both sets have. `of_fix` must be among the words that were counted.
    pub(super) fn shared(&self, of_fix: &WordStems, of_commit: &WordStems) -> f32 {
        if of_fix.iter().len() < of_commit.iter().len() {
            self.sum_over(of_fix, of_commit)
        } else {
            self.sum_over(of_commit, of_fix)
        }
    }

    fn sum_over(&self, fewer: &WordStems, more: &WordStems) -> f32 {
        let counted = fewer.iter().filter_map(|word| Some((word, self.of(word)?)));
        counted.filter(|&(word, _)| more.contains(word)).map(|(_, rarity)| rarity).sum()
    }
}
