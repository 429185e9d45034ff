//! The tray app under a real panel, with one agent online.

use std::time::{Duration, Instant};

use a2a_local_platform::Route;
use a2a_tests::{Running, Sandbox, Screen, built_program};
use tokio::time::sleep;

use super::contender::{Contender, Who};
use super::process::{Tree, cpu_milliseconds};
use super::table::{Measure, milliseconds_since};

/// Long enough for the kernel's 10 ms ticks to resolve a hundredth of a percent.
const IDLE: Duration = Duration::from_secs(120);
const SETTLING: Duration = Duration::from_secs(15);
const OPENINGS: usize = 3;

pub async fn cost() {
    let screen = Screen::start(Sandbox::new()).await;
    let ours = Contender::paired(Who::Ours, screen.sandbox.clone()).await;
    let _panel = screen.start_panel().await;
    let launch = |arguments: &[&str]| Running::start(ours.sandbox.command(built_program("a2a-tray")).args(arguments));
    let app = launch(&["--hidden"]);
    ours.more(Route::Pull, 5).await;

    let (began, before) = (Instant::now(), cpu_milliseconds(app.pid()));
    sleep(IDLE).await;
    let percent = 100.0 * (cpu_milliseconds(app.pid()) - before) / milliseconds_since(began);
    let unopened = Tree::of(app.pid());
    Measure { name: "Tray, window never opened: private memory", unit: "MiB", goal: 18.0 }
        .print_alone(unopened.private);
    Measure { name: "Tray, window never opened: CPU", unit: "%", goal: 0.1 }.print_alone(percent);

    let mut rows = vec![row("Window never opened", &unopened)];
    for opening in 1..=OPENINGS {
        // A second launch opens the first one's window.
        launch(&[]).wait().await.ok();
        screen.wait_for_windows(1).await;
        sleep(SETTLING).await;
        let open = Tree::of(app.pid());
        screen.close_window().await;
        screen.wait_for_windows(0).await;
        sleep(SETTLING).await;
        if opening == 1 {
            rows.extend([row("Window open", &open), row("Window closed", &Tree::of(app.pid()))]);
        }
    }
    let closed = Tree::of(app.pid());
    Measure { name: "Tray, after three openings: more private memory than never opened", unit: "MiB", goal: 2.0 }
        .print_alone(closed.private - unopened.private);

    rows.push(row(&format!("Opened and closed {OPENINGS} times"), &closed));
    println!("\n| The tray's process tree | Processes | RSS | PSS | Private |\n|---|---|---|---|---|");
    println!("{}", rows.join("\n"));
}

fn row(state: &str, Tree { processes, rss, pss, private }: &Tree) -> String {
    format!("| {state} | {processes} | {rss:.0} MiB | {pss:.0} MiB | {private:.0} MiB |")
}
