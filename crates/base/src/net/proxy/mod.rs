//! Which proxy a connection goes through. It is asked anew each time, since people switch theirs many times a day.

mod choice;
mod system;

use std::time::Duration;

use agent2agent::client::is_loopback;
use proxy_watch::{HostPattern, ProxyConfig, ProxyEntry, ProxyEnv, ProxyMode, Scheme};
use tokio::net::TcpStream;
use tokio::time::timeout;
use url::{Host, Url};

use self::choice::Choice;
use crate::{Problem, Text, problem, text};

pub use choice::ProxyChoice;

/// Where both spellings are set, the first counts.
pub const VARIABLES: [&str; 8] =
    ["HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy", "NO_PROXY", "no_proxy"];

/// Stand for any host that is no exception. They are never connected to.
const ANYWHERE: [&str; 2] = ["http://anywhere.invalid", "https://anywhere.invalid"];
const PROBE_PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, PartialEq)]
pub struct Proxies {
    mode: ProxyMode,
    origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Origin {
    Setting,
    Variables,
    System,
}

impl Proxies {
    /// Those of this process.
    pub fn in_force() -> Self {
        Self::given(|name| std::env::var(name).ok())
    }

    /// Those of a program that has these variables.
    pub fn given(variable: impl Fn(&str) -> Option<String>) -> Self {
        Self::decide(ProxyChoice::current(), variable, system::mode)
    }

    /// `None` is a direct connection. The address holds the proxy's password, if it has one.
    pub fn route(&self, url: &Url) -> Option<Url> {
        if is_loopback(url) {
            return None;
        }
        let steps = proxy_watch::resolve(&ProxyConfig::new(self.mode.clone(), Vec::new()), url).ok()?;
        let mut proxy = steps.first()?.to_url()?;
        // As a browser does. Where a proxy is needed, the local resolver often gives false answers.
        if proxy.scheme() == "socks5" && self.origin != Origin::Variables {
            proxy.set_scheme("socks5h").ok()?;
        }
        Some(proxy)
    }

    /// What stands in for all [`VARIABLES`] of a program that reads only those. `None` leaves them as they are.
    pub fn as_variables(&self) -> Option<Vec<(&'static str, String)>> {
        let ProxyMode::Manual { bypass, .. } = &self.mode else {
            return (self.origin == Origin::Setting).then(Vec::new);
        };
        let [http, https] =
            ANYWHERE.map(|url| Some(self.route(&url.parse().ok()?)?.as_str().trim_end_matches('/').to_owned()));
        let all = https.clone().filter(|proxy| proxy.starts_with("socks"));
        let loopback = ["localhost", "127.0.0.1", "::1"].map(String::from);
        let others = bypass.patterns.iter().filter(|it| is_widely_understood(it)).map(ToString::to_string);
        let exceptions = Vec::from_iter(loopback.clone().into_iter().chain(others.filter(|it| !loopback.contains(it))));
        let values = [http, https, all, Some(exceptions.join(","))].into_iter().flat_map(|it| [it.clone(), it]);
        let variables = VARIABLES.into_iter().zip(values).filter_map(|(name, value)| Some((name, value?)));
        (self.origin != Origin::Variables).then(|| variables.collect())
    }

    /// Names the proxy on the way to `url`, and where it is set.
    pub fn describe(&self, url: &Url) -> Option<Text> {
        let address = self.route(url).as_ref().map(address_of)?;
        Some(match self.origin {
            Origin::Setting => text!("proxy_of_setting", address = address),
            Origin::Variables => text!("proxy_of_variables", address = address),
            Origin::System => text!("proxy_of_system", address = address),
        })
    }

    /// What would keep an agent from its model, even if the platform can be reached.
    pub async fn warning(&self) -> Option<Problem> {
        if self.is_scripted() {
            let problem = problem!(Network, "proxy_script_unsupported");
            return Some(problem.with_command("a2a-runtime config set proxy 127.0.0.1:PORT"));
        }
        let anywhere = ANYWHERE[1].parse().ok()?;
        let (route, proxy) = self.route(&anywhere).zip(self.describe(&anywhere))?;
        let problem = problem!(Network, "proxy_unreachable", proxy = proxy);
        (!answers(&route).await).then(|| problem.with_command("a2a-runtime config set proxy none"))
    }

    /// Adds the proxy's part to the `cause` of a failure to connect to `url`. An error does not tell whose it is, so the
    /// proxy is tried by itself.
    pub async fn explain(&self, url: &Url, cause: Text) -> Text {
        let Some((route, proxy)) = self.route(url).zip(self.describe(url)) else {
            let has_skipped_script = self.is_scripted() && !is_loopback(url);
            return if has_skipped_script { text!("proxy_script_skipped", cause = cause) } else { cause };
        };
        match answers(&route).await {
            true => text!("proxy_in_between", cause = cause, proxy = proxy),
            false => text!("proxy_dead", proxy = proxy),
        }
    }

    fn is_scripted(&self) -> bool {
        !matches!(self.mode, ProxyMode::Direct | ProxyMode::Manual { .. })
    }

    fn decide(choice: Choice, variable: impl Fn(&str) -> Option<String>, system: impl FnOnce() -> ProxyMode) -> Self {
        let set = VARIABLES.into_iter().filter_map(|name| Some((name.to_ascii_lowercase(), variable(name)?)));
        let variables = ProxyEnv::from_vars(set.filter(|(_, value)| !value.is_empty())).ok();
        let has_proxy = |set: &ProxyEnv| set.per_scheme().values().any(|entry| entry.endpoint().is_some());
        let (mode, origin) = match (choice, variables) {
            (Choice::Direct, _) => (ProxyMode::Direct, Origin::Setting),
            (Choice::Address { endpoint, .. }, variables) => {
                let bypass = variables.map(|variables| variables.bypass().clone()).unwrap_or_default();
                (ProxyMode::manual([(Scheme::All, ProxyEntry::Use(endpoint))].into(), bypass), Origin::Setting)
            }
            (Choice::System, Some(variables)) if has_proxy(&variables) => (variables.to_mode(), Origin::Variables),
            (Choice::System, _) => (system(), Origin::System),
        };
        Self { mode, origin }
    }
}

/// Agents ignore a wildcard in `NO_PROXY`, and Python's httpx fails on a range of IPv6 addresses.
fn is_widely_understood(pattern: &HostPattern) -> bool {
    match pattern {
        HostPattern::Cidr(range) => range.addr().is_ipv4(),
        HostPattern::Exact { host, .. } => !matches!(host, Host::Ipv6(_)),
        pattern => matches!(pattern, HostPattern::All | HostPattern::Domain { .. }),
    }
}

async fn answers(proxy: &Url) -> bool {
    timeout(PROBE_PATIENCE, TcpStream::connect(address_of(proxy))).await.is_ok_and(|connected| connected.is_ok())
}

fn address_of(proxy: &Url) -> String {
    format!("{}:{}", proxy.host_str().unwrap_or_default(), proxy.port_or_known_default().unwrap_or_default())
}

#[cfg(test)]
mod tests;
