//! The Debian packages that building and testing need.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::command::Step;

pub const TO_BUILD_THE_CLI: &str = "build-essential";
pub const TO_BUILD_THE_TRAY: &str = "pkg-config libwebkit2gtk-4.1-dev libayatana-appindicator3-dev";
pub const TO_RUN_AGENTS: &str = "bubblewrap socat python3 python3-venv git procps";
pub const TO_TEST_THE_DESKTOP: &str = "xvfb xauth dbus dbus-x11 gnome-keyring libsecret-tools dunst xfce4-panel xfconf \
    openbox xdotool wmctrl imagemagick webkit2gtk-driver libglib2.0-bin dconf-service gsettings-desktop-schemas \
    fonts-dejavu-core fonts-noto-cjk";
pub const TO_TEST_TLS: &str = "openssl socat ca-certificates";
pub const TO_TEST_THE_SERVICE: &str = "systemd";
pub const TO_TEST_SYNCS: &str = "strace";
pub const TO_PACKAGE: &str = "dpkg-dev rpm desktop-file-utils";
/// Without its preloader, Wine now and then finds an address that it needs taken, and fails to start a program.
pub const TO_CROSS_CHECK: &str = "llvm gcc-mingw-w64-x86-64 wine wine64 wine64-preloader nsis";

const APT_INSTALL: &str = "install --yes --no-install-recommends";

/// Installs what is missing from these lists. Without apt, it only says what is needed.
pub fn ensure(lists: &[&str]) -> Result<()> {
    let wanted: Vec<&str> = lists.iter().flat_map(|list| list.split(' ')).collect();
    if !Path::new("/etc/debian_version").exists() {
        eprintln!("note: this needs {}.", needs_elsewhere(&wanted));
        return Ok(());
    }
    let missing = missing(&wanted, &dpkg_statuses()?);
    if missing.is_empty() {
        return Ok(());
    }
    let root = is_root()?;
    // A CI machine is there to be changed, and has nobody to ask.
    if !root && std::env::var_os("CI").is_none() {
        ask(&missing.join(" "))?;
    }
    apt_get(root).arg("update").show()?;
    apt_get(root).args(APT_INSTALL.split(' ')).args(missing).show()
}

fn needs_elsewhere(wanted: &[&str]) -> String {
    match std::env::consts::OS {
        "macos" => "the Xcode command line tools (xcode-select --install), and Python 3 for the tests".to_owned(),
        "windows" => "the Microsoft C++ Build Tools and WebView2, and Python 3 for the tests".to_owned(),
        _ => format!("your system's equivalents of these Debian packages: {}", wanted.join(" ")),
    }
}

fn dpkg_statuses() -> Result<String> {
    let listing = Command::new("dpkg-query").args(["--show", "--showformat=${Package} ${db:Status-Status}\n"]).output();
    Ok(String::from_utf8(listing.context("cannot list the installed packages with dpkg-query")?.stdout)?)
}

fn missing<'a>(wanted: &[&'a str], statuses: &str) -> Vec<&'a str> {
    let installed: HashSet<&str> = statuses.lines().filter_map(|line| line.strip_suffix(" installed")).collect();
    wanted.iter().copied().filter(|package| !installed.contains(package)).collect()
}

fn is_root() -> Result<bool> {
    Ok(Command::new("id").arg("-u").output().context("cannot start `id`")?.stdout == b"0\n")
}

fn ask(missing: &str) -> Result<()> {
    let by_hand = format!("packages are missing; install them with\n  sudo apt-get {APT_INSTALL} {missing}");
    if !io::stdin().is_terminal() {
        bail!(by_hand);
    }
    eprint!("These packages are missing: {missing}\nInstall them with sudo apt-get? [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    ensure!(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"), by_hand);
    Ok(())
}

fn apt_get(root: bool) -> Command {
    let mut command = Command::new(if root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-o", "DPkg::Lock::Timeout=300"]);
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_counts_only_when_it_is_wholly_installed() {
        let statuses = "dbus installed\nsocat config-files\nxvfb half-installed\npython3-venv installed\n";
        assert_eq!(missing(&["dbus", "socat", "xvfb", "python3"], statuses), ["socat", "xvfb", "python3"]);
    }
}
