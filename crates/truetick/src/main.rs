//! The `truetick` command: the server, and the tools that read what it stored.

mod cli;

use std::process::ExitCode;

/// What the main thread has on Linux and macOS. Scripts run on it, and may need over 2 MiB.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    if !cfg!(windows) {
        return run();
    }
    // Here the main thread has only 1 MiB.
    let thread = std::thread::Builder::new().name("main".into()).stack_size(STACK_BYTES).spawn(run);
    let ended = thread.expect("a new process can start a thread").join();
    ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn run() -> ExitCode {
    cli::run().unwrap_or_else(|error| {
        // Whoever read the output has seen enough, as with `| head`.
        if error
            .downcast_ref::<std::io::Error>()
            .is_some_and(|it| it.kind() == std::io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
