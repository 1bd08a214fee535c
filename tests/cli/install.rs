//! install.sh, `git szz setup`, and what they install, in the real man and shells.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::sandbox::{BINARY, Sandbox, run};

const INSTALLER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/install.sh");

/// Whether a test that drives this program can run. CI installs them all.
pub fn have(path: &str) -> bool {
    let found = which::which(path).is_ok() || Path::new(path).exists();
    assert!(found || std::env::var_os("CI").is_none(), "{path} is not installed");
    if !found {
        eprintln!("not tested: {path} is not installed");
    }
    found
}

fn set_up() -> Sandbox {
    let repo = Sandbox::new();
    repo.simple_bug();
    repo.git(&["tag", "release-1"]);
    repo.git(&["branch", "topic-branch"]);
    repo.szz(&["setup", "--prefix", repo.home().join(".local").to_str().unwrap()]).ok();
    repo
}

/// Each line as typed, and a word that it must offer.
const COMPLETIONS: &[(&str, &str)] = &[
    ("git szz --algo", "--algorithm"),
    ("git szz --algorithm=cla", "classic"),
    ("git szz --format js", "json"),
    ("git szz --since relea", "release-1"),
    ("git szz topic-", "topic-branch"),
    ("git szz release-1..topic-", "topic-branch"),
    ("git szz --input src/met", "src/meter.c"),
    ("git szz --input=src/met", "src/meter.c"),
    ("git szz --oneline --advisory src/met", "src/meter.c"),
    ("git szz --patch src/met", "src/meter.c"),
    ("git szz topic-branch -o src/met", "src/meter.c"),
    ("git szz eval --fit src/met", "src/meter.c"),
    ("git szz --trace src/met", "src/meter.c"),
    ("git szz --results=src/met", "src/meter.c"),
    ("git szz --backport topic-", "topic-branch"),
    ("git szz -- src/met", "src/meter.c"),
    ("git szz setu", "setup"),
    ("git szz setup --unin", "--uninstall"),
];

#[test]
fn the_installer_installs_and_removes_everything() {
    let repo = Sandbox::new();
    // The binary under test stands in for the release build, which would take minutes.
    let tools = repo.home().join("tools");
    std::fs::create_dir(&tools).unwrap();
    let cargo = repo.outside(
        "tools/cargo",
        format!("#!/bin/sh\nmkdir -p \"$CARGO_TARGET_DIR/release\"\ncp '{BINARY}' \"$CARGO_TARGET_DIR/release\"\n"),
    );
    std::fs::set_permissions(cargo, std::fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", tools.display(), std::env::var("PATH").unwrap());
    let install = |args: &[&str]| {
        run(
            repo.command("sh")
                .arg(INSTALLER)
                .args(args)
                .env("PATH", &path)
                .env("CARGO_TARGET_DIR", repo.home().join("target")),
            "",
        )
    };
    let installed = || run(repo.command("find").args([".local", "-type", "f"]).current_dir(repo.home()), "").ok();

    install(&[]).fails(0, "is not on your PATH");
    assert_eq!(installed().lines().count(), 7);
    assert!(installed().contains(".local/bin/git-szz") && installed().contains(".local/share/man/man1/git-szz.1"));
    install(&["--uninstall"]).ok();
    assert_eq!(installed(), "");
    install(&["--prefix", "my tools"]).ok();
    assert!(repo.dir.join("my tools/share/zsh/site-functions/_git-szz").exists());
    install(&["--prefix"]).fails(129, "usage:");
    run(repo.command("/bin/sh").arg(INSTALLER).env("PATH", "/nonexistent"), "").fails(1, "rustup.rs");
}

#[test]
fn help_opens_the_man_page() {
    if have("mandb") {
        let repo = set_up();
        std::fs::create_dir(repo.home().join(".local/bin")).unwrap();
        std::os::unix::fs::symlink(BINARY, repo.home().join(".local/bin/git-szz")).unwrap();
        let path = format!("{}:{}", repo.home().join(".local/bin").display(), std::env::var("PATH").unwrap());
        let page = run(repo.command("git").args(["szz", "--help"]).env("PATH", path), "").ok();
        for part in ["DESCRIPTION", "--algorithm", "CONFIGURATION", "szz.paths.tests", "EXAMPLES"] {
            assert!(page.contains(part), "no {part} in {page}");
        }
    }
}

#[test]
fn the_man_page_fits_eighty_columns() {
    if have("mandb") {
        let repo = set_up();
        let page = repo.home().join(".local/share/man/man1/git-szz.1");
        let shown = run(repo.command("man").args(["--warnings", "-l"]).arg(page).env("MANWIDTH", "80"), "");
        assert_eq!(shown.stderr, "");
        assert_eq!(shown.ok().lines().find(|line| line.chars().count() > 80), None);
    }
}

/// Types each line and a tab into an interactive shell, and checks what the line became.
fn assert_completes_on_a_terminal(repo: &Sandbox, shell: &str, profile: &str, completions: &[(&str, &str)]) {
    let driver = r#"
        zmodload zsh/zpty; zpty shell $1; zpty -w shell "source $2; echo RE''ADY"; zpty -r shell seen '*READY*'; shift 2
        for line; do zpty -w shell "$line"$'\t\x01'"echo LINE:"; zpty -w shell "echo DO''NE"; zpty -r shell seen '*DONE*'; print -r -- $seen; done"#;
    let lines = completions.iter().map(|(line, _)| line);
    let screen = run(
        repo.command("timeout")
            .args(["120", "zsh", "-fc", driver, "driver", shell, &repo.outside("profile", profile)])
            .args(lines)
            .env("TERM", "vt100"),
        "",
    )
    .ok();
    for (line, word) in completions {
        let typed = line.rsplit([' ', '=', '.']).next().unwrap();
        let completed = format!("LINE:{}{word}", line.strip_suffix(typed).unwrap());
        assert!(screen.lines().any(|shown| shown.contains(&completed)), "{shell}: no {completed:?} in {screen}");
    }
}

#[test]
fn bash_completes() {
    if have("zsh")
        && have("/usr/share/bash-completion/completions/git")
        && have("/usr/share/bash-completion/bash_completion")
    {
        assert_completes_on_a_terminal(
            &set_up(),
            "bash --norc -i",
            ". /usr/share/bash-completion/bash_completion",
            COMPLETIONS,
        );
    }
}

#[test]
fn zsh_completes() {
    if have("zsh") {
        assert_completes_on_a_terminal(
            &set_up(),
            "zsh -fi",
            "bindkey -e; fpath+=(~/.local/share/zsh/site-functions); autoload compinit; compinit -uD",
            COMPLETIONS,
        );
    }
}

/// Git's wrapper is in no package. Like it, this calls our function as ksh would, and falls back on zsh's default.
#[test]
fn zsh_completes_files_under_a_wrapper_of_bash_functions() {
    if have("zsh") {
        let profile = "bindkey -e; fpath+=(~/.local/share/zsh/site-functions); autoload compinit; compinit -uD
            __git_has_doubledash() { false }; __git_find_on_cmdline() { : }; as_ksh() { emulate -L ksh; _git_szz }
            wrapper() { local _ret=1 cur=$words[CURRENT] prev=$words[CURRENT-1]; as_ksh; (( _ret )) && _default }; compdef wrapper git";
        let lines = [("git szz --input=src/met", "src/meter.c"), ("git szz -o src/met", "src/meter.c")];
        assert_completes_on_a_terminal(&set_up(), "zsh -fi", profile, &lines);
    }
}

#[test]
fn fish_completes() {
    if have("fish") {
        let repo = set_up();
        for (line, word) in COMPLETIONS {
            let offered = run(repo.command("fish").args(["-c", &format!("complete -C '{line}'")]), "").ok();
            assert!(offered.contains(word), "{line}: {offered}");
        }
    }
}
