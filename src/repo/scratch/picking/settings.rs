//! Sets git up to merge as it would in the user's repository, except that it runs none of that repository's commands.

use crate::repo::Config;
use crate::repo::scratch::lender::BorrowedSetting;
use crate::text::message::pattern;

/// A merge driver that was not run leaves this file in the git folder.
pub const SKIPPED_DRIVER_FILE: &str = "skipped-driver";

/// Returns the settings that decide a merge. Each merge driver is replaced by one that reports a conflict, and each
/// filter by none. That also overrules those of the user's global configuration.
pub fn merge_settings(config: &Config) -> Vec<BorrowedSetting> {
    let decides_a_merge = pattern!(
        r"\A(?:(?:merge|diff)\.(?:renames|renamelimit)|merge\.(?:directoryrenames|renormalize|default)|diff\.algorithm|pull\.twohead|core\.(?:autocrlf|eol|attributesfile))\z"
    );
    let mut settings = vec![BorrowedSetting { key: "rerere.enabled".into(), value: "false".into() }];
    for setting in config.values() {
        let value = if decides_a_merge.is_match(&setting.key) {
            setting.text.clone().unwrap_or("true".into())
        } else if pattern!(r"\Amerge\..+\.driver\z").is_match(&setting.key) {
            format!(": >.git/{SKIPPED_DRIVER_FILE}; exit 1")
        } else if pattern!(r"\Afilter\..+\.(?:clean|smudge|process)\z").is_match(&setting.key) {
            String::new()
        } else {
            continue;
        };
        // Git takes the name of a strategy that it does not know for that of a program.
        if setting.key != "pull.twohead" || ["ort", "recursive", "resolve"].contains(&value.as_str()) {
            settings.push(BorrowedSetting { key: setting.key.clone(), value });
        }
    }
    settings
}

/// Tells whether a setting is in force that `git cherry-pick` obeys and `git merge-tree` does not, or not in every
/// version.
pub fn needs_real_cherry_pick(config: &Config) -> bool {
    let differs_from = |key: &str, usual: &str| config.get(key).is_some_and(|set| set.text.as_deref() != Some(usual));
    matches!(config.boolean("merge.renormalize"), Ok(Some(true)))
        || differs_from("diff.algorithm", "histogram")
        || differs_from("pull.twohead", "ort")
}
