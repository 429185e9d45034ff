//! How a copy of our programs came onto this computer, which decides who may replace it.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

/// A part of the path that shows a manager for which we publish nothing, and its command if that is the same everywhere.
const OTHER_MANAGERS: [(&str, &str); 7] = [
    ("/Cellar/", "brew upgrade a2a-runtime"),
    ("/Caskroom/", "brew upgrade --cask a2a-runtime"),
    ("/scoop/apps/", "scoop update a2a-runtime"),
    ("/WinGet/Packages/", "winget upgrade a2a-runtime"),
    ("/chocolatey/lib/", "choco upgrade a2a-runtime"),
    ("/nix/store/", ""),
    ("/usr/bin/", ""),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Installed {
    /// A program that was copied into place.
    Bare,
    /// By one of our installers, as the manifest names it.
    App(&'static str),
    Package {
        kind: &'static str,
        install_command: &'static str,
    },
    Managed {
        command: String,
    },
}

impl Installed {
    pub fn of(program: &Path) -> Self {
        Self::decide(program, |path| fs::read(path).ok(), |query| is_owned(query, program))
    }

    fn decide(program: &Path, read: impl Fn(&Path) -> Option<Vec<u8>>, is_owned: impl Fn([&str; 2]) -> bool) -> Self {
        let path = program.to_string_lossy().replace('\\', "/");
        let has_beside = |name| read(&program.with_file_name(name)).is_some();
        if let Some(command) = cargo_command(program, &read) {
            Self::Managed { command }
        } else if path.starts_with("/usr/") && is_owned(["dpkg-query", "--search"]) {
            Self::Package { kind: "deb", install_command: "sudo apt install" }
        } else if path.starts_with("/usr/") && is_owned(["rpm", "-qf"]) {
            Self::Package { kind: "rpm", install_command: "sudo rpm --upgrade" }
        } else if let Some((_, command)) = OTHER_MANAGERS.iter().find(|(part, _)| is_within(&path, part)) {
            Self::Managed { command: (*command).into() }
        } else if path.contains(".app/Contents/MacOS/") {
            Self::App("app")
        } else if has_beside("Uninstall A2A Runtime.lnk") {
            Self::App("msi")
        } else if has_beside("uninstall.exe") && has_beside("LICENSE.txt") {
            Self::App("nsis")
        } else {
            Self::Bare
        }
    }
}

fn is_within(path: &str, part: &str) -> bool {
    if part.starts_with("/usr/") { path.starts_with(part) } else { path.contains(part) }
}

/// Cargo lists what it has installed, and from where, beside its `bin` folder.
fn cargo_command(program: &Path, read: impl Fn(&Path) -> Option<Vec<u8>>) -> Option<String> {
    let name = program.file_stem()?.to_str()?;
    let root = program.parent().filter(|folder| folder.ends_with("bin"))?.parent()?;
    let list: serde_json::Value = serde_json::from_slice(&read(&root.join(".crates2.json"))?).ok()?;
    let entry = list["installs"].as_object()?.keys().find(|entry| entry.split(' ').next() == Some(name))?;
    let (kind, address) = entry.split_once('(')?.1.strip_suffix(')')?.split_once('+')?;
    Some(match kind {
        "git" => format!("cargo install --locked --git {} {name}", quoted(address.split(['?', '#']).next()?)),
        "path" => {
            let folder = url::Url::parse(address).ok()?.to_file_path().unwrap_or_else(|()| address.into());
            let folder = quoted(&folder.to_string_lossy());
            format!("git -C {folder} pull; cargo install --locked --path {folder}")
        }
        _ => format!("cargo install --locked {name}"),
    })
}

/// One word, to a POSIX shell and to PowerShell.
pub fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', if cfg!(windows) { "''" } else { r"'\''" }))
}

fn is_owned([tool, query]: [&str; 2], program: &Path) -> bool {
    Command::new(tool).arg(query).arg(program).stdin(Stdio::null()).output().is_ok_and(|asked| asked.status.success())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_copy_that_nothing_else_looks_after_is_bare() {
        let managed = |command: &str| Installed::Managed { command: command.into() };
        let cargo = r#"{"installs": {"a2a-runtime 0.1.0 (git+https://git.example/a2a?tag=v0.1.0#0a1b)": {}}}"#;
        let read = |path: &Path| match &*path.to_string_lossy().replace('\\', "/") {
            "/home/u/.cargo/.crates2.json" => Some(cargo.into()),
            "C:/Local/A2A Runtime/uninstall.exe"
            | "C:/Local/A2A Runtime/LICENSE.txt"
            | "C:/Program Files/A2A Runtime/Uninstall A2A Runtime.lnk"
            | "C:/Downloads/uninstall.exe" => Some(Vec::new()),
            _ => None,
        };
        let package = |kind, install_command| Installed::Package { kind, install_command };
        for (program, owner, expected) in [
            ("/usr/bin/a2a-tray", "dpkg-query", package("deb", "sudo apt install")),
            ("/usr/bin/a2a-tray", "rpm", package("rpm", "sudo rpm --upgrade")),
            ("/usr/bin/a2a-tray", "pacman", managed("")),
            ("/usr/local/bin/a2a-runtime", "", Installed::Bare),
            ("/home/u/usr/bin/a2a-runtime", "", Installed::Bare),
            (
                "/home/u/.cargo/bin/a2a-runtime",
                "",
                managed("cargo install --locked --git 'https://git.example/a2a' a2a-runtime"),
            ),
            ("/home/u/.cargo/bin/a2a-tray", "", Installed::Bare),
            ("/opt/homebrew/Cellar/a2a-runtime/0.1.0/bin/a2a-runtime", "", managed("brew upgrade a2a-runtime")),
            ("/Applications/A2A Runtime.app/Contents/MacOS/a2a-runtime", "", Installed::App("app")),
            ("C:/Local/A2A Runtime/a2a-runtime.exe", "", Installed::App("nsis")),
            ("C:/Program Files/A2A Runtime/a2a-tray.exe", "", Installed::App("msi")),
            ("C:/Downloads/a2a-runtime.exe", "", Installed::Bare),
            (r"C:\Users\u\scoop\apps\a2a\current\a2a-runtime.exe", "", managed("scoop update a2a-runtime")),
        ] {
            assert_eq!(Installed::decide(Path::new(program), read, |[tool, _]| tool == owner), expected, "{program}");
        }
    }
}
