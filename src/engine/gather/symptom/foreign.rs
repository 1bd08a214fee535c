//! Paths that belong to a language's runtime or to an installed package.

use crate::base::error::Result;
use crate::data::{Id, Path};
use crate::repo::Repo;
use crate::text::message::pattern;

/// Whose file a path names, as far as the path alone tells.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Home<'a> {
    Unknown,
    Runtime,
    /// A Python package. The path starts with its name.
    Site(&'a str),
    /// A package with a folder of its own, and the path within that.
    Package {
        name: &'a str,
        path: &'a str,
    },
}

pub(super) fn home(path: &str) -> Home<'_> {
    if let Some(found) = pattern!(r"\A.*(?:site|dist)-packages/(?:[^/]+\.egg/)?").find(path) {
        return Home::Site(&path[found.end()..]);
    }
    let installed = pattern!(
        r"(?x)\A(?:.*/)?node_modules/((?:@[^/]+/)?[^/]+)/
          | \A.*/(?:gems|registry/src/[^/]+)/([^/]+?)-[0-9]+\.[0-9][^/]*/
          | \A.*/git/checkouts/([^/]+)-[0-9a-f]{16}/[^/]+/
          | \A(?:.*/pkg/mod/)?([^@]+)@v[0-9][^/]*/"
    );
    if let Some(found) = installed.captures(path) {
        let name = found.iter().skip(1).flatten().next().map_or("", |name| name.as_str());
        return Home::Package { name, path: &path[found.get_match().end()..] };
    }
    let runtime = pattern!(
        r"(?x)/rustc/[0-9a-f]+/ | /rustlib/ | \A/rust/deps/ | /lib(?:64)?/(?:python|pypy)[0-9] | /Python[0-9]*/Lib/ | /lib/ruby/
          | \A/usr/(?:local/)?include/ | \A/usr/(?:local|lib)/go(?:lang|-[0-9.]+)?/ | /(?:go[0-9.]+|libexec|x64)/src/[a-z]+/.*\.go\z
          | (?:\A|/)(?:sysdeps|libsanitizer|compiler-rt)/"
    );
    if runtime.is_match(path) { Home::Runtime } else { Home::Unknown }
}

/// Whether a manifest in this folder of the commit gives its package that name.
pub(super) fn is_package(repo: &Repo, commit: Id, folder: &[u8], name: &str) -> Result<bool> {
    let gem = format!("{name}.gemspec");
    for manifest in ["package.json", "Cargo.toml", "go.mod", &gem] {
        let Some(file) = repo.file_at(commit, &Path::new([folder, manifest.as_bytes()].concat()))? else { continue };
        let text = repo.text(file.blob)?;
        let text = String::from_utf8_lossy(text.bytes());
        let declared = pattern!(r#"(?m)(?:"name"\s*:|^name\s*=|^module)\s*["']?([^\s"']+)"#).captures(&text);
        // Go's module cache writes a capital as `!` and the small letter.
        if manifest == gem || declared.is_some_and(|found| found[1].eq_ignore_ascii_case(&name.replace('!', ""))) {
            return Ok(true);
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn installed_code_is_known_by_its_folders() {
        let package = |name, path| Home::Package { name, path };
        for (path, wanted) in [
            ("/usr/lib/python3.11/json/decoder.py", Home::Runtime),
            ("/usr/local/go/src/runtime/panic.go", Home::Runtime),
            ("/rustc/90b35a62/library/core/src/option.rs", Home::Runtime),
            ("/v/lib/python3.11/site-packages/shop/cart.py", Home::Site("shop/cart.py")),
            ("/a/node_modules/b/node_modules/@c/d/lib/e.js", package("@c/d", "lib/e.js")),
            ("/c/registry/src/index-1/base-64-0.2.1/src/lib.rs", package("base-64", "src/lib.rs")),
            ("/lib/ruby/gems/3.1.0/gems/rack-2.2.4/lib/rack.rb", package("rack", "lib/rack.rb")),
            ("/go/pkg/mod/a.invalid/b@v1.2.0/c/d.go", package("a.invalid/b", "c/d.go")),
            ("/usr/src/app/src/main.c", Home::Unknown),
            ("/home/me/go/src/a.invalid/b/main.go", Home::Unknown),
        ] {
            assert_eq!(home(path), wanted, "{path}");
        }
    }
}
