//! Recognises small clean-ups, by their subject or by their diff.
//!
//! They are as small as fixes, and projects that type their commits seldom make them one at a time. So the classifier's
//! words and sizes alone would take them for fixes.

use super::message::{speaks_of_a_failure, speaks_of_a_repair};
use crate::repo::FileDiff;
use crate::text::lines::Hunk;
use crate::text::message::pattern;
use crate::text::syntax::{Token, token_lines};

/// Tells whether a subject announces a clean-up, and names no failure that the clean-up ends.
pub fn announces_tidying(subject: &str) -> bool {
    let opening = pattern!(concat!(
        r"(?i-u)(?:^|[:\]] |[0-9] (?:- )?)(?:(?:minor|some|more|small|further) )?(?:",
        r"re-?us(?:e|ing)|simplif\w+|renam\w+|refactor\w*|clean(?:ing|ed) up|(?:code )?clean-?ups?[.:]|tidy|polish|reformat",
        r"|deprecat(?:e|ing)\b|typos?\b|javadoc|generics|checkstyle|pmd\b|trivial\b|cosmetic|no need|clarif",
        r"|document(?:ing|ed)? |(?:inlin|extract)\w* (?:[!-~]+ ){0,2}(?:variable|constant|method|function)",
        r"|(?:remov|drop|delet)\w* (?:\w+ )?(?:unused|unnecessary|unneeded|redundant|useless|obsolete|dead)\b)"
    ));
    let phrase = pattern!(concat!(
        r"(?i-u)\b(?:(?:make|making|made) [ -~]*\b(?:final|private|static|protected|public)",
        r"|(?:missing|add|added|use|restored?) (?:generics?|final|@override|@deprecated|javadocs?)",
        r"|local variables?|magic numbers?|for (?:readability|clarity)|no functional)\b"
    ));
    // This matches a subject that does nothing but delete one function or type, whose name is spelt as code.
    let deletion = pattern!(
        r"(?-u)(?:^|[:\]] )(?i:rm|remove|drop|delete) `?(?:\w*_\w+|\w*[A-Z][a-z]\w*|\w+\(\))(?:\(\))?`?\.?(?: \(#[0-9]+\))?$"
    );
    (opening.is_match(subject) || phrase.is_match(subject) || deletion.is_match(subject))
        && !speaks_of_a_failure(subject)
        && !speaks_of_a_repair(subject)
}

/// Tells whether the two sides of a hunk differ in nothing but modifiers, and annotations for the compiler.
pub fn changes_only_modifiers(diff: &FileDiff, hunk: &Hunk) -> bool {
    // Where indentation has a meaning, equal tokens do not make equal code.
    !diff.language.indented
        && without_modifiers(&diff.old_tokens(&hunk.before)) == without_modifiers(&diff.new_tokens(&hunk.after))
}

fn without_modifiers(tokens: &[Token<'_>]) -> Vec<u64> {
    let is_modifier =
        |token: &&Token<'_>| matches!(token.text, b"final" | b"private" | b"protected" | b"public" | b"readonly");
    let code = token_lines(tokens).filter(|line| !is_note_to_the_compiler(line)).flatten();
    code.filter(|token| !is_modifier(token)).map(|token| token.hash).collect()
}

fn is_note_to_the_compiler(line: &[Token<'_>]) -> bool {
    let [at, name, ..] = line else { return false };
    at.text == b"@" && matches!(name.text, b"Override" | b"Deprecated" | b"SuppressWarnings" | b"Suppress")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clean_up_is_told_from_a_fix_with_the_same_words() {
        for subject in [
            "Reuse Objects.toString()",
            "AB-69: simplifying a ternary",
            "AB-69 Make the matcher private",
            "checkstyle: Avoid inline conditionals",
            "Add missing @Override annotations",
            "Inline single-use local variable",
            "pool: remove unused parameter",
            "pool: rm Resize",
            "Remove `grow_pool()` (#12)",
        ] {
            assert!(announces_tidying(subject), "{subject}");
        }
        for subject in [
            "Reuse the buffer to avoid a leak",
            "Rename the file last, which fixes the race",
            "Do not reuse closed sockets",
            "Inline images are lost",
            "pool: drop lock",
            "Remove grow_pool() from the error path",
            "Clean up the socket on errors",
        ] {
            assert!(!announces_tidying(subject), "{subject}");
        }
    }
}
