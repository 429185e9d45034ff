//! Memory, start-up time and CPU of `start`.

use std::time::Instant;

use a2a_local_platform::Route;
use a2a_tests::{Sandbox, within};

use super::contender::{Contender, Who};
use super::process::{cpu_milliseconds, rss_mib};
use super::table::{Measure, milliseconds_since};

const BACKLOG: usize = 500;
const AGENTS: usize = 100;

pub async fn idle_memory() {
    let [ours, baseline] = Contender::both().await;
    let measure = Measure { name: "Headless idle RSS", unit: "MiB", goal: 0.2 };
    measure.compare(3, async || idle_rss(&ours).await, async || idle_rss(&baseline).await).await;
}

pub async fn start() {
    let [ours, baseline] = Contender::both().await;
    let time = async |contender: &Contender| {
        let began = Instant::now();
        let mut runtime = contender.spawn(&["start"]);
        contender.more(Route::Heartbeat, 1).await;
        let milliseconds = milliseconds_since(began);
        runtime.kill().wait().await;
        milliseconds
    };
    let measure = Measure { name: "Start to first heartbeat", unit: "ms", goal: 0.5 };
    measure.compare(15, async || time(&ours).await, async || time(&baseline).await).await;
}

pub async fn cpu_per_task() {
    let [ours, baseline] = Contender::both().await;
    let cost = async |contender: &Contender| {
        let mut runtime = contender.online().await;
        let before = cpu_milliseconds(runtime.pid());
        contender.work_off(BACKLOG).await;
        let milliseconds = cpu_milliseconds(runtime.pid()) - before;
        runtime.terminate().wait().await;
        milliseconds / BACKLOG as f64
    };
    let measure = Measure { name: "CPU per task over a backlog of 500", unit: "ms", goal: 0.33 };
    measure.compare(5, async || cost(&ours).await, async || cost(&baseline).await).await;
}

pub async fn many_agents() {
    let [ours, baseline] = Contender::both().await;
    let agents: Vec<String> = (0..AGENTS).map(|number| format!("ag_{number}")).collect();
    for agent in &agents[1..] {
        ours.pair(agent).await;
    }
    let crowd = async || {
        let before: Vec<usize> = agents.iter().map(|agent| ours.platform.heartbeats(agent)).collect();
        let mut runtime = ours.spawn(&["start", "--all"]);
        let all_beat = ours.platform.wait_until(|platform| {
            agents.iter().zip(&before).all(|(agent, before)| platform.heartbeats(agent) > *before)
        });
        within("every agent's heartbeat", all_beat).await;
        ours.more(Route::Pull, 5 * AGENTS).await;
        let rss = rss_mib(runtime.pid());
        runtime.terminate().wait().await;
        rss
    };
    let measure = Measure { name: "RSS of 100 agents, against one baseline process", unit: "MiB", goal: 0.5 };
    measure.compare(3, crowd, async || idle_rss(&baseline).await).await;
}

pub async fn growth() {
    let ours = Contender::paired(Who::Ours, Sandbox::new()).await;
    let runtime = ours.online().await;
    ours.work_off(1000).await;
    let early = rss_mib(runtime.pid());
    ours.work_off(9000).await;
    Measure { name: "RSS after 10,000 tasks, against after 1,000", unit: "MiB", goal: 1.1 }
        .print(rss_mib(runtime.pid()), early);
}

/// After five empty pulls, which is 12 s.
async fn idle_rss(contender: &Contender) -> f64 {
    let mut runtime = contender.online().await;
    contender.more(Route::Pull, 4).await;
    let rss = rss_mib(runtime.pid());
    runtime.kill().wait().await;
    rss
}
