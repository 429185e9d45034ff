use std::collections::{HashMap, VecDeque};

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::{LOCATION, RETRY_AFTER};
use axum::response::{Html, IntoResponse, Response};
use serde_json::Value;

use crate::Route;
use crate::refusal::Refusal;
use crate::server::HangUp;

const PORTAL_PAGE: &str = "<!doctype html><html><title>Wi-Fi</title><body>Sign in to use this network.</body></html>";

/// What happens to a request in place of its proper reply. Only [`Fault::DropAfter`] lets the platform act on it.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// A JSON error with this status.
    Status(u16),
    /// Exactly this reply.
    Json(u16, Value),
    RateLimited {
        retry_after_secs: u64,
    },
    /// An HTML page with this status, as from a Wi-Fi portal or a gateway.
    Portal(u16),
    /// A 307 to this URL.
    Redirect(String),
    /// The connection dies before the platform acts.
    DropBefore,
    /// The platform acts, then the connection dies with no reply.
    DropAfter,
    /// The connection stays open and silent.
    Stall,
}

impl Fault {
    pub(crate) async fn reply(self) -> Response {
        let status = |code| StatusCode::from_u16(code).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        match self {
            Self::Status(code) => Refusal::new(status(code), format!("Injected fault {code}")).into_response(),
            Self::Json(code, body) => (status(code), Json(body)).into_response(),
            Self::RateLimited { retry_after_secs } => {
                let refusal = Refusal::new(StatusCode::TOO_MANY_REQUESTS, "Too many requests");
                ([(RETRY_AFTER, retry_after_secs.to_string())], refusal).into_response()
            }
            Self::Portal(code) => (status(code), Html(PORTAL_PAGE)).into_response(),
            Self::Redirect(url) => (StatusCode::TEMPORARY_REDIRECT, [(LOCATION, url)]).into_response(),
            Self::DropBefore | Self::DropAfter => HangUp.into_response(),
            Self::Stall => std::future::pending().await,
        }
    }
}

/// The faults still to come: those injected, in order, then random ones.
#[derive(Default)]
pub(crate) struct FaultPlan {
    injected: HashMap<Route, VecDeque<(Fault, usize)>>,
    random: Option<(fastrand::Rng, f64)>,
}

impl FaultPlan {
    pub fn inject(&mut self, route: Route, fault: Fault, times: usize) {
        if times > 0 {
            self.injected.entry(route).or_default().push_back((fault, times));
        }
    }

    pub fn randomize(&mut self, seed: u64, rate: f64) {
        self.random = Some((fastrand::Rng::with_seed(seed), rate));
    }

    pub fn next(&mut self, route: Route) -> Option<Fault> {
        self.next_injected(route).or_else(|| self.next_random(route))
    }

    fn next_injected(&mut self, route: Route) -> Option<Fault> {
        let waiting = self.injected.get_mut(&route)?;
        let (fault, times) = waiting.pop_front()?;
        if times > 1 {
            waiting.push_front((fault.clone(), times - 1));
        }
        Some(fault)
    }

    fn next_random(&mut self, route: Route) -> Option<Fault> {
        let (rng, rate) = self.random.as_mut()?;
        // A runtime must not resend a one-time code, so it could not recover from a fault in pairing.
        if route == Route::Attach || rng.f64() >= *rate {
            return None;
        }
        Some(match rng.u8(..5) {
            0 => Fault::DropBefore,
            1 => Fault::DropAfter,
            2 => Fault::Status(rng.u16(500..=504)),
            3 => Fault::RateLimited { retry_after_secs: rng.u64(..=1) },
            _ => Fault::Portal(rng.choice([200, 403, 502])?),
        })
    }
}
