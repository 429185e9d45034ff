//! The paths by which front ends and other programs reach the engine. They are released, and stay when the code moves.

pub use a2a_base::{Area, Home, Language, Problem, Text, catalog, home, i18n, logging, problem, task, text};

pub mod net {
    pub use a2a_base::net::is_loopback;
}

pub mod executor {
    pub use a2a_executor::{
        Access, Activity, AgentRef, Answer, Checkpoint, Conversation, Executor, Failure, FileContent, Installation,
        Job, Login, MAX_CONCURRENCY, Mapping, Observer, Outcome, OutputFile, ProcessTree, Run, Source, Usage, detect,
        display_name, end_leftovers, enforcement, inspect, is_built_in, sessions,
    };

    pub use crate::executors::build;

    pub mod remote {
        pub use a2a_executor::remote::RemoteCard;
        pub use a2a_executor::{FanOut, RemoteAgent, Sent};

        pub use crate::executors::look_up;
    }
}
