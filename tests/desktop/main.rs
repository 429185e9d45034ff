//! The real tray app on a throwaway X11 desktop: its window through WebDriver, its tray and notifications over D-Bus.
//!
//! With `A2A_SCREENSHOTS=DIR`, the screens that the tests pass through are saved there.

#![cfg(target_os = "linux")]

mod acp;
mod admission;
mod agent2agent;
mod agents;
mod approvals;
mod executors;
mod first_run;
mod harness;
mod history;
mod keyboard;
mod pairing;
mod rooms;
mod task_page;
mod tray;
mod update;
mod window_process;
