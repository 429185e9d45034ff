//! Finds what a program needs in order to start: its package, and its Node or Python. They may lie in the owner's
//! home, of which nothing else must show.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use a2a_base::{disk, json};
use regex::Regex;

use super::policy::{Grant, Policy};
use super::version_manager;
use crate::discovery::{Environment, Program};

const LONGEST_LAUNCHER: u64 = 16 << 10;
/// Never `share`, `etc` or `var`, which hold data.
const OF_A_PREFIX: [&str; 6] = ["bin", "lib", "lib64", "libexec", "ssl", "Frameworks"];
const OF_HOMEBREW: [&str; 6] = ["bin", "lib", "opt", "Cellar", "etc/openssl@3", "etc/ca-certificates"];
const INTERPRETERS: [&str; 4] = ["node", "python", "bun", "deno"];

/// A path in a shell script: whole, or after one of the variables that launchers use.
static NAMED_PATH: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#""(?:\$\{?(HOME|basedir)\}?)?(/[^"$]+)"|'(/[^']+)'|\s(/[^\s"';]+)"#).ok());

#[derive(Default)]
pub struct Install {
    shown: BTreeSet<PathBuf>,
    hidden: BTreeSet<PathBuf>,
    /// The interpreters that were met, in order.
    interpreters: Vec<PathBuf>,
    /// The first JavaScript file that was met.
    pub script: Option<PathBuf>,
    /// What the agent's program starts, if it is a shim.
    pub(super) behind_shim: Option<PathBuf>,
    /// Where the real Node lies, if that on the PATH is a shim.
    pub(super) node_folder: Option<PathBuf>,
}

impl Install {
    pub async fn of(program: &Program) -> Self {
        let behind_shim = version_manager::behind(&program.path, program).await;
        let mut install = Self { behind_shim: behind_shim.clone(), ..Self::default() };
        if let Some(node) = program.find("node") {
            install.node_folder =
                version_manager::behind(&node, program).await.and_then(|real| Some(real.parent()?.into()));
        }
        let mut environment = program.environment.clone();
        environment.set_path(install.node_folder.iter().cloned().chain(program.environment.path()));
        install.add(behind_shim.as_ref().unwrap_or(&program.path), &environment);
        install
    }

    /// The `node` or `python` that runs the agent.
    pub fn interpreter(&self, name: &str) -> Option<&Path> {
        let bears_it = |path: &&Path| path.file_name().is_some_and(|own| own.to_string_lossy().starts_with(name));
        self.interpreters.iter().map(PathBuf::as_path).find(bears_it)
    }

    /// An AppImage brings its libraries along.
    pub(super) fn of_ours(program: &Path) -> Self {
        let image = std::env::var_os("APPDIR").map(PathBuf::from);
        let image = image.filter(|image| image.parent().is_some() && program.starts_with(image));
        Self { shown: [image.unwrap_or(program.to_owned())].into(), ..Self::default() }
    }

    pub fn add(&mut self, program: &Path, environment: &Environment) {
        let Ok(real) = dunce::canonicalize(program) else { return };
        if !self.shown.insert(program.to_owned()) {
            return;
        }
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        let is_interpreter = INTERPRETERS.iter().any(|start| name.starts_with(start));
        if is_interpreter {
            self.interpreters.push(program.to_owned());
        }
        if real.extension().is_some_and(|ending| ending == "js" || ending == "mjs") {
            self.script.get_or_insert_with(|| real.clone());
        }
        for prefix in [program, &real].into_iter().filter_map(|file| file.ancestors().nth(2)) {
            self.add_virtual_environment(prefix, environment);
        }
        // The outermost, since a package's dependencies may lie beside it.
        if let Some(packages) = real.ancestors().filter(|folder| folder.ends_with("node_modules")).last() {
            self.shown.insert(packages.to_owned());
        } else if let Some(homebrew) = real.ancestors().find(|folder| folder.ends_with("Cellar")).and_then(Path::parent)
        {
            self.shown.extend(OF_HOMEBREW.map(|name| homebrew.join(name)));
        } else if let Some(prefix) = real.ancestors().nth(2).filter(|_| is_interpreter) {
            self.add_prefix(prefix, environment);
        }
        self.add_named_in(&real, environment);
    }

    pub(super) fn show(&self, policy: &mut Policy) {
        self.shown.iter().for_each(|path| policy.grant(path, Grant::Read));
        self.hidden.iter().for_each(|path| policy.grant(path, Grant::Hidden));
    }

    fn add_prefix(&mut self, prefix: &Path, environment: &Environment) {
        let home = dunce::canonicalize(environment.home()).unwrap_or_default();
        // The owner's own scripts lie in these two `bin` folders.
        let is_personal = prefix == home || prefix == home.join(".local");
        self.shown
            .extend(OF_A_PREFIX.iter().filter(|name| !is_personal || **name == "lib").map(|name| prefix.join(name)));
    }

    fn add_virtual_environment(&mut self, root: &Path, environment: &Environment) {
        let Ok(config) = fs::read_to_string(root.join("pyvenv.cfg")) else { return };
        self.shown.insert(root.to_owned());
        let base = config.lines().find_map(|line| line.strip_prefix("home")?.trim_start().strip_prefix('='));
        if let Some(prefix) = base.and_then(|folder| Path::new(folder.trim()).parent()) {
            self.add_prefix(prefix, environment);
        }
        let packages =
            disk::entries(&root.join("lib")).flat_map(|python| disk::entries(&python.path().join("site-packages")));
        for source in packages.filter_map(|package| editable_source(&package.path())) {
            self.hidden.extend([".env", ".git"].map(|name| source.join(name)));
            self.shown.insert(source);
        }
    }

    /// A script's interpreter, and the programs that a shell script starts.
    fn add_named_in(&mut self, file: &Path, environment: &Environment) {
        let mut start = Vec::new();
        File::open(file).and_then(|file| file.take(LONGEST_LAUNCHER).read_to_end(&mut start)).ok();
        let script = String::from_utf8_lossy(&start);
        let Some(first_line) = script.strip_prefix("#!").and_then(|script| script.lines().next()) else { return };
        let mut words = first_line.split_whitespace().filter(|word| !word.ends_with("/env") && !word.starts_with('-'));
        let Some(interpreter) = words.find(|word| !word.contains('=')) else { return };
        let find = |name: &str| which::which_in(name, environment.get("PATH"), "/").ok();
        let mut named = Vec::from_iter(find(interpreter));
        for line in script.lines().filter(|line| interpreter.ends_with("sh") && line.contains("exec")) {
            named.extend(line.split_whitespace().filter(|word| INTERPRETERS.contains(word)).filter_map(find));
            for found in NAMED_PATH.iter().flat_map(|pattern| pattern.captures_iter(line)) {
                let path = found.iter().skip(2).flatten().next().map_or("", |path| path.as_str());
                named.push(match found.get(1).map(|variable| variable.as_str()) {
                    Some("HOME") => environment.home().join(&path[1..]),
                    Some(_) => file.with_file_name(&path[1..]),
                    None => path.into(),
                });
            }
        }
        // A launcher may also name a file of keys.
        let is_program = |path: &&PathBuf| which::which(path).is_ok() || path.iter().any(|part| part == "node_modules");
        named.iter().filter(is_program).for_each(|program| self.add(program, environment));
    }
}

/// Hermes' own installer leaves its code in a source tree beside the environment.
fn editable_source(package: &Path) -> Option<PathBuf> {
    let origin = json::parse(&fs::read(package.join("direct_url.json")).ok()?)?;
    let address = origin["url"].as_str().filter(|_| origin["dir_info"]["editable"] == true)?;
    url::Url::parse(address).ok()?.to_file_path().ok()
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    /// Makes the files in a home, where `~` stands for it, and gives those of `asked` that show with `program`.
    fn visible(files: &[(&str, &str)], program: &str, asked: &str) -> String {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap();
        for (path, content) in asked.split_whitespace().map(|path| (path, "")).chain(files.iter().copied()) {
            let (path, content) = (home.join(path), content.replace('~', home.to_str().unwrap()));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            if let Some(target) = content.strip_prefix("-> ") {
                symlink(target, path).unwrap();
            } else {
                fs::write(&path, &content).unwrap();
                fs::set_permissions(path, PermissionsExt::from_mode(if content.is_empty() { 0o644 } else { 0o755 }))
                    .unwrap();
            }
        }
        let (mut environment, mut install, mut policy) =
            (Environment::default(), Install::default(), Policy::default());
        environment.set("HOME", &home);
        environment.set_path([home.join(".nvm/v24/bin"), home.join(".local/bin")]);
        install.add(&home.join(program), &environment);
        install.show(&mut policy);
        Vec::from_iter(asked.split_whitespace().filter(|path| policy.of(&home.join(path)) == Grant::Read)).join(" ")
    }

    #[test]
    fn an_npm_package_shows_with_its_node_and_nothing_beside_them() {
        let files = [
            (".npm-global/bin/codex", "-> ../lib/node_modules/codex/codex.js"),
            (".npm-global/lib/node_modules/codex/codex.js", "#!/usr/bin/env -S node --flag"),
            (".nvm/v24/bin/node", "ELF"),
        ];
        let shown = ".npm-global/lib/node_modules/dep/a.js .nvm/v24/lib/libnode.so";
        let asked = format!("{shown} .npm-global/etc/npmrc .nvm/v24/etc/npmrc .npmrc");
        assert_eq!(visible(&files, ".npm-global/bin/codex", &asked), shown);
    }

    #[test]
    fn a_launcher_shows_the_environment_and_source_tree_that_it_starts_but_no_keys() {
        let origin = r#"{"url": "file://~/.hermes/agent", "dir_info": {"editable": true}}"#;
        let files = [
            (
                ".local/bin/hermes",
                "#!/bin/sh\nexec \"$HOME/.hermes/agent/venv/bin/hermes\" --env '~/.hermes/.env' \"$@\"",
            ),
            (".hermes/agent/venv/bin/hermes", "#!~/.hermes/agent/venv/bin/python"),
            (".hermes/agent/venv/bin/python", "-> ~/.local/share/uv/3.11/bin/python3"),
            (".hermes/agent/venv/pyvenv.cfg", "home = ~/.local/share/uv/3.11/bin"),
            (".hermes/agent/venv/lib/python3.11/site-packages/hermes.dist-info/direct_url.json", origin),
            (".local/share/uv/3.11/bin/python3", "ELF"),
        ];
        let shown = ".hermes/agent/cli.py .local/share/uv/3.11/lib/os.py";
        let asked = format!("{shown} .hermes/.env .hermes/agent/.env .local/bin/backup .local/share/keyrings/login");
        assert_eq!(visible(&files, ".local/bin/hermes", &asked), shown);
    }

    #[test]
    fn a_node_in_the_owners_own_prefix_shows_none_of_their_scripts_or_data() {
        let files = [("bin/agent", "#!/usr/bin/env node"), (".local/bin/node", "ELF")];
        let asked = ".local/lib/libnode.so .local/bin/backup .local/share/keyrings/login bin/other";
        assert_eq!(visible(&files, "bin/agent", asked), ".local/lib/libnode.so");
    }
}
