//! Where the programs under test are, and the few others that a sandbox can see.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

/// `a2a-runtime` or `a2a-tray`, from the same build as the test, or from `$A2A_TEST_PROGRAMS` to test an installation.
pub fn built_program(name: &str) -> PathBuf {
    let folder = env::var_os("A2A_TEST_PROGRAMS").map_or_else(build_folder, PathBuf::from);
    let program = folder.join(format!("{name}{}", env::consts::EXE_SUFFIX));
    assert!(program.exists(), "{} is not built: run cargo xtask test", program.display());
    program
}

/// Never an installation, which may know the address of real releases.
pub(crate) fn program_of_this_build(name: &str) -> PathBuf {
    build_folder().join(format!("{name}{}", env::consts::EXE_SUFFIX))
}

/// A PATH of `folders`, then the plain tools.
pub(crate) fn search_path(folders: &[PathBuf]) -> OsString {
    env::join_paths(folders.iter().chain([&plain_tools()])).expect("no folder holds the PATH's separator")
}

fn build_folder() -> PathBuf {
    let test = env::current_exe().expect("the test's own path");
    test.ancestors().nth(2).expect("the test lies in deps/").to_owned()
}

/// A folder of links, because the system's own folders may hold the developer's real agents.
#[cfg(unix)]
pub fn plain_tools() -> PathBuf {
    use std::path::Path;
    use std::sync::Once;
    use std::{fs, io};

    const SYSTEM_FOLDERS: [&str; 4] = ["/usr/bin", "/bin", "/usr/local/bin", "/opt/homebrew/bin"];
    const TOOLS: &str = "awk base64 basename bash bwrap cat chmod cp cut date dd dirname echo env false find git grep \
        head id kill ln ls mkdir mkfifo mktemp mv nohup pgrep printf ps pwd python3 readlink realpath rm sed seq setsid \
        sh sleep socat sort stat tail tee test touch tr true uname wc which xargs yes \
        dbus-daemon gdbus gnome-keyring-daemon secret-tool strace systemd-analyze";
    static LINKED: Once = Once::new();

    let folder = build_folder().join("plain-tools");
    LINKED.call_once(|| {
        fs::create_dir_all(&folder).expect("a folder for links");
        for name in TOOLS.split(' ') {
            let found = SYSTEM_FOLDERS.iter().map(|system| Path::new(system).join(name)).find(|tool| tool.exists());
            if let Some(Err(error)) = found.map(|tool| std::os::unix::fs::symlink(tool, folder.join(name))) {
                assert_eq!(error.kind(), io::ErrorKind::AlreadyExists, "cannot link {name}");
            }
        }
    });
    folder
}

#[cfg(windows)]
pub fn plain_tools() -> PathBuf {
    PathBuf::from(env::var_os("SystemRoot").expect("Windows sets SystemRoot")).join("System32")
}
