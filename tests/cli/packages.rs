//! The release archive, and the GitHub Action that installs it.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use crate::sandbox::{BINARY, Run, Sandbox, run};

const TOP: &str = env!("CARGO_MANIFEST_DIR");
const VERSION: &str = env!("CARGO_PKG_VERSION");
const TARGET: &str = "x86_64-unknown-linux-gnu";

/// Packs an archive where a release would offer it, below the home folder, and returns its path.
fn release(repo: &Sandbox) -> PathBuf {
    // A script stands in for the program, which would take seconds to compress.
    let program = repo.outside("git-szz", format!("#!/bin/sh\nexec '{BINARY}' \"$@\"\n"));
    std::fs::set_permissions(&program, std::fs::Permissions::from_mode(0o755)).unwrap();
    let folder = repo.home().join(format!("owner/name/releases/download/v{VERSION}"));
    run(repo.command(format!("{TOP}/packaging/archive")).args([&program, TARGET]).arg(&folder), "").ok();
    folder.join(format!("git-szz-{VERSION}-{TARGET}.tar.gz"))
}

/// Runs the action in a checkout, with no git szz on the PATH, and returns the run and the job's summary.
fn action(server: &Sandbox, checkout: &Sandbox, base: &str, head: &str) -> (Run, String) {
    let summary = checkout.outside("summary.md", "");
    let mut command = checkout.command(format!("{TOP}/packaging/action/run"));
    command.env("PATH", std::env::var("PATH").unwrap()).env("RUNNER_TEMP", checkout.home()).envs([
        ("RUNNER_OS", "Linux"),
        ("RUNNER_ARCH", "X64"),
        ("GITHUB_SERVER_URL", &format!("file://{}", server.home().display())),
        ("GITHUB_PATH", &checkout.outside("path.txt", "")),
        ("GITHUB_STEP_SUMMARY", &summary),
        ("SZZ_VERSION", ""),
        ("SZZ_REPOSITORY", "owner/name"),
        ("SZZ_BASE", base),
        ("SZZ_HEAD", head),
    ]);
    (run(&mut command, ""), std::fs::read_to_string(summary).unwrap())
}

#[test]
fn the_archive_installs_with_no_compiler() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    run(repo.command("tar").arg("-xzf").arg(release(&repo)).current_dir(repo.home()), "").ok();
    let unpacked = repo.home().join(format!("git-szz-{VERSION}-{TARGET}"));
    let install = || run(repo.command(unpacked.join("install.sh")).env("CC", "no-such-compiler"), "");

    install().ok();
    assert!(repo.home().join(".local/share/man/man1/git-szz.1").exists());
    assert!(run(&mut repo.command(repo.home().join(".local/bin/git-szz")), "").ok().contains(&culprit[..7]));
    std::fs::write(unpacked.join("git-szz"), "#!/nonexistent\n").unwrap();
    install().fails(1, "does not run on this system");
    std::fs::remove_file(unpacked.join("git-szz")).unwrap();
    install().fails(1, "unpack the whole archive");
}

#[test]
fn the_action_deepens_a_shallow_checkout_and_reports_the_culprit_with_its_releases() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    repo.git(&["reset", "-q", "--hard", "HEAD^"]);
    repo.git(&["tag", "v1.0"]);
    let base = repo.commit("Add notes", &[("notes.txt", "one\n")]);
    let message = format!("Fix the $(touch ran) loop\n\nFixes: {} (\"Count from one\")", &culprit[..12]);
    let head = repo.edit(&message, "src/meter.c", "index <= count", "index != count");
    release(&repo);
    let checkout = repo.cloned(&["--depth=1", "--no-tags"]);

    let (outcome, summary) = action(&repo, &checkout, &base, &head);
    outcome.ok();
    assert!(summary.contains(&culprit[..7]) && summary.contains("v1.0"), "{summary}");
    assert!(!checkout.dir.join("ran").exists());
}

#[test]
fn the_action_fails_on_a_wrong_trailer_and_keeps_messages_from_the_runner() {
    let repo = Sandbox::new();
    let [_, _, base] = repo.simple_bug();
    let message = "::error::Fix the mean\n\nFixes: 0123456789ab (\"Nothing\")";
    let head = repo.edit(message, "src/meter.c", "whole / count", "count ? whole / count : 0");
    release(&repo);

    let (outcome, _) = action(&repo, &repo.cloned(&[]), &base, &head);
    assert_eq!(outcome.status, 1, "{outcome:#?}");
    let lines: Vec<&str> = outcome.stdout.lines().collect();
    let token = lines[0].strip_prefix("::stop-commands::").unwrap();
    assert_eq!(lines[lines.len() - 1], format!("::{token}::"));
    assert!(outcome.stdout.contains("0123456789ab"));
}

#[test]
fn the_action_refuses_another_event_and_a_damaged_download() {
    let repo = Sandbox::new();
    let [_, base, head] = repo.simple_bug();
    let checkout = repo.cloned(&[]);
    action(&repo, &checkout, "", "").0.fails(128, "there is no pull request");
    action(&repo, &checkout, &base, &head).0.fails(128, "cannot download");
    std::fs::write(release(&repo), "cut short").unwrap();
    action(&repo, &checkout, &base, &head).0.fails(128, "does not match its checksum");
}

#[test]
fn the_citation_names_this_version() {
    let citation = std::fs::read_to_string(format!("{TOP}/CITATION.cff")).unwrap();
    assert!(citation.contains(&format!("\nversion: {VERSION}\n")));
}
