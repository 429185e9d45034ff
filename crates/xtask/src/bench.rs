use std::process::Command;

use a2a_pinned_tools::CLAUDE;
use anyhow::Result;

use crate::command::{Step, cargo, target_folder};
use crate::install_agents::install_while;
use crate::package::{self, CLI, TRAY};
use crate::system_packages::{
    self, TO_BUILD_THE_CLI, TO_BUILD_THE_TRAY, TO_RUN_AGENTS, TO_TEST_THE_DESKTOP, TO_TEST_TLS,
};

pub fn run(measures: &[String]) -> Result<()> {
    system_packages::ensure(&[TO_BUILD_THE_CLI, TO_BUILD_THE_TRAY, TO_RUN_AGENTS, TO_TEST_THE_DESKTOP, TO_TEST_TLS])?;
    let needs_tray =
        measures.is_empty() || measures.iter().any(|name| ["search", "steps", "tray"].contains(&name.as_str()));
    install_while(&[CLAUDE], || {
        package::build(if needs_tray { &[CLI, TRAY] } else { &[CLI] })?;
        cargo("build --release --package a2a-bench").show()
    })?;
    let programs = target_folder().join("release");
    Command::new(programs.join("a2a-bench")).args(measures).env("A2A_TEST_PROGRAMS", programs).show()
}
