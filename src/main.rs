//! Starts the `git-szz` program, which git runs for `git szz`.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    git_szz::run(std::env::args_os())
}
