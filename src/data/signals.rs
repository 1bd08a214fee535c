//! The signals: the numbers that describe a candidate, and from which the ranking computes its score.
//! Weights files refer to signals by name, so a name never changes meaning.

use std::ops::{Index, IndexMut};

/// Defines `SignalGroup` and `Signal` from the table below. A row holds the variant, its name in weights files, and the
/// meaning that `--explain` prints, in which "it" is the candidate. A line's owner is the newest commit that changed it
/// and was not stepped past.
macro_rules! signals {
    ($($group:ident $group_name:literal { $($variant:ident $name:literal $meaning:literal,)* })*) => {
        /// A family of signals, which `eval --ablate` leaves out together.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum SignalGroup { $($group,)* }

        impl SignalGroup {
            pub const ALL: &[Self] = &[$(Self::$group,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$group => $group_name,)* }
            }
        }

        /// One measurable fact about a candidate or about the fix.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Signal { $($($variant,)*)* }

        impl Signal {
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            pub fn name(self) -> &'static str {
                match self { $($(Self::$variant => $name,)*)* }
            }

            pub fn meaning(self) -> &'static str {
                match self { $($(Self::$variant => $meaning,)*)* }
            }

            pub fn group(self) -> SignalGroup {
                match self { $($(Self::$variant => SignalGroup::$group,)*)* }
            }
        }
    };
}

signals! {
    Fix "fix" {
        Outside "outside" "the culprit is none of the candidates",
        AddOnly "fix_add_only" "the fix changes no existing line",
        FixNoCode "fix_no_code" "the fix changes only comments, layout or paths",
        FixRemoved "fix_removed" "lines that the fix removes",
        FixAdded "fix_added" "lines that the fix adds",
        FixFiles "fix_files" "files that the fix changes",
        FixGuards "fix_guards" "the fix adds a guard",
        FixCitesChange "fix_cites_change" "the fix's message speaks of an earlier change",
    }
    Blame "blame" {
        PlainBlame "plain_blame" "share of the changed lines that plain blame gives it",
        Owns "owns" "it owns a changed line",
        OwnedShare "owned_share" "share of the changed lines that it owns",
        OwnerOrder "owner_order" "how recent it is among the owners",
        Skipped "skipped" "share of the changed lines that it only reformatted or renamed",
        Moved "moved" "share of the changed lines that it only moved",
    }
    Tokens "tokens" {
        OwnedWeight "owned_weight" "share of the changed lines that it owns, by their bearing on the fix",
        Novelty "novelty" "how much of a changed line it wrote",
        WroteTokens "wrote_tokens" "share of the tokens that the fix changes which it wrote",
        WroteAnyToken "wrote_any_token" "it wrote a token that the fix changes",
        EditedTokens "edited_tokens" "share of the tokens that the fix changes which it wrote into an older line",
        PredatesTokens "predates_tokens" "share of the tokens that the fix changes which came after its form of the line",
        EarlierForm "earlier_form" "share of the changed lines of which it wrote an earlier form",
        Origin "origin" "share of the changed lines that it first added",
        Forerunner "forerunner" "share of the changed lines that replaced code which it wrote",
        DeepOrigin "deep_origin" "share of the changed lines that go back to it through every rewrite",
        OriginOrder "origin_order" "how old it is among the commits that the changed lines go back to",
        Depth "depth" "how few edits lie between its form of a line and the fix",
    }
    Context "context" {
        ContextOwned "context_owned" "share of the surrounding lines that it owns",
        ContextAbove "context_above" "share of the lines just above the hunks that it owns",
        ContextOrigin "context_origin" "share of the surrounding lines that it first added",
        ContextDeepOrigin "context_deep_origin" "share of the surrounding lines that go back to it through every rewrite",
        ContextEdited "context_edited" "share of the surrounding lines that it wrote in any form",
        ContextOrder "context_order" "how recent it is among the owners of the surrounding lines",
        ContextAlike "context_alike" "a surrounding line that it owns resembles what the fix adds",
        WroteNearby "wrote_nearby" "share of the lines near the fix that it wrote",
    }
    DefUse "def-use" {
        DefinitionOwned "definition_owned" "it last changed a definition of a name that the fix uses",
        DefinitionWritten "definition_written" "it introduced a definition of a name that the fix uses",
        UseOwned "use_owned" "it last changed a use of what the fix checks or sets",
        UseWritten "use_written" "it introduced a use of what the fix checks or sets",
        GuardedUse "guarded_use" "it added the line around which the fix puts a guard",
        ControlOwned "control_owned" "it last changed a condition or loop around the fix",
        ControlOrigin "control_origin" "it added a condition or loop around the fix",
        SignatureOwned "signature_owned" "it last changed the head of the fixed function",
        FunctionOrigin "function_origin" "it added the fixed function",
    }
    History "history" {
        FilesTouched "files_touched" "share of the fixed files that it changed",
        FileOrder "file_order" "how recent it is among a fixed file's commits",
        FileRank "file_rank" "commits to a fixed file since it",
        CreatedFile "created_file" "it added a fixed file",
        Closeness "closeness" "how close its edit is to the fix's",
        FunctionsTouched "functions_touched" "share of the fixed functions that it changed",
        FunctionOrder "function_order" "how recent it is among a fixed function's commits",
        WroteInFunction "wrote_in_function" "share of the fixed functions that it wrote",
        LocalAdded "local_added" "lines that it added around the fix",
        LocalRemoved "local_removed" "lines that it removed around the fix",
        LocalConditions "local_conditions" "conditions that it changed around the fix",
        FileAdded "file_added" "lines that it added to the fixed files",
    }
    Patterns "patterns" {
        RemovedGuard "removed_guard" "near the fix, it removed a guard on what the fix guards",
        RemovedGuardFar "removed_guard_far" "elsewhere, it removed a guard on what the fix guards",
        AddedGuarded "added_guarded" "near the fix, it added a use of what the fix guards",
        AddedAcquisition "added_acquisition" "it added an acquisition or an exit where the fix adds a release",
    }
    Search "search" {
        RemovedLine "removed_line" "it removed a line that the fix puts back",
        RemovedLineLocal "removed_line_local" "near the fix, it removed a line that the fix puts back",
        AddedLine "added_line" "it added a line that the fix removes",
        AddedLikeLine "added_like_line" "it added a line that the fix adds too",
        RemovedExpression "removed_expression" "it removed expressions that the fix puts back",
        RemovedExpressionLocal "removed_expression_local" "near the fix, it removed expressions that the fix puts back",
        AddedExpression "added_expression" "it added expressions that the fix removes",
        AddedLikeExpression "added_like_expression" "it added expressions that the fix adds too",
        RemovedName "removed_name" "it removed names that the fix starts to use",
        RemovedNameLocal "removed_name_local" "near the fix, it removed names that the fix starts to use",
        AddedNewName "added_new_name" "it added names that the fix starts to use",
        AddedNewNameLocal "added_new_name_local" "near the fix, it added names that the fix starts to use",
        AddedOldName "added_old_name" "it added names that the fix drops",
        AddedLineName "added_line_name" "it added names on the changed lines",
        AddedNearbyName "added_nearby_name" "it added names near the fix",
        ChangedMessageName "changed_message_name" "it changed uses of names in the fix's message",
        ChangedCalls "changed_calls" "it changed uses of the fixed function",
        IntroducedNewName "introduced_new_name" "it introduced a name that the fix starts to use",
        IntroducedOldName "introduced_old_name" "it introduced a name that the fix drops",
        IntroducedLineName "introduced_line_name" "it introduced a name on the changed lines",
        IntroducedMessageName "introduced_message_name" "it introduced a name in the fix's message",
    }
    Words "words" {
        SubjectInSubject "subject_in_subject" "its subject shares rare words with the fix's",
        SubjectInMessage "subject_in_message" "its subject shares rare words with the fix's message",
        SubjectCovered "subject_covered" "share of its subject's words that the fix's message or code has",
        SubjectInCode "subject_in_code" "its subject shares rare words with the fixed code",
        MessageInMessage "message_in_message" "its message shares rare words with the fix's",
        MessageHasSubject "message_has_subject" "its message shares rare words with the fix's subject",
        MessageInCode "message_in_code" "its message shares rare words with the fixed code",
        CodeInSubject "code_in_subject" "its code shares rare words with the fix's subject",
        CodeInMessage "code_in_message" "its code shares rare words with the fix's message",
        FirstInSubject "first_in_subject" "it is the first whose subject has a rare word of the fix's subject",
        FirstInCode "first_in_code" "it is the first whose code has a rare word of the fix's subject",
        FirstForMessage "first_for_message" "it is the first whose code has rare words of the fix's message",
    }
    Citations "citations" {
        TimesFixed "times_fixed" "commits before the fix that name it as their culprit",
        CitedAlike "cited_alike" "a commit that names it resembles the fix",
        CitedRecently "cited_recently" "how recently a commit named it",
        Repairs "repairs" "it names a culprit of its own",
    }
    Rivals "rivals" {
        RelativeSubjectInMessage "relative_subject_in_message" "against its best rival, its subject matches the fix's message",
        RelativeSubjectInSubject "relative_subject_in_subject" "against its best rival, its subject matches the fix's",
        RelativeMessageInMessage "relative_message_in_message" "against its best rival, its message matches the fix's",
        RelativeCodeInMessage "relative_code_in_message" "against its best rival, its code matches the fix's message",
        RelativeAddedNewName "relative_added_new_name" "against its best rival, it added names that the fix starts to use",
        RelativeAddedExpression "relative_added_expression" "against its best rival, it added expressions that the fix removes",
        RelativeChangedMessageName "relative_changed_message_name" "against its best rival, it changed names in the fix's message",
        RelativeLocalAdded "relative_local_added" "against its best rival, it added lines around the fix",
        RelativeWroteInFunction "relative_wrote_in_function" "against its best rival, it wrote the fixed functions",
        RelativeCloseness "relative_closeness" "against its best rival, its edit is close to the fix's",
        BeyondNewestOwner "beyond_newest_owner" "how much further back it lies than the newest owner",
        NewerThanOwners "newer_than_owners" "it is newer than every owner",
    }
    Facts "facts" {
        Unwrapped "unwrapped" "it took away a condition or loop around the fixed code",
        Wrapped "wrapped" "it put a condition or loop around the fixed code",
        EditedWhileMoving "edited_while_moving" "it changed the fixed function as it moved it",
        OnlyRefactored "only_refactored" "it only refactored the fixed lines",
        DroppedGuard "dropped_guard" "it dropped a guard that protected the fixed lines until then",
        Unconnected "unconnected" "nothing but its place in history connects it to the fix",
    }
    Rules "rules" {
        FewOthers "few_others" "the history holds few commits besides the candidates",
        Unreleased "unreleased" "no release before the fix has it",
        InUnfixedLine "in_unfixed_line" "an older line of releases has it, and was maintained without taking the fix",
    }
    Commit "commit" {
        WrittenBefore "written_before" "hours from its writing to the fix's",
        PathInMessage "path_in_message" "the fix's message names files that it changes",
        FolderShared "folder_shared" "it changes a file in a fixed file's folder",
        Age "age" "its age when the bug was reported or fixed",
        AgeWhereBugsAreOld "age_where_bugs_are_old" "its age, in the light of how old this project's bugs tend to be",
        UnusualAge "unusual_age" "how far its age is from that of this project's earlier culprits",
        Distance "distance" "commits between it and the fix",
        AgeOrder "age_order" "how many of the likelier candidates are newer",
        Files "files" "files that it changes",
        SaysFix "says_fix" "it calls itself a fix",
        SaysFeature "says_feature" "it says that it adds something",
        SaysRework "says_rework" "it says that it reworks something",
        MessageLength "message_length" "the length of its message",
        SameAuthor "same_author" "it has the fix's author",
    }
}

impl Signal {
    /// Earlier releases weighed these. Their weights files still open, and the names are never used again.
    pub const RETIRED: &[&str] = &[
        "context_below",
        "file_removed",
        "fix_older_lines",
        "fix_owners",
        "is_merge",
        "main_file",
        "owned_hunks",
        "owns_condition",
        "same_area",
        "says_tidy",
        "shares_other_files",
    ];

    /// Returns the signal's weight before any label is seen, which also holds when a weights file does not weigh it.
    /// These three fire too seldom for a fit to learn them, so they start from a judgement and are held near it.
    pub fn prior(self) -> f32 {
        match self {
            Self::OnlyRefactored => -2.5,
            Self::DroppedGuard => 4.5,
            Self::Unconnected => -2.0,
            _ => 0.0,
        }
    }
}

/// A value for each signal. Counts are kept as logarithms, so all are of about the same size.
#[derive(Debug, Clone, PartialEq)]
pub struct Signals {
    /// These are in the order of `Signal::ALL`.
    pub values: [f32; Signal::ALL.len()],
}

impl Default for Signals {
    fn default() -> Self {
        Self { values: [0.0; Signal::ALL.len()] }
    }
}

impl Signals {
    /// Sets the signal to this value, unless it is larger already.
    pub fn raise(&mut self, signal: Signal, value: f32) {
        self[signal] = self[signal].max(value);
    }
}

impl Index<Signal> for Signals {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.values[signal as usize]
    }
}

impl IndexMut<Signal> for Signals {
    fn index_mut(&mut self, signal: Signal) -> &mut f32 {
        &mut self.values[signal as usize]
    }
}
