//! Checks whole reports of the main modes. `UPDATE_EXPECT=1 cargo test snapshots` writes them again.

use expect_test::expect_file;

use crate::sandbox::{METER, Sandbox};

/// Returns a history that has a release with a bug, a stable branch, a reformatting, and then the fix.
fn project() -> Sandbox {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("src/meter.c", METER)]);
    repo.git(&["tag", "v1.0"]);
    repo.wait(100);
    repo.edit("Count the last value too", "src/meter.c", "index < count", "index <= count");
    repo.git(&["tag", "v1.1"]);
    repo.git(&["branch", "stable"]);
    repo.edit("Indent with spaces", "src/meter.c", "\t", "    ");
    repo.wait(20);
    repo.edit("Fix a read past the end of the values", "src/meter.c", "index <= count", "index != count");
    repo
}

#[test]
fn whole_reports() {
    let repo = project();
    repo.git(&["config", "szz.askForTrailer", "true"]);
    // The digest is masked here, since digest.rs pins it.
    let digest = regex::Regex::new("v1-[0-9a-f]{16}").unwrap();
    for (name, args) in [
        ("auto", &[][..]),
        ("explain", &["--explain"]),
        ("json", &["--format=json"]),
        ("csv", &["--format=csv"]),
        ("classic", &["--algorithm=classic"]),
        ("semantic", &["--algorithm=semantic"]),
        ("vulnerability", &["--vulnerability"]),
        ("trailer", &["--trailer"]),
        ("releases", &["--releases"]),
        ("range", &["--oneline", "v1.0..HEAD"]),
        ("lines", &["-L", "6,7:src/meter.c", "HEAD^"]),
        ("backport", &["--backport", "stable"]),
        ("check", &["--check", "v1.0..HEAD"]),
        ("first-commit", &["v1.0"]),
        ("bad-revision", &["nowhere"]),
    ] {
        let run = repo.szz(args);
        let stdout = digest.replace_all(&run.stdout, "v1-<digest>");
        let command = [&["$ git szz"], args].concat().join(" ");
        let whole = format!("{command}\n{stdout}--- stderr\n{}--- status {}\n", run.stderr, run.status);
        expect_file![format!("snapshots/{name}.txt")].assert_eq(&whole);
    }
}
