//! Which files, tags and branches count.

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};

use super::Choices;
use super::keys::Kind::List;
use super::keys::{Key, key};
use crate::base::error::{Context, Result};
use crate::data::{FileRole, FileRoles, Globs, RefFilter};
use crate::repo::Config;

#[rustfmt::skip]
pub(super) const KEYS: &[Key] = &[
    key("tags", List, &[], "The default for --tags."),
    key("branches", List, &[], "The default for --branches."),
    key("paths.source", List, &[], "Globs of files that are source even though a list below matches them."),
    key("paths.vendored", List, &[
        "**/{vendor,vendored,third_party,third-party,thirdparty,3rdparty,node_modules,Godeps}/**",
    ], "Globs of vendored files. Like the next three kinds, they are traced only when the fix changes no other code."),
    key("paths.generated", List, &[
        "**/{*.lock,package-lock.json,pnpm-lock.yaml,go.sum}", "**/*.{min.js,min.css,pb.go,pb.cc,pb.h,po,pot,snap}",
        "**/{*_pb2.py,*.generated.*,*_generated.*}",
    ], "Globs of generated files."),
    key("paths.tests", List, &[
        "**/{test,tests,testsuite,testdata,__tests__,spec,*.Tests,*.Test}/**",
        "**/{*_test.*,*_tests.*,*_unittest.*,test_*.py,*.test.*,*.spec.*,*_spec.rb}", "**/*{Test,Tests}.{java,kt,cs,php}",
    ], "Globs of tests."),
    key("paths.docs", List, &[
        "**/{doc,docs,Documentation,man,changelog.d,.changeset}/**", "**/*.{md,rst,adoc,rdoc,pod,[1-9],[1-9].in}",
        "**/{README,CHANGELOG,ChangeLog,Changelog,CHANGES,HISTORY,NEWS,RELEASE-NOTES,release-notes,release-log}{,.txt}",
        "**/{AUTHORS,CONTRIBUTORS,MAINTAINERS,THANKS,TODO,LICENSE,COPYING}{,.txt}",
    ], "Globs of documentation and changelogs."),
];

/// Each option replaces its setting.
pub fn refs(config: &Config, choices: &Choices) -> Result<RefFilter> {
    let globs = |given: &[String], name: &str| {
        let (mut globs, configured) = (Vec::new(), config.list(&format!("szz.{name}")));
        for glob in given {
            globs.push(Glob::new(glob).context(|| format!("--{name}"))?);
        }
        for value in configured.iter().filter(|_| given.is_empty()) {
            globs.push(value.parse(Glob::new)?);
        }
        let texts = globs.iter().map(Glob::to_string).collect();
        GlobSet::new(globs).map(|set| Globs { set, texts }).context(|| format!("--{name}"))
    };
    Ok(RefFilter { tags: globs(&choices.tags, "tags")?, branches: globs(&choices.branches, "branches")? })
}

pub fn roles(config: &Config) -> Result<FileRoles> {
    let lists = [
        (FileRole::Source, "source"),
        (FileRole::Vendored, "vendored"),
        (FileRole::Generated, "generated"),
        (FileRole::Test, "tests"),
        (FileRole::Documentation, "docs"),
    ];
    let globs = |(role, name): (FileRole, &str)| Ok((role, paths(config, name)?));
    Ok(FileRoles(lists.into_iter().map(globs).collect::<Result<_>>()?))
}

/// The globs of `szz.paths.<name>`.
pub fn paths(config: &Config, name: &str) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for value in config.list(&format!("szz.paths.{name}")) {
        set.add(value.parse(|text| {
            // As in .gitignore: a name alone matches at any depth, and a folder covers its contents.
            let depth = if text.trim_end_matches('/').contains('/') { "" } else { "**/" };
            let contents = if text.ends_with('/') { "**" } else { "" };
            let glob = format!("{depth}{}{contents}", text.trim_start_matches('/'));
            GlobBuilder::new(&glob)
                .literal_separator(true)
                .empty_alternates(true)
                .build()
                .map_err(|error| error.kind().to_string())
        })?);
    }
    set.build().context(|| format!("bad config value for 'szz.paths.{name}'"))
}
