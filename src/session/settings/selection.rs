//! Reads the settings that tell fixes from other commits, and bugs from other issues.
//!
//! These compile many patterns, so they are read only by the runs that need them.

use std::sync::Arc;

use super::keys;
use super::loaded::Settings;
use super::values;
use super::weights::{self, CLASSIFIER_WEIGHTS_KEY};
use crate::base::error::Result;
use crate::engine::select::{Classifier, FixSelector, IssueKinds, IssueLookup, Issues};
use crate::repo::Repo;
use crate::text::message::TrackerProject;

/// The classifier selects a commit from this probability, at which a fix is as likely as not.
const DEFAULT_THRESHOLD: f64 = 0.5;
/// A built-in keyword that does not start the subject selects a commit from this probability.
/// Below it lie subjects such as "Add a parser, and minor fixes".
const KEYWORD_THRESHOLD: f64 = 0.3;

impl Settings {
    /// Returns the rules that tell fixes from other commits. `strict` overrides `szz.strict` unless it is `None`.
    pub fn selector(&self, repo: &Repo, strict: Option<bool>) -> Result<FixSelector> {
        let config = &self.config;
        let threshold = config.parse("szz.select.threshold", parse_probability)?;
        // Whoever replaced the keywords chose what else may select a commit.
        let clears_keywords = config.values_of("szz.select.keyword").any(|value| value.text.as_deref() == Some(""));
        let built_in_keywords = keys::named("select.keyword").map_or(0, |key| key.defaults.len());
        let has_own_keywords = config.values_of("szz.select.keyword").count() > built_in_keywords;
        let classifier = match weights::file_named_by(repo, config, CLASSIFIER_WEIGHTS_KEY)? {
            Some(file) => Arc::new(Classifier::parse(&file.name, &file.text)?),
            None => Classifier::built_in(),
        };
        Ok(FixSelector {
            non_fix_type: values::patterns(config, "szz.select.other")?,
            classifier,
            threshold: threshold.unwrap_or(DEFAULT_THRESHOLD),
            keyword_threshold: if has_own_keywords { 0.0 } else { KEYWORD_THRESHOLD },
            classifies: threshold.is_some() || !clears_keywords,
            product_only: true,
            selects_all: false,
            issue: values::patterns(config, "szz.select.issue")?,
            prefix: values::patterns(config, "szz.select.prefix")?,
            keyword: values::patterns(config, "szz.select.keyword")?,
            sweep: values::patterns(config, "szz.select.sweep")?,
            strict: strict.map_or_else(|| values::switch(config, "szz.strict"), Ok)?,
        })
    }

    /// Returns the text of the user's own weights for the classifier, or nothing when there are none. A file that cannot be
    /// read also gives nothing here, and fails the run that needs it.
    pub fn selection_weights_text(&self, repo: &Repo) -> String {
        match weights::file_named_by(repo, &self.config, CLASSIFIER_WEIGHTS_KEY) {
            Ok(Some(file)) => file.text,
            Ok(None) | Err(_) => String::new(),
        }
    }

    /// Returns for how many days before the end of its range `--dataset` calls a commit too recent to judge.
    pub fn waiting_days(&self) -> Result<usize> {
        Ok(values::number_at_least(&self.config, "szz.dataset.wait", 0)?.unwrap_or_default())
    }

    /// Returns the tracker that looks up a fix's links in these issues. It follows only links to the project itself, which
    /// is known by the repository's remotes, by `repo_name` and by `szz.issues.url`.
    pub fn tracker<'a>(&self, repo: &Repo, repo_name: Option<&str>, issues: &'a Issues) -> Result<IssueLookup<'a>> {
        let kinds = IssueKinds {
            bug: values::patterns(&self.config, "szz.issues.bug")?,
            other: values::patterns(&self.config, "szz.issues.other")?,
        };
        let mut own_projects: Vec<TrackerProject> = repo.projects().to_vec();
        own_projects.extend(repo_name.and_then(TrackerProject::from_address));
        for value in self.config.list("szz.issues.url") {
            own_projects.push(
                value.parse(|url| {
                    TrackerProject::from_address(url).ok_or("expected the URL of a project or a tracker")
                })?,
            );
        }
        Ok(IssueLookup::new(issues, kinds, own_projects))
    }
}

fn parse_probability(text: &str) -> Result<f64, &'static str> {
    match text.trim().parse() {
        Ok(number) if (0.0..=1.0).contains(&number) => Ok(number),
        _ => Err("expected a probability from 0 to 1, such as 0.7"),
    }
}
