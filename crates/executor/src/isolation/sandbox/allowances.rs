//! What the owner adds to a sandbox: `--allow-read`, `--allow-write` and `--allow-host`.

use std::path::{Path, PathBuf};

use a2a_base::home::expand_tilde;
use a2a_base::{Problem, problem};

use super::policy::Grant;
use crate::contract::Mapping;
use crate::isolation::gate::Allowance;

/// A sandbox has its own, and the computer's would give away other processes.
const NEVER_SHOWN: [&str; 2] = ["/proc", "/run/user"];

pub struct Allowances {
    pub(super) paths: Vec<(PathBuf, Grant)>,
    pub(super) hosts: Vec<Allowance>,
}

impl Allowances {
    /// `ours` are the folders that no task may see.
    pub fn of(mapping: &Mapping, ours: &[PathBuf], template: Option<&Path>) -> Result<Self, Problem> {
        let mut paths = Vec::new();
        let lists =
            [("allow_read", &mapping.allow_read, Grant::Read), ("allow_write", &mapping.allow_write, Grant::Write)];
        for (field, list, grant) in lists {
            for path in list.iter().map(|path| expand_tilde(Path::new(path))) {
                if !path.is_absolute() {
                    return Err(problem!(Executor, "path_not_absolute", field = field));
                }
                let real = dunce::canonicalize(&path)
                    .map_err(|_| problem!(Executor, "allowed_path_missing", field = field, path = path))?;
                let opens = |barred: &&str| real.starts_with(barred) || Path::new(barred).starts_with(&real);
                if ours.iter().any(|ours| real.starts_with(ours)) || NEVER_SHOWN.iter().any(opens) {
                    return Err(problem!(Executor, "allowed_path_barred", field = field, path = path));
                }
                if grant == Grant::Write && template == Some(&real) {
                    return Err(problem!(Executor, "allowed_path_is_template", path = path));
                }
                // What may be written may be read, and saying so takes nothing away.
                paths.retain(|(other, _): &(PathBuf, _)| *other != path);
                paths.push((path, grant));
            }
        }
        let host = |text: &String| {
            Allowance::parse(text).ok_or_else(|| problem!(Executor, "allowed_host_invalid", host = text))
        };
        Ok(Self { paths, hosts: mapping.allow_host.iter().map(host).collect::<Result<_, _>>()? })
    }

    /// The loopback ports that can stand for the computer's own inside, and whether the rest needs the proxy.
    pub(super) fn loopback(&self, gate_port: u16) -> (Vec<u16>, bool) {
        let allowed = self.hosts.iter().filter_map(Allowance::on_loopback);
        let (direct, proxied): (Vec<_>, Vec<_>) =
            allowed.partition(|port| port.is_some_and(|port| port >= 1024 && port != gate_port));
        let ports = std::collections::BTreeSet::from_iter(direct.into_iter().flatten());
        (ports.into_iter().collect(), !proxied.is_empty())
    }
}
