use a2a_engine::snapshot::{AgentState, PullState};
use a2a_engine::{Area, Language};
use a2a_redact::Redactor;
use tokio::time::{advance, sleep_until};

use super::stoppages::{LONG_OUTAGE, SETTLING};
use super::*;
use crate::controller::fake::{agent, asking, problem};

fn task(id: &str) -> TaskRef {
    TaskRef { profile: "ag/rt".into(), agent_name: "Writer".into(), task_run_id: id.into() }
}

fn fail(policy: &mut Policy, id: &str, reason: &str) {
    let failure = Some(Redactor::default().redact(reason));
    policy.record(&Event::TaskEnded { task: task(id), failure, duration: Duration::ZERO }, &Settings::default());
}

fn troubled(state: AgentState, area: Area) -> [AgentSnapshot; 1] {
    [AgentSnapshot { problems: vec![problem(area, "trouble")], ..agent("Writer", state) }]
}

fn on_a_platform(pull: PullState, codes: &[&str]) -> [AgentSnapshot; 1] {
    let problems = codes.iter().map(|code| problem(Area::Executor, code)).collect();
    let api_base = Some("http://127.0.0.1:1".into());
    [AgentSnapshot { pull, problems, api_base, ..agent("Writer", AgentState::NeedsAttention) }]
}

/// All that is shown while the agents stay as they are.
async fn shown(policy: &mut Policy, agents: &[AgentSnapshot]) -> Vec<Notice> {
    let mut notices = Vec::new();
    loop {
        policy.observe(agents, &[]);
        notices.extend(policy.take_due());
        let Some(next) = policy.next_check() else { return notices };
        sleep_until(next).await;
    }
}

fn titles(notices: &[Notice]) -> Vec<&str> {
    notices.iter().map(|notice| notice.title.get(Language::En)).collect()
}

#[tokio::test(start_paused = true)]
async fn a_failure_gives_its_reason_and_opens_its_task() {
    let mut policy = Policy::default();
    fail(&mut policy, "t1", "No <b>disk</b>");
    let notices = shown(&mut policy, &[]).await;

    assert_eq!(titles(&notices), ["Writer: a task failed"]);
    assert_eq!(notices[0].body.get(Language::Zh), "No <b>disk</b>");
    assert_eq!(notices[0].opens, page_of(&task("t1")));
}

#[tokio::test(start_paused = true)]
async fn a_burst_becomes_one_and_the_next_waits_a_minute() {
    let mut policy = Policy::default();
    (0..40).for_each(|number| fail(&mut policy, "t", &format!("reason {number}")));
    let notices = shown(&mut policy, &[]).await;
    assert_eq!((titles(&notices), notices[0].body.get(Language::En)), (vec!["40 tasks failed"], "reason 39"));

    let first_shown = Instant::now();
    fail(&mut policy, "t", "again");
    assert_eq!(shown(&mut policy, &[]).await.len(), 1);
    assert_eq!(first_shown.elapsed(), QUIET);
}

#[tokio::test(start_paused = true)]
async fn a_dead_token_outranks_the_failures_around_it_and_is_told_once() {
    let mut policy = Policy::default();
    let dead = troubled(AgentState::NeedsAttention, Area::Credential);
    policy.observe(&dead, &[]);
    fail(&mut policy, "t", "refused");
    assert_eq!(titles(&shown(&mut policy, &dead).await), ["Writer must be paired again (+1 more)"]);

    policy.observe(&troubled(AgentState::Offline, Area::Network), &[]);
    assert_eq!(shown(&mut policy, &dead).await, []);
}

#[tokio::test(start_paused = true)]
async fn only_a_long_outage_is_told_and_each_one_once() {
    let mut policy = Policy::default();
    let (offline, online) = (troubled(AgentState::Offline, Area::Network), [agent("Writer", AgentState::Online)]);
    policy.observe(&offline, &[]);
    advance(LONG_OUTAGE - Duration::from_secs(1)).await;
    policy.observe(&offline, &[]);
    assert_eq!(shown(&mut policy, &online).await, []);

    for _ in 0..2 {
        let began = Instant::now();
        assert_eq!(titles(&shown(&mut policy, &offline).await), ["Writer has been offline for 5 min"]);
        assert_eq!(began.elapsed(), LONG_OUTAGE + GATHERING);
        policy.observe(&online, &[]);
    }
}

#[tokio::test(start_paused = true)]
async fn each_cause_that_stops_the_work_is_told_once_and_again_only_after_it_has_passed() {
    let mut policy = Policy::default();
    let mut told = async |agents: [AgentSnapshot; 1]| -> Vec<String> {
        let bodies = shown(&mut policy, &agents).await.into_iter().map(|notice| notice.body);
        bodies.map(|body| body.get(Language::En).trim().to_owned()).collect()
    };
    let blocked = |codes: &[&str]| on_a_platform(PullState::Blocked, codes);
    let [well] = on_a_platform(PullState::Ok, &[]);
    let on_probation = AgentSnapshot { warnings: vec![problem(Area::Executor, "cap")], ..well.clone() };

    assert_eq!(told(blocked(&["cap"])).await, ["cap"]);
    assert_eq!(told(blocked(&["folder", "cap"])).await, ["folder"]);
    for agents in [blocked(&["cap"]), [on_probation], blocked(&["cap"]), [well]] {
        assert_eq!(told(agents).await, [""; 0]);
    }
    assert_eq!(told(blocked(&["cap"])).await, ["cap"]);
}

#[tokio::test(start_paused = true)]
async fn what_the_owner_chose_what_stops_nothing_and_what_passes_at_once_is_not_told() {
    let mut policy = Policy::default();
    policy.observe(&on_a_platform(PullState::Blocked, &["adapter_down"]), &[]);
    advance(SETTLING / 2).await;
    for agents in [
        on_a_platform(PullState::Ok, &["share_port_taken"]),
        on_a_platform(PullState::Paused, &["folder_missing"]),
        on_a_platform(PullState::Blocked, &["executor_not_chosen"]),
    ] {
        assert_eq!(shown(&mut policy, &agents).await, []);
    }
}

#[tokio::test(start_paused = true)]
async fn pulls_that_keep_failing_and_a_file_that_lets_nothing_start_are_told() {
    let (mut policy, began) = (Policy::default(), Instant::now());
    let failing = on_a_platform(PullState::Failing, &["pull_failing"]);
    assert_eq!(titles(&shown(&mut policy, &failing).await), ["Writer is taking no tasks"]);
    assert_eq!(began.elapsed(), LONG_OUTAGE + GATHERING);

    let mut notices = Vec::new();
    for _ in 0..5 {
        policy.observe(&[], &[problem(Area::Profile, "file_broken")]);
        notices.extend(policy.take_due());
        advance(QUIET).await;
    }
    assert_eq!(titles(&notices), ["No agent can start"]);
}

#[tokio::test(start_paused = true)]
async fn a_finished_task_is_told_only_if_it_was_long_and_that_is_wanted() {
    for (notify_finished, duration, expected) in [(false, LONG_TASK, 0), (true, LONG_TASK / 2, 0), (true, LONG_TASK, 1)]
    {
        let mut policy = Policy::default();
        let settings = Settings { notify_finished, ..Settings::default() };
        policy.record(&Event::TaskEnded { task: task("t"), failure: None, duration }, &settings);
        assert_eq!(shown(&mut policy, &[]).await.len(), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn a_silent_task_leads_to_where_it_can_be_cancelled() {
    let mut policy = Policy::default();
    policy.record(&Event::TaskSilent(task("t")), &Settings::default());
    assert_eq!(shown(&mut policy, &[]).await[0].opens, page_of(&task("t")));
}

#[tokio::test(start_paused = true)]
async fn a_question_is_told_once_and_soon_after_any_other_notice_unless_it_has_gone() {
    let mut policy = Policy::default();
    fail(&mut policy, "t1", "No disk");
    shown(&mut policy, &[]).await;

    let began = Instant::now();
    let notices = shown(&mut policy, &[asking("Writer", &["q1", "q2"])]).await;
    assert_eq!(
        (titles(&notices), began.elapsed().as_secs()),
        (vec!["Writer is waiting for your approval (+1 more)"], 1)
    );
    assert_eq!(notices[0].opens, Destination::Approval { id: "q1".into() });

    policy.observe(&[asking("Writer", &["q2", "q3"])], &[]);
    assert_eq!(shown(&mut policy, &[asking("Writer", &["q2"])]).await, []);
}
