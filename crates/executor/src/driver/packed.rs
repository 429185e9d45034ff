//! A driver on its way to the supervisor's process, with what probing has found out.

use std::path::{Path, PathBuf};

use a2a_base::{Problem, problem};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use super::BuiltIn;
use super::readiness::Ready;
use crate::contract::Mapping;
use crate::discovery::Program;

#[derive(Serialize, Deserialize)]
pub struct Packed {
    pub mapping: Mapping,
    /// Apart, so that a later release which cannot read it can probe anew.
    ready: Box<RawValue>,
}

#[derive(Serialize, Deserialize)]
struct PackedReady<Found, Folder> {
    program: Found,
    agent: Value,
    own_workspace: Option<Folder>,
}

impl Packed {
    pub(super) fn write(mapping: &Mapping, ready: &Ready) -> Result<Box<RawValue>, Problem> {
        let Ready { program, agent, own_workspace } = ready;
        let ready =
            PackedReady::<&Program, &Path> { program, agent: agent.pack(), own_workspace: own_workspace.as_deref() };
        let packed = to_raw_value(&ready).and_then(|ready| to_raw_value(&Self { mapping: mapping.clone(), ready }));
        packed.map_err(|error| program.cannot_start(&error.into()))
    }

    pub fn read(packed: &RawValue) -> Result<Self, Problem> {
        serde_json::from_str(packed.get()).map_err(|_| of_another_release())
    }

    pub(super) fn ready(&self, built_in: &BuiltIn) -> Option<Ready> {
        let PackedReady::<Program, PathBuf> { program, agent, own_workspace } =
            serde_json::from_str(self.ready.get()).ok()?;
        Some(Ready { program, agent: (built_in.unpack)(agent)?, own_workspace })
    }
}

pub fn of_another_release() -> Problem {
    problem!(Process, "supervisor_of_another_release").with_command("a2a-runtime restart")
}
