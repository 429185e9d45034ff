//! The paths by which front ends and other programs reach the engine. They are released, and stay when the code moves.

pub use a2a_base::{Area, Home, Language, Problem, Text, catalog, home, i18n, logging, memory, problem, task, text};
pub use a2a_executor::run_hidden_command;

pub use crate::actions::diagnosis;
pub use crate::actions::{approvals, cancel, demo, location, pairing, service, trial, update};
pub use crate::config::Settings;
pub use crate::host::{Engine, Scope, signals};
pub use crate::runner::{Event, TaskRef};

pub mod checkup {
    pub use crate::actions::diagnosis::{Check, Depth, Diagnosis as Checkup, Step};
}

pub mod history {
    pub use crate::actions::history::TaskOutcome as Outcome;
    pub use crate::actions::history::*;
}

pub mod kept {
    pub use crate::actions::discard::discard_undelivered;
    pub use crate::store::kept::*;
}

pub mod ledger {
    pub use crate::store::ledger::*;
}

pub mod profile {
    pub use crate::actions::unpair::remove;
    pub use crate::config::profile::*;
    pub use crate::config::secrets::{change_executor, set_executor};
}

pub mod restart {
    pub use crate::actions::restart::*;
    pub use crate::control::successor::{arguments, offer, passes_rehearsal};
    pub use crate::host::succession::{FrontEnd, replace_this_process, step_aside_for, until_replaced};
}

pub mod settings {
    pub use crate::config::settings::*;
}

pub mod share {
    pub use crate::config::share::*;
    pub use crate::control::snapshot::SharingStatus;
}

pub mod snapshot {
    pub use crate::control::outlook::outlook;
    pub use crate::control::snapshot::*;
}

pub mod tasks {
    pub use crate::actions::tasks::*;
    pub use crate::store::transcript::{
        Call, Content, End, Entry, FileCopy, ListedFile, Piece, Reported, Request, Verdict,
    };
}

pub mod token {
    pub use a2a_base::token::Token;

    pub use crate::config::token::*;
}

pub mod net {
    pub use a2a_base::net::is_loopback;
}

pub mod executor {
    pub use a2a_executor::{
        Access, Activity, AgentRef, Answer, Checkpoint, Conversation, Executor, Failure, FileContent, Installation,
        Isolation, Job, Login, MAX_CONCURRENCY, Mapping, Observer, Outcome, OutputFile, ProcessTree, Run, Source,
        Usage, can_ask, detect, display_name, end_leftovers, enforcement, inspect, is_built_in, required_fields, rooms,
        sessions, speaks_acp, unenforced_caps, watch_agent_keys,
    };
    pub use a2a_executor::{Equipment, IsolationMode, equipment, is_agent_program, isolation_modes};

    pub use a2a_executor::{enforcement_in, self_test, sign_in, sign_out};

    pub use crate::config::executors::build;

    pub mod remote {
        pub use a2a_executor::remote::RemoteCard;
        pub use a2a_executor::{FanOut, RemoteAgent, Sent};

        pub use crate::config::executors::look_up;
    }
}
