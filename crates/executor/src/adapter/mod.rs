//! The platform's local HTTP adapter: `GET /health` and `POST /run-task`, on loopback only.

mod raw;
mod wire;

use std::time::Duration;

use a2a_base::net::{self, BodyError};
use a2a_base::{Problem, problem, text};
use async_trait::async_trait;
use reqwest::{Client, StatusCode};
use url::Url;

use crate::contract::{CauseKind, Executor, Job, Mapping, Outcome, Run, read_ask_mark};
use crate::input::Input;

const HEALTH_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_REPLY_MIB: usize = 128;

pub struct Adapter {
    client: Client,
    run_task: Url,
    health: Url,
}

impl Adapter {
    pub fn new(mapping: &Mapping) -> Result<Self, Problem> {
        let run_task = endpoint(mapping.url.as_deref().unwrap_or_default())?;
        let health = run_task.join("health").unwrap_or_else(|_| run_task.clone());
        // A server may close an idle connection just as we reuse it, and a task must never be sent twice.
        let client = net::unpooled_client_for(&run_task)?;
        Ok(Self { client, run_task, health })
    }

    async fn call(&self, job: &Job, run: &Run) -> Outcome {
        let payload = match Input::for_run(&job.task, run) {
            Ok(input) => wire::payload(job, input),
            Err(reason) => return Outcome::failed(reason),
        };
        let response = match self.client.post(self.run_task.clone()).json(&payload).send().await {
            Ok(response) => response,
            Err(error) if error.is_connect() => return Outcome::NotStarted(self.unreachable(&error)),
            Err(error) => return connection_lost(&error, run),
        };
        let status = response.status();
        if matches!(status, StatusCode::UNAUTHORIZED | StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED) {
            let problem = problem!(Executor, "not_an_adapter", url = self.run_task, status = status.as_u16());
            return Outcome::NotStarted(problem.with_command("a2a-runtime executor detect"));
        }
        match net::read_body(response, MAX_REPLY_MIB << 20, None).await {
            Ok(body) => read_ask_mark(wire::read_reply(status, &body, job, run), job),
            Err(BodyError::TooLarge) => Outcome::failed(text!("adapter_reply_too_large", limit = MAX_REPLY_MIB)),
            Err(BodyError::Interrupted(error)) => connection_lost(&error, run),
            Err(BodyError::Stalled) => unreachable!("the body is read with no time limit"),
        }
    }

    fn unreachable(&self, error: &reqwest::Error) -> Problem {
        problem!(Executor, "adapter_unreachable", url = self.run_task, error = net::root_cause(error))
    }
}

#[async_trait]
impl Executor for Adapter {
    async fn check(&self) -> Result<(), Problem> {
        let request = self.client.get(self.health.clone()).timeout(HEALTH_TIMEOUT);
        let status = request.send().await.map_err(|error| self.unreachable(&error))?.status();
        // Servers say in three ways that they have no such route.
        let has_no_health_route = matches!(status.as_u16(), 404 | 405 | 501);
        if status.is_success() || has_no_health_route {
            return Ok(());
        }
        Err(problem!(Executor, "adapter_unhealthy", url = self.health, status = status.as_u16()))
    }

    async fn run(&self, job: &Job, run: &Run) -> Outcome {
        run.set_silent_by_design();
        tokio::select! {
            outcome = self.call(job, run) => outcome,
            () = run.stop_requested() => Outcome::failed(text!("run_stopped")),
        }
    }
}

fn connection_lost(error: &reqwest::Error, run: &Run) -> Outcome {
    run.cause(CauseKind::Lost);
    Outcome::failed(text!("adapter_connection_lost", error = net::root_cause(error)))
}

/// A bare address stands for its `/run-task`.
fn endpoint(address: &str) -> Result<Url, Problem> {
    let mut url = net::parse_url(address, "http").ok_or_else(|| problem!(Executor, "adapter_url_invalid"))?;
    if !net::is_loopback(&url) {
        return Err(problem!(Executor, "adapter_not_loopback", host = url.host_str().unwrap_or_default()));
    }
    let path = Some(url.path().trim_end_matches('/')).filter(|path| !path.is_empty()).unwrap_or("/run-task").to_owned();
    url.set_path(&path);
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_may_lack_its_scheme_or_path() {
        for address in ["localhost:8080", " http://localhost:8080/ ", "http://localhost:8080/run-task/"] {
            assert_eq!(endpoint(address).unwrap().as_str(), "http://localhost:8080/run-task");
        }
        assert_eq!(endpoint("http://[::1]:1/v1/run").unwrap().path(), "/v1/run");
    }

    #[test]
    fn an_adapter_elsewhere_is_refused() {
        for address in ["http://adapter.example/run-task", "https://localhost.example", "http://0.0.0.0:1"] {
            assert!(endpoint(address).unwrap_err().is("adapter_not_loopback"), "{address}");
        }
        assert!(endpoint("ftp://localhost").unwrap_err().is("adapter_url_invalid"));
    }
}
