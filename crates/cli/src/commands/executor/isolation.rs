//! Where an agent program's tasks work, and what they are given there.

use std::path::{Path, PathBuf};

use a2a_engine::executor::{Isolation, Mapping};
use clap::{Args, ValueEnum};

use crate::help::help;

#[derive(Args)]
pub struct Isolating {
    #[arg(long, value_name = "shared|folder|sandbox", hide_possible_values = true, help = help!("help_isolation"))]
    isolation: Option<Mode>,
    #[arg(long, value_name = "PATH", help = help!("help_allow_read"))]
    allow_read: Vec<PathBuf>,
    #[arg(long, value_name = "PATH", help = help!("help_allow_write"))]
    allow_write: Vec<PathBuf>,
    #[arg(long, value_name = "HOST[:PORT]", help = help!("help_allow_host"))]
    allow_host: Vec<String>,
    #[arg(long, value_name = "NAME", help = help!("help_mcp"))]
    mcp: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    Shared,
    Folder,
    Sandbox,
}

impl Isolating {
    pub fn into_mapping(self, absolute: fn(&Path) -> String) -> Mapping {
        Mapping {
            isolation: self.isolation.map(|mode| match mode {
                Mode::Shared => Isolation::Shared,
                Mode::Folder => Isolation::Folder,
                Mode::Sandbox => Isolation::Sandbox,
            }),
            allow_read: self.allow_read.iter().map(|path| absolute(path)).collect(),
            allow_write: self.allow_write.iter().map(|path| absolute(path)).collect(),
            allow_host: self.allow_host,
            mcp: self.mcp,
            ..Mapping::default()
        }
    }
}
