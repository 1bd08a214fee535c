//! `--releases` and `--assume`.

use super::Analyzer;
use crate::case::Case;
use crate::error::{Error, Result};
use crate::model::{Analysis, Candidate, Confidence, Evidence, Id, Source};
use crate::precheck;
use crate::releases::{self, Catalog, Fixes};

impl Analyzer {
    pub(super) fn assume(&self, case: &Case<'_>, analysis: &mut Analysis) -> Result<()> {
        for id in &self.options.assumed {
            let local = precheck::in_own_history(case, &id.to_string())?;
            let local = local.ok_or_else(|| {
                Error::new(format!(
                    "--assume: neither {} nor a copy of it comes before the fix",
                    id.to_hex_with_len(12)
                ))
            })?;
            let evidence = vec![Evidence::new("assumed", "you named it with --assume")];
            analysis.candidates.push(Candidate {
                confidence: Confidence::High,
                evidence,
                ..Candidate::new(self.repo.commit(local)?, Source::Declared)
            });
            analysis.verdict.push(local);
        }
        Ok(())
    }

    /// For the verdict and the first `top` candidates; with no candidate, only where the fix has arrived.
    pub fn add_releases(&self, analysis: &mut Analysis, top: usize) -> Result<()> {
        let catalog =
            self.catalog.get_or_init(|| Catalog::new(&self.repo, &self.options.refs)).as_ref().map_err(Error::clone)?;
        let fixes: Vec<Id> = if self.options.joint_fixes.is_empty() {
            analysis.fix.id.into_iter().collect()
        } else {
            self.options.joint_fixes.clone()
        };
        let fixes = Fixes::locate(&self.repo, catalog, &fixes)?;
        for (rank, candidate) in analysis.candidates.iter_mut().enumerate() {
            if rank < top || analysis.verdict.contains(&candidate.commit.id) {
                let ids: Vec<Id> = [candidate.commit.id].into_iter().chain(candidate.picked_as).collect();
                candidate.releases = Some(releases::affected_by(&self.repo, catalog, &fixes, &ids)?);
            }
        }
        if analysis.candidates.is_empty() {
            analysis.releases = Some(releases::affected_by(&self.repo, catalog, &fixes, &[])?);
        }
        if catalog.tags == 0 {
            analysis.warn("no tag counts as a release: the repository has none, or --tags matches none");
        }
        if self.repo.is_shallow() {
            analysis.warn("this clone is shallow, so releases and branches may be missing or misjudged");
            analysis.hints.push(super::finish::UNSHALLOW.into());
        }
        Ok(())
    }
}
