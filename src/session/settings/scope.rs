//! Reads the settings that say which files, tags and branches count.

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};

use crate::base::error::{Context, Result};
use crate::data::{FileRole, FileRoles, Globs};
use crate::repo::Config;

/// Each role has its globs in `szz.paths.<name>`. A file has the first role that matches it.
const ROLE_SETTINGS: [(FileRole, &str); 5] = [
    (FileRole::Source, "source"),
    (FileRole::Vendored, "vendored"),
    (FileRole::Generated, "generated"),
    (FileRole::Test, "tests"),
    (FileRole::Documentation, "docs"),
];

/// Returns the globs that were given for the flag `--<name>`, or those of `szz.<name>` when there are none.
pub fn ref_globs(config: &Config, name: &str, given: &[String]) -> Result<Globs> {
    let mut globs = Vec::new();
    for text in given {
        globs.push(Glob::new(text).context(|| format!("--{name}"))?);
    }
    if given.is_empty() {
        for value in config.list(&format!("szz.{name}")) {
            globs.push(value.parse(Glob::new)?);
        }
    }
    let texts = globs.iter().map(Glob::to_string).collect();
    let set = GlobSet::new(globs).context(|| format!("--{name}"))?;
    Ok(Globs { set, texts })
}

pub fn file_roles(config: &Config) -> Result<FileRoles> {
    let mut roles = Vec::new();
    for (role, name) in ROLE_SETTINGS {
        roles.push((role, path_globs(config, name)?));
    }
    Ok(FileRoles { globs: roles, ci: path_globs(config, "ci")? })
}

/// Returns the globs of `szz.paths.<name>`.
fn path_globs(config: &Config, name: &str) -> Result<GlobSet> {
    let key = format!("szz.paths.{name}");
    let mut set = GlobSetBuilder::new();
    for value in config.list(&key) {
        set.add(value.parse(path_glob)?);
    }
    set.build().context(|| format!("bad config value for '{key}'"))
}

/// Reads a glob as `.gitignore` would: a name alone matches at any depth, and a folder covers its contents.
fn path_glob(text: &str) -> Result<Glob, String> {
    let any_depth = if text.trim_end_matches('/').contains('/') { "" } else { "**/" };
    let contents = if text.ends_with('/') { "**" } else { "" };
    let glob = format!("{any_depth}{}{contents}", text.trim_start_matches('/'));
    let built = GlobBuilder::new(&glob).literal_separator(true).empty_alternates(true).build();
    built.map_err(|error| error.kind().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Path;
    use crate::session::settings::{keys, values};

    #[test]
    fn by_default_only_the_code_of_a_squash_is_source() {
        let mut defaults = Vec::new();
        for key in keys::all() {
            defaults.extend(key.defaults.iter().map(|text| values::value_of(key, text, "the defaults")));
        }
        let roles = file_roles(&Config::new(defaults)).unwrap();
        for (path, wanted) in [
            ("Source/Core/Request.swift", FileRole::Source),
            ("src/main/kotlin/FunSpec.kt", FileRole::Source),
            ("src/ci/runner.c", FileRole::Source),
            (".github/workflows/ci.yml", FileRole::Test),
            (".gitlab-ci.yml", FileRole::Test),
            ("Tests/Helpers.swift", FileRole::Test),
            ("ShopUITests/Launch.swift", FileRole::Test),
            ("Shop.Tests/Helpers.cs", FileRole::Test),
            ("Source/Contests/List.swift", FileRole::Source),
            ("shop/src/wasmTest/kotlin/Cart.kt", FileRole::Test),
            ("shop/src/wasmMain/kotlin/Cart.kt", FileRole::Source),
            ("src/SpeedTest/Gauge.cs", FileRole::Source),
            ("integration_test/app.dart", FileRole::Test),
            ("lua/cart_spec.lua", FileRole::Test),
            ("bucket.tftest.hcl", FileRole::Test),
            (".swiftformat", FileRole::Test),
            ("web/.eslintrc.json", FileRole::Test),
            (".golangci.yml", FileRole::Test),
            ("rustfmt.toml", FileRole::Test),
            ("lib/cart.g.dart", FileRole::Generated),
            ("html/dist/app-3KX.js", FileRole::Generated),
            ("dist/install.sh", FileRole::Source),
            ("Pods/Pad/Pad.swift", FileRole::Vendored),
            ("ios/Pods/Pad/Pad.swift", FileRole::Vendored),
            ("src/views/Pods/List.vue", FileRole::Source),
            ("src/changes/changes.xml", FileRole::Documentation),
            ("Source/Shop.docc/Guide.tutorial", FileRole::Documentation),
        ] {
            assert_eq!(roles.of(&Path::new(path)), wanted, "{path}");
        }
    }
}
