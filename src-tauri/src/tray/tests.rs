use a2a_engine::{Area, Language};

use super::*;
use crate::controller::fake::{agent, problem};

fn labels(tray: &Tray, language: Language) -> Vec<&str> {
    let labels = tray.menu.iter().map(|entry| match entry {
        Entry::Note(label) | Entry::Item(label, _) | Entry::Check(label, ..) => label.get(language).trim_start(),
        Entry::Separator => "-",
    });
    labels.collect()
}

fn icon_of(states: &[AgentState]) -> Icon {
    Tray::of(&states.iter().map(|state| agent("a", *state)).collect::<Vec<_>>(), &[], &Titles::default(), false).icon
}

#[test]
fn unpaired_it_offers_pairing_and_no_pause() {
    let tray = Tray::of(&[], &[], &Titles::default(), false);
    assert_eq!(tray.icon, Icon::Offline);
    assert_eq!(
        labels(&tray, Language::En),
        ["Not paired", "Pair this computer…", "-", "Open A2A Runtime", "Start at login", "-", "Quit"]
    );
    assert_eq!(tray.tooltip.get(Language::Zh), "A2A Runtime：尚未配对");
}

#[test]
fn the_icon_shows_the_most_urgent_agent() {
    use AgentState::*;
    assert_eq!(icon_of(&[Paused, Paused]), Icon::Paused);
    assert_eq!(icon_of(&[Paused, Online]), Icon::Online);
    assert_eq!(icon_of(&[Working, Online]), Icon::Working);
    assert_eq!(icon_of(&[Working, Offline]), Icon::Offline);
    assert_eq!(icon_of(&[NeedsAttention, Offline]), Icon::Attention);
}

#[test]
fn a_broken_profiles_file_does_not_read_as_unpaired() {
    let tray = Tray::of(&[], &[problem(Area::Profile, "file_broken")], &Titles::default(), false);
    assert_eq!(tray.icon, Icon::Attention);
    assert!(!labels(&tray, Language::En).contains(&"Not paired"));
}

#[test]
fn a_dead_token_is_one_click_from_pairing_that_agent_again() {
    let mut dead = agent("Writer", AgentState::NeedsAttention);
    dead.problems.push(problem(Area::Credential, "token_invalid"));
    let tray = Tray::of(&[dead], &[], &Titles::default(), false);

    assert_eq!(labels(&tray, Language::En)[..2], ["Writer — Needs attention", "Pair again…"]);
    let pairing = open(Destination::Pair { agent: Some("Writer/rt".into()) });
    assert!(matches!(&tray.menu[1], Entry::Item(_, action) if *action == pairing));
}

#[test]
fn progress_and_heartbeats_leave_the_menu_as_it_is() {
    let task = RunningTask { task_run_id: "t1".into(), started_at: Some(jiff::Timestamp::now()), progress: None };
    let mut working = AgentSnapshot { running_tasks: vec![task], ..agent("a", AgentState::Working) };
    let before = Tray::of(std::slice::from_ref(&working), &[], &Titles::default(), true);
    assert!(labels(&before, Language::En)[1].starts_with("A task — since "));

    working.running_tasks[0].progress = Some(Text::verbatim("Step 2"));
    working.heartbeat.last_ok = Some(jiff::Timestamp::now());
    assert_eq!(Tray::of(&[working], &[], &Titles::default(), true), before);
}

#[test]
fn pause_and_resume_show_only_where_they_would_do_something() {
    let paused = AgentSnapshot { paused: true, ..agent("a", AgentState::Paused) };
    let offers = |agents: &[AgentSnapshot]| {
        let tray = Tray::of(agents, &[], &Titles::default(), false);
        ["Pause", "Resume"].map(|label| labels(&tray, Language::En).contains(&label))
    };
    assert_eq!(offers(&[agent("b", AgentState::Online)]), [true, false]);
    assert_eq!(offers(std::slice::from_ref(&paused)), [false, true]);
    assert_eq!(offers(&[paused, agent("b", AgentState::Online)]), [true, true]);
}

#[test]
fn among_a_hundred_agents_the_one_in_trouble_comes_first() {
    let mut agents = vec![agent("fine", AgentState::Online); 99];
    agents.push(agent(&"长".repeat(200), AgentState::Offline));
    let tray = Tray::of(&agents, &[], &Titles::default(), false);
    let labels = labels(&tray, Language::En);

    assert!(labels[0].starts_with('长') && labels[0].ends_with("… — Offline"), "{}", labels[0]);
    assert_eq!(labels[MOST_AGENTS], "92 more…");
}
