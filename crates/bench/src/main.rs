//! `cargo xtask bench [NAME…]`: each of the product's cost goals, as a ratio of medians.
#![allow(clippy::print_stdout, clippy::print_stderr, reason = "this program reports to the terminal")]
#![allow(clippy::unwrap_used, reason = "a measurement that cannot be taken ends the run, as a test would")]

#[cfg(target_os = "linux")]
mod linux;

#[cfg(target_os = "linux")]
#[tokio::main(flavor = "current_thread")]
async fn main() {
    linux::run(&std::env::args().skip(1).collect::<Vec<_>>()).await;
}

#[cfg(not(target_os = "linux"))]
fn main() -> std::process::ExitCode {
    eprintln!("The benchmarks read /proc, so they run on Linux only.");
    std::process::ExitCode::FAILURE
}
