//! Recognises the paths in a stack trace that belong to a language's runtime or to an installed package.

use crate::base::error::Result;
use crate::data::{Id, Path};
use crate::repo::Repo;
use crate::text::message::pattern;

/// Says whose file a path names, as far as the path alone tells.
#[derive(Debug, PartialEq, Eq)]
pub enum PathOwner<'a> {
    /// Nothing marks the path as installed code, so it may be the project's own.
    Unknown,
    /// The path lies in a language's standard library, or in the system's headers.
    Runtime,
    /// The file belongs to an installed Python package. This path starts with the package's name.
    PythonPackage { path: &'a str },
    /// The file belongs to an npm, Ruby, Cargo or Go package. This path lies within the package's own folder.
    Package { name: &'a str, path: &'a str },
}

pub fn owner_of(path: &str) -> PathOwner<'_> {
    if let Some(site) = pattern!(r"\A.*(?:site|dist)-packages/(?:[^/]+\.egg/)?").find(path) {
        return PathOwner::PythonPackage { path: &path[site.end()..] };
    }
    // Each alternative captures the package's name: for npm, for gems and crates, for Cargo's git sources, and for Go.
    let installed = pattern!(
        r"(?x)\A(?:.*/)?node_modules/((?:@[^/]+/)?[^/]+)/
          | \A.*/(?:gems|registry/src/[^/]+)/([^/]+?)-[0-9]+\.[0-9][^/]*/
          | \A.*/git/checkouts/([^/]+)-[0-9a-f]{16}/[^/]+/
          | \A(?:.*/pkg/mod/)?([^@]+)@v[0-9][^/]*/"
    );
    if let Some(captures) = installed.captures(path) {
        let name = captures.iter().skip(1).flatten().next().map_or("", |name| name.as_str());
        return PathOwner::Package { name, path: &path[captures.get_match().end()..] };
    }
    let runtime = pattern!(
        r"(?x)/rustc/[0-9a-f]+/ | /rustlib/ | \A/rust/deps/ | /lib(?:64)?/(?:python|pypy)[0-9] | /Python[0-9]*/Lib/ | /lib/ruby/
          | \A/usr/(?:local/)?include/ | \A/usr/(?:local|lib)/go(?:lang|-[0-9.]+)?/ | /(?:go[0-9.]+|libexec|x64)/src/[a-z]+/.*\.go\z
          | (?:\A|/)(?:sysdeps|libsanitizer|compiler-rt)/"
    );
    if runtime.is_match(path) { PathOwner::Runtime } else { PathOwner::Unknown }
}

/// Tells whether a manifest in this folder of the commit gives its package that name.
pub fn declares_package(repo: &Repo, commit: Id, folder: &[u8], name: &str) -> Result<bool> {
    let gemspec = format!("{name}.gemspec");
    for manifest in ["package.json", "Cargo.toml", "go.mod", &gemspec] {
        let Some(file) = repo.file_at(commit, &Path::new([folder, manifest.as_bytes()].concat()))? else { continue };
        let text = repo.text(file.blob)?;
        let text = String::from_utf8_lossy(text.bytes());
        let declared = pattern!(r#"(?m)(?:"name"\s*:|^name\s*=|^module)\s*["']?([^\s"']+)"#).captures(&text);
        // Go's module cache writes a capital as `!` and the small letter.
        if manifest == gemspec
            || declared.is_some_and(|captures| captures[1].eq_ignore_ascii_case(&name.replace('!', "")))
        {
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
        let package = |name, path| PathOwner::Package { name, path };
        for (path, wanted) in [
            ("/usr/lib/python3.11/json/decoder.py", PathOwner::Runtime),
            ("/usr/local/go/src/runtime/panic.go", PathOwner::Runtime),
            ("/rustc/90b35a62/library/core/src/option.rs", PathOwner::Runtime),
            ("/v/lib/python3.11/site-packages/shop/cart.py", PathOwner::PythonPackage { path: "shop/cart.py" }),
            ("/a/node_modules/b/node_modules/@c/d/lib/e.js", package("@c/d", "lib/e.js")),
            ("/c/registry/src/index-1/base-64-0.2.1/src/lib.rs", package("base-64", "src/lib.rs")),
            ("/lib/ruby/gems/3.1.0/gems/rack-2.2.4/lib/rack.rb", package("rack", "lib/rack.rb")),
            ("/go/pkg/mod/a.invalid/b@v1.2.0/c/d.go", package("a.invalid/b", "c/d.go")),
            ("/usr/src/app/src/main.c", PathOwner::Unknown),
            ("/home/me/go/src/a.invalid/b/main.go", PathOwner::Unknown),
        ] {
            assert_eq!(owner_of(path), wanted, "{path}");
        }
    }
}
