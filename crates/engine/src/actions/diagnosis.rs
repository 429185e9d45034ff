//! What `status`, `doctor` and the window's diagnostics find out. Nothing here claims a task.

use a2a_base::net::proxy::Proxies;
use a2a_base::{Area, Home, Problem, Text, problem, text};
use serde::Serialize;
use ts_rs::TS;

use crate::config::profile::{Choice, ExecutorOrigin, Profile, Profiles};
use crate::config::settings::{self, StoredSettings};
use crate::config::token::{self, Secured, TokenStore};
use crate::config::{ApiBase, Settings, executors};
use crate::control::snapshot::AgentSnapshot;
use crate::platform::{Client, Platform, Verdict};
use crate::{control, runner};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Diagnosis {
    /// In the order of the platform's self-recovery guide.
    pub checks: Vec<Check>,
    pub agent: Option<AgentSnapshot>,
    /// The platform's own word for this runtime.
    pub platform_status: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Check {
    pub step: Step,
    pub title: Text,
    /// What was found, if the check passed. With no problem either, an earlier failure kept it from running.
    pub finding: Option<Text>,
    pub problem: Option<Problem>,
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Profile,
    Token,
    Network,
    Credential,
    Executor,
    Runtime,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Trusts the running process about its executor.
    Status,
    /// Also asks the executor for advice, which can take some seconds.
    Doctor,
}

impl Diagnosis {
    pub async fn run(home: &Home, choice: &Choice, depth: Depth) -> Self {
        Self::run_against(home, choice, None, depth).await
    }

    /// The profile's check fails if the profile is not of `platform`.
    pub async fn run_against(home: &Home, choice: &Choice, platform: Option<&ApiBase>, depth: Depth) -> Self {
        let steps = [Step::Profile, Step::Token, Step::Network, Step::Credential, Step::Executor, Step::Runtime];
        let mut diagnosis = Self { checks: steps.map(Check::new).into(), agent: None, platform_status: None };
        let chosen = Profiles::load(home).and_then(|profiles| {
            diagnosis.check(Step::Profile).warnings.clone_from(&profiles.unusable);
            let profile = profiles.choose(choice)?;
            platform.into_iter().try_for_each(|platform| profile.check_origin(platform))?;
            Ok(profile.clone())
        });
        let Some(profile) = diagnosis.note(Step::Profile, chosen, |profile| Text::verbatim(&profile.key)) else {
            return diagnosis;
        };
        diagnosis.check(Step::Profile).warnings.extend(settings::problems_of(&StoredSettings::read(home)));
        let mut agent = AgentSnapshot::read(home, &profile);
        if !profile.is_local() {
            diagnosis.check_connection(home, &profile).await;
        }
        if depth == Depth::Doctor {
            diagnosis.check(Step::Network).warnings.extend(Proxies::in_force().warning().await);
        }
        if depth == Depth::Doctor || agent.executor.ready.is_none() {
            agent.executor.ready = Some(diagnosis.check_executor(home, &profile, depth).await);
        }
        diagnosis.check_runtime(&agent);
        diagnosis.agent = Some(agent);
        diagnosis
    }

    /// The one thing to do next. `None` means that all is well.
    pub fn next_step(&self) -> Option<&Problem> {
        self.problems().next()
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.checks.iter().filter_map(|check| check.problem.as_ref())
    }

    pub fn warnings(&self) -> impl Iterator<Item = &Problem> {
        self.checks.iter().flat_map(|check| &check.warnings)
    }

    async fn check_connection(&mut self, home: &Home, profile: &Profile) {
        if let Err(problem) = profile.api_base() {
            return self.fail(Step::Profile, problem);
        }
        let connected = token::load_and_secure(home, profile).await.and_then(|Secured { token, warning }| {
            let store = if warning.as_ref().is_some_and(|warning| warning.is("token_moved")) {
                None
            } else {
                TokenStore::of(profile)
            };
            self.check(Step::Token).warnings.extend(warning);
            let patience = Settings::in_force(home).request_timeout_seconds.get();
            Ok((Client::new(profile, &token, Box::new(move || patience))?, store.unwrap_or_default()))
        });
        let Some((client, _)) = self.note(Step::Token, connected, |(_, store)| store.label()) else { return };

        let credential = match client.standing().await {
            Ok(standing) => {
                self.platform_status = standing.word.map(|word| Text::verbatim(&word).shortened(40).to_string());
                if standing.inactive { Err(runner::inactive(profile)) } else { Ok(()) }
            }
            // A heartbeat makes the agent look online, so it is sent only when the status route settles nothing.
            Err(error) if error.status().is_some() => match client.judge_token().await {
                Verdict::Valid => Ok(()),
                Verdict::Invalid => Err(runner::token_invalid(profile)),
                Verdict::Unknown => return self.fail(Step::Network, runner::unreachable(&client, &error)),
            },
            Err(error) => return self.fail(Step::Network, runner::unreachable(&client, &error)),
        };
        let api_base = client.base().as_str();
        self.check(Step::Network).finding = Some(match Proxies::in_force().describe(client.base().url()) {
            Some(proxy) => text!("finding_through_proxy", api_base = api_base, proxy = proxy),
            None => Text::verbatim(api_base),
        });
        self.note(Step::Credential, credential, |()| text!("finding_credential"));
    }

    async fn check_executor(&mut self, home: &Home, profile: &Profile, depth: Depth) -> bool {
        let mut warnings = Vec::new();
        if profile.executor_origin() == ExecutorOrigin::Default {
            warnings.push(crate::config::profile::default_adapter_note());
        }
        let checked = async {
            let mapping = profile.mapping()?;
            let executor = executors::build(home, &mapping)?;
            if depth == Depth::Doctor {
                warnings.extend(a2a_executor::unenforced_caps(&mapping));
            }
            executor.check().await?;
            if depth == Depth::Doctor {
                warnings.extend(executor.advice().await);
            }
            Ok(mapping)
        };
        let checked = checked.await;
        self.check(Step::Executor).warnings = warnings;
        // Where the mapping needs the sandbox, a failed self-test has failed the check already.
        let sandbox = match &checked {
            Ok(mapping) if depth == Depth::Doctor && a2a_executor::is_agent_program(&mapping.kind) => {
                Some(a2a_executor::self_test(home).await)
            }
            _ => None,
        };
        self.note(Step::Executor, checked, |mapping| {
            let kind = a2a_executor::display_name(&mapping.kind);
            match sandbox {
                Some(Ok(())) => text!("finding_executor_and_sandbox", kind = kind),
                Some(Err(problem)) => text!("finding_executor_no_sandbox", kind = kind, cause = problem.cause),
                None => text!("finding_executor", kind = kind),
            }
        })
        .is_some()
    }

    /// Adds what only the running process knows, such as a failing pull or a rest.
    fn check_runtime(&mut self, agent: &AgentSnapshot) {
        let running = match &agent.holder {
            Some(holder) => Ok(text!("finding_running", program = holder.program, pid = holder.pid)),
            None if agent.is_running() => Ok(agent.state.label()),
            None => Err(control::not_running()),
        };
        self.note(Step::Runtime, running, Text::clone);
        // A terminal over SSH may be shut out of a keychain that the desktop app reads well.
        if agent.online
            && let Some(problem) = self.check(Step::Token).problem.take_if(|problem| problem.area == Area::Token)
        {
            self.check(Step::Token).warnings.push(problem);
        }
        for problem in &agent.problems {
            let step = if problem.area == Area::Executor { Step::Executor } else { Step::Runtime };
            if self.check(step).problem.is_none() && !self.problems().any(|known| known.code == problem.code) {
                self.fail(step, problem.clone());
            }
        }
        let is_news =
            |warning: &&Problem| !warning.is("token_moved") && !self.warnings().any(|known| known.code == warning.code);
        let mut warnings: Vec<Problem> = agent.warnings.iter().filter(is_news).cloned().collect();
        warnings.extend(agent.paused.then(|| problem!(Process, "paused").with_command("a2a-runtime resume")));
        self.check(Step::Runtime).warnings = warnings;
    }

    fn note<T>(&mut self, step: Step, result: Result<T, Problem>, finding: impl FnOnce(&T) -> Text) -> Option<T> {
        self.check(step).finding = result.as_ref().ok().map(finding);
        result.map_err(|problem| self.fail(step, problem)).ok()
    }

    fn fail(&mut self, step: Step, problem: Problem) {
        let check = self.check(step);
        (check.finding, check.problem) = (None, Some(problem));
    }

    fn check(&mut self, step: Step) -> &mut Check {
        &mut self.checks[step as usize]
    }
}

impl Check {
    fn new(step: Step) -> Self {
        let title = match step {
            Step::Profile => text!("step_profile"),
            Step::Token => text!("step_token"),
            Step::Network => text!("step_network"),
            Step::Credential => text!("step_credential"),
            Step::Executor => text!("step_executor"),
            Step::Runtime => text!("step_runtime"),
        };
        Self { step, title, finding: None, problem: None, warnings: Vec::new() }
    }
}
