//! The controller with a real engine and a local platform, and no webview.

use a2a_engine::Language;
use a2a_engine::executor::Mapping;
use a2a_engine::profile;
use a2a_engine::snapshot::AgentState;
use a2a_local_platform::{EchoAdapter, LocalPlatform, LoopbackServer, NewTask, Route, TaskState};
use axum::routing::post;
use serde_json::json;
use tempfile::TempDir;

use super::fake::FakeShell;
use super::*;
use crate::forms::{ExecutorForm, Site, Variable};
use crate::remedy::{Remedy, Step};
use crate::tray::Icon;
use crate::view::View;

struct App {
    controller: Arc<Controller>,
    shell: FakeShell,
    platform: LocalPlatform,
    folder: TempDir,
}

impl App {
    async fn start() -> Self {
        let (folder, shell) = (TempDir::new().unwrap(), FakeShell::default());
        let home = Home::at(folder.path().join("a2a"));
        Settings::set(&home, "pull_idle_seconds", 0.05.into()).unwrap();
        Settings::set(&home, "keep_awake", false.into()).unwrap();
        let controller = Controller::start(home, shell.clone());
        Self { controller, shell, platform: LocalPlatform::start().await.unwrap(), folder }
    }

    async fn pair(&self) -> Paired {
        let (pasted, site) = (self.platform.issue_code("ag"), Site::at(&self.platform.api_base()));
        let form = PairForm { pasted, site, name: "Writer".into(), token_in_file: true, allow_http: false };
        self.controller.pair(form).await.unwrap()
    }

    async fn pair_with(&self, mapping: Mapping) -> String {
        let agent = self.pair().await.agent;
        self.controller.save_executor(agent.clone(), ExecutorForm::of(mapping)).await.unwrap();
        agent
    }

    /// An agent whose tasks never end.
    async fn busy(&self) -> (String, String, LoopbackServer) {
        let router = axum::Router::new().route("/run-task", post(std::future::pending::<()>));
        let adapter = LoopbackServer::start(0, router).await.unwrap();
        let agent = self.pair_with(Mapping::adapter(format!("{}/run-task", adapter.origin()))).await;
        let task = self.platform.enqueue("ag", NewTask::new("work"));
        self.shows(Icon::Working).await;
        (agent, task, adapter)
    }

    async fn click(&self, action: Action) {
        let controller = self.controller.clone();
        tokio::task::spawn_blocking(move || controller.act(action)).await.unwrap();
    }

    async fn shows(&self, icon: Icon) {
        self.shell.until(|screen| screen.tray.as_ref().filter(|tray| tray.icon == icon).map(drop)).await;
    }

    async fn view(&self, wanted: impl Fn(&View) -> bool) -> View {
        self.shell.open_window();
        self.controller.redraw().unwrap();
        self.shell.until(|screen| screen.view.clone().filter(&wanted)).await
    }

    fn claude(&self) -> Mapping {
        let workspace = self.folder.path().join("workspace");
        std::fs::create_dir_all(&workspace).unwrap();
        // No test may start an agent that this machine happens to have.
        let program = Some(workspace.join("no-such-program").display().to_string());
        Mapping { kind: "claude_cli".into(), cwd: Some(workspace.display().to_string()), program, ..Mapping::default() }
    }
}

#[tokio::test]
async fn a_new_agent_pulls_nothing_until_its_executor_is_chosen() {
    let app = App::start().await;
    let paired = app.pair().await;
    assert!(paired.needs_executor);
    let view = app.view(|view| view.agents.iter().any(|agent| agent.status.online && !agent.remedies.is_empty())).await;
    assert_eq!(view.agents[0].remedies["executor_not_chosen"], Remedy::ChooseExecutor);
    assert_eq!(app.platform.count(Route::Pull), 0);

    let echo = EchoAdapter::start().await.unwrap();
    app.controller.save_executor(paired.agent, ExecutorForm::of(Mapping::adapter(echo.url()))).await.unwrap();
    app.shows(Icon::Online).await;
    app.click(Action::TakeForAll(Step::Pause)).await;
    app.shows(Icon::Paused).await;
}

#[tokio::test]
async fn history_is_exported_only_where_the_user_picks_and_a_tasks_files_are_shown() {
    let (app, echo) = (App::start().await, EchoAdapter::start().await.unwrap());
    let agent = app.pair_with(Mapping::adapter(echo.url())).await;
    let task = app.platform.enqueue("ag", NewTask::new("你好"));
    app.platform.ended(&task).await;
    let export = || app.controller.export_tasks(HistoryFilter::default(), a2a_engine::history::Format::Json).unwrap();
    assert_eq!(export(), None);

    let file = app.folder.path().join("history.json");
    app.shell.0.send_modify(|screen| screen.picks = Some(file.clone()));
    assert_eq!(export(), Some(1));
    assert!(std::fs::read_to_string(file).unwrap().contains(&task));

    let reveal = |task: &str| app.controller.reveal(Place::Task { agent: agent.clone(), task: task.into() });
    assert!(reveal("another").unwrap_err().is("files_gone"));
    reveal(&task).unwrap();
    assert!(app.shell.0.borrow().shown_folder.as_ref().unwrap().read_dir().unwrap().count() > 0);
}

#[tokio::test]
async fn a_closed_window_is_never_drawn_and_opens_where_it_was_asked_to() {
    let app = App::start().await;
    app.pair().await;
    app.shows(Icon::Attention).await;
    assert!(app.shell.0.borrow().view.is_none());

    app.click(Action::Open(Some(Destination::Agents))).await;
    app.view(|view| view.destination == Some(Destination::Agents)).await;
    app.controller.arrived().unwrap();
    app.view(|view| view.destination.is_none()).await;
}

#[tokio::test]
async fn the_window_opens_by_itself_where_there_is_no_tray_but_not_when_a_locked_screen_takes_it_away() {
    for (trays, opens) in [(&[false][..], true), (&[true, false, true, false], false)] {
        let app = App::start().await;
        trays.iter().for_each(|has_tray| app.controller.set_has_tray(*has_tray));
        assert_eq!(app.shell.0.borrow().window_open, opens);
    }
}

#[tokio::test]
async fn the_window_sees_no_token_and_no_variables_value_yet_saving_keeps_them() {
    let app = App::start().await;
    let agent = app.pair().await.agent;
    let env = [("KEPT", "plain-value"), ("DROPPED", "other-value")].map(|(name, value)| (name.into(), value.into()));
    profile::set_executor(app.controller.engine.home(), &agent, &Mapping { env: env.into(), ..app.claude() }).unwrap();

    let view = app.view(|view| view.agents.iter().any(|agent| agent.executor.is_some())).await;
    let sent = json!(view).to_string();
    let report = app.controller.diagnose(Some(agent.clone())).await.unwrap().report;
    for secret in ["plain-value", "other-value", &app.platform.token("ag").unwrap()] {
        assert!(sent.contains("KEPT") && !sent.contains(secret) && !report.contains(secret), "{secret}");
    }

    let mut form = view.agents[0].executor.clone().unwrap();
    form.env.retain(|variable| variable.name == "KEPT");
    form.env.push(Variable { name: "NEW".into(), value: Some(String::new()) });
    app.controller.save_executor(agent.clone(), form).await.unwrap();
    let stored = app.controller.find(&agent).unwrap().1.mapping().unwrap().env;
    assert_eq!(json!(stored), json!({"KEPT": "plain-value", "NEW": ""}));
}

#[tokio::test]
async fn any_change_to_the_mapping_by_another_program_reaches_the_open_window() {
    let app = App::start().await;
    let agent = app.pair_with(app.claude()).await;
    app.view(|view| view.agents.iter().any(|agent| agent.status.online && agent.status.executor.ready.is_some())).await;

    let changed = Mapping { model: Some("large".into()), ..app.claude() };
    profile::set_executor(app.controller.engine.home(), &agent, &changed).unwrap();
    app.shell.until(|screen| screen.view.as_ref()?.agents[0].executor.as_ref()?.mapping.model.clone()).await;
}

#[tokio::test]
async fn a_flaw_is_pinned_to_the_field_that_causes_it() {
    let app = App::start().await;
    let agent = app.pair().await.agent;
    let text = |value: &str| Some(value.to_owned());
    let claw = Mapping { kind: "openclaw".into(), reference: text("main"), ..app.claude() };
    for (mapping, field) in [
        (Mapping { cwd: text("relative"), ..app.claude() }, "cwd"),
        (Mapping { cwd: text("relative"), ..claw.clone() }, "cwd"),
        (Mapping { reference: text("two words"), ..claw }, "ref"),
        (Mapping { program: text("bin/claude"), ..app.claude() }, "program"),
        (Mapping { instruction_file: text("missing.md"), ..app.claude() }, "instruction_file"),
        (Mapping { model: text("-x"), ..app.claude() }, "model"),
        (Mapping { concurrency: Some(0), ..Mapping::adapter("http://127.0.0.1:1/run-task") }, "concurrency"),
        (Mapping::adapter("not an address"), "url"),
    ] {
        let flaw = app.controller.check_executor(agent.clone(), ExecutorForm::of(mapping)).unwrap().unwrap();
        assert_eq!(flaw.field.as_deref(), Some(field), "{}", flaw.problem);
    }
    assert!(app.controller.check_executor(agent, ExecutorForm::of(app.claude())).unwrap().is_none());
}

#[tokio::test]
async fn a_folder_is_offered_to_be_created_only_where_that_would_mend_it() {
    let app = App::start().await;
    let agent = app.pair().await.agent;
    let form = |cwd: &PathBuf| ExecutorForm::of(Mapping { cwd: Some(cwd.display().to_string()), ..app.claude() });
    let flaw = |cwd: &PathBuf| app.controller.check_executor(agent.clone(), form(cwd)).unwrap();
    let [new, file, ours] = ["新的/任务", "file", "a2a/inside"].map(|name| app.folder.path().join(name));
    std::fs::write(&file, "").unwrap();

    for unfit in [&file, &ours, &"relative".into()] {
        assert_eq!(flaw(unfit).unwrap().creatable, None);
        app.controller.create_folder(form(unfit)).unwrap();
        assert!(!unfit.is_dir());
    }
    assert_eq!(flaw(&new).unwrap().creatable.as_ref(), Some(&new));
    app.controller.create_folder(form(&new)).unwrap();
    assert!(flaw(&new).is_none());
}

#[tokio::test]
async fn quitting_during_a_task_asks_first_and_reports_the_task() {
    let app = App::start().await;
    let (_, task, _adapter) = app.busy().await;
    app.click(Action::Quit).await;
    assert_eq!(app.shell.0.borrow().questions, 1);
    assert!(!app.view(|_| true).await.quitting);

    app.shell.0.send_modify(|screen| screen.quit_choice = Some(QuitChoice::Now));
    app.click(Action::Quit).await;
    app.shell.until(|screen| screen.exited.then_some(())).await;
    assert_eq!(app.platform.task(&task).unwrap().state, TaskState::Failed);
}

#[tokio::test]
async fn a_quit_that_waits_takes_no_new_task_and_can_be_called_off() {
    let app = App::start().await;
    let (agent, first, _adapter) = app.busy().await;
    let second = app.platform.enqueue("ag", NewTask::new("more work"));
    let reason = |view: &View| view.agents[0].status.admission.clone().and_then(|admission| admission.reason);
    app.shell.0.send_modify(|screen| screen.quit_choice = Some(QuitChoice::WhenFinished));

    app.click(Action::Quit).await;
    app.view(|view| view.finishing && reason(view).as_deref() == Some("stopping")).await;
    app.click(Action::KeepRunning).await;
    app.view(|view| !view.finishing && reason(view).as_deref() == Some("busy")).await;

    app.click(Action::Quit).await;
    assert!(!app.view(|view| reason(view).as_deref() == Some("stopping")).await.quitting);
    app.controller.cancel_task(agent, first.clone()).unwrap();
    app.shell.until(|screen| screen.exited.then_some(())).await;
    assert!(app.platform.task(&first).unwrap().reason.unwrap().contains("cancelled"));
    assert_eq!(app.platform.task(&second).unwrap().state, TaskState::Queued);
}

#[tokio::test]
async fn a_task_that_the_user_cancelled_is_not_among_the_notifications() {
    let app = App::start().await;
    let (agent, task, _adapter) = app.busy().await;
    app.controller.cancel_task(agent, task.clone()).unwrap();
    assert_eq!(app.platform.ended(&task).await.state, TaskState::Failed);
    app.shows(Icon::Online).await;

    app.platform.revoke("ag");
    let first = app.shell.until(|screen| screen.notices.first().cloned()).await;
    assert_eq!(first.title.get(Language::En), "Writer must be paired again");
}

#[tokio::test]
async fn a_reached_cap_and_a_missing_folder_are_announced() {
    let (capped, homeless) = (App::start().await, App::start().await);
    let echo = EchoAdapter::start().await.unwrap();
    capped.pair_with(Mapping { daily_task_cap: Some(1), ..Mapping::adapter(echo.url()) }).await;
    capped.platform.enqueue("ag", NewTask::new("the day's only one"));
    let (agent, mapping) = (homeless.pair_with(homeless.claude()).await, homeless.claude());
    std::fs::remove_dir(mapping.cwd.unwrap()).unwrap();
    homeless.controller.take_step(agent, Step::Retry).await.unwrap();

    for (app, cause) in [(capped, "cap of 1 task"), (homeless, "is not a folder")] {
        let notice = app.shell.until(|screen| screen.notices.first().cloned()).await;
        assert_eq!(notice.title.get(Language::En), "Writer is taking no tasks");
        assert!(notice.body.get(Language::En).contains(cause), "{}", notice.body);
    }
}

#[tokio::test]
async fn a_menu_action_that_fails_says_why() {
    let app = App::start().await;
    app.click(Action::SetAutostart(true)).await;
    assert!(app.shell.0.borrow().alerts[0].get(Language::En).contains("locked by the administrator"));
}

#[tokio::test]
async fn the_demo_answers_a_task_and_leaves_nothing_behind() {
    let app = App::start().await;
    app.controller.start_demo().await.unwrap();
    let demo_home = app.controller.demo_engine().unwrap().home().root().to_owned();
    app.controller.send_demo_task("你好".into()).await.unwrap();

    let reply = |view: &View| view.demo.clone()?.last_task?.reply;
    let view = app.view(|view| reply(view).is_some() && view.agents[0].status.state == AgentState::Online).await;
    assert!(reply(&view).unwrap().answer.ends_with("你好"));

    app.click(Action::Quit).await;
    app.shell.until(|screen| screen.exited.then_some(())).await;
    assert!(!demo_home.exists() && !app.controller.engine.home().profiles_file().exists());
}
