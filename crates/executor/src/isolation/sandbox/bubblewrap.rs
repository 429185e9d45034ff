//! Linux: an empty root, into which bubblewrap mounts what the policy grants, and no network but its own loopback.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::Path;

use a2a_base::{Problem, Text, disk, problem};

use super::policy::{Grant, Policy};

const PROGRAMS: &str = "/usr /bin /sbin /lib /lib32 /lib64 /libx32 /nix/store /gnu/store /run/current-system/sw \
    /var/lib/ca-certificates /var/cache/fontconfig";
/// Named one by one, since the rest of `/etc` holds passwords and keys that an owner who is root could read.
const SETTINGS: &str = "alternatives ca-certificates crypto-policies fonts group hosts ld.so.cache localtime mime.types \
    nsswitch.conf os-release papersize passwd pki/ca-trust pki/tls/cert.pem pki/tls/certs pki/tls/openssl.cnf protocols \
    services ssl/ca-bundle.pem ssl/cert.pem ssl/certs ssl/openssl.cnf timezone";
/// The settings of common tools, whose folders bear a version.
const SETTINGS_STARTING: [&str; 5] = ["java", "python", "ImageMagick", "libreoffice", "texmf"];
const APPARMOR_RULE: &str = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";

pub fn show_system(policy: &mut Policy) {
    let settings = Path::new("/etc");
    PROGRAMS.split(' ').for_each(|folder| policy.grant(folder, Grant::Read));
    SETTINGS.split_whitespace().for_each(|name| policy.grant(settings.join(name), Grant::Read));
    for entry in disk::entries(settings) {
        if SETTINGS_STARTING.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start)) {
            policy.grant(entry.path(), Grant::Read);
        }
    }
}

/// All that comes before the command.
pub fn arguments(policy: &Policy, folder: &Path) -> Vec<OsString> {
    let fixed = "--unshare-all --die-with-parent --new-session --cap-drop ALL --proc /proc --dev /dev --tmpfs /tmp";
    let mut arguments: Vec<OsString> = fixed.split(' ').map(Into::into).collect();
    let mut add = |option: &str, paths: &[&Path]| {
        arguments
            .extend([OsStr::new(option)].into_iter().chain(paths.iter().map(|path| path.as_os_str())).map(Into::into));
    };
    let mut empty = vec![Path::new("/")];
    for (path, grant) in policy.grants.iter().filter(|(path, grant)| policy.around(path) != **grant) {
        match grant {
            Grant::Write => add("--bind", &[path, path]),
            Grant::Read => add("--ro-bind", &[path, path]),
            Grant::Hidden if path.is_dir() => {
                add("--tmpfs", &[path]);
                empty.push(path);
            }
            Grant::Hidden => add("--ro-bind", &[Path::new("/dev/null"), path]),
        }
    }
    for (link, target) in policy.links.iter().filter(|(link, _)| policy.around(link) == Grant::Hidden) {
        add("--symlink", &[target, link]);
    }
    // A write there must fail, and not seem to succeed.
    empty.into_iter().for_each(|folder| add("--remount-ro", &[folder]));
    add("--chdir", &[folder]);
    add("--", &[]);
    arguments
}

/// Why bubblewrap, which said `words`, could not make a sandbox.
pub fn explain(words: Text) -> Problem {
    cause(words, fs::read_to_string(APPARMOR_RULE).is_ok_and(|rule| rule.trim() == "1"))
}

fn cause(words: Text, apparmor_restricts: bool) -> Problem {
    let says = |signs: &[&str]| signs.iter().any(|sign| words.to_string().contains(sign));
    if apparmor_restricts && says(&["uid map", "RTM_NEWADDR", "namespace"]) {
        problem!(Executor, "sandbox_apparmor", words = words)
    } else if says(&["uid map", "namespace"]) {
        problem!(Executor, "sandbox_no_namespaces", words = words)
    } else {
        problem!(Executor, "sandbox_failed", words = words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_put_down_to_its_cause() {
        for (words, apparmor_restricts, code) in [
            ("bwrap: setting up uid map: Permission denied", true, "sandbox_apparmor"),
            ("bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted", true, "sandbox_apparmor"),
            ("bwrap: No permissions to create new namespace", false, "sandbox_no_namespaces"),
            ("bwrap: Can't find source path /x", true, "sandbox_failed"),
        ] {
            assert_eq!(&*cause(Text::verbatim(words), apparmor_restricts).code, code, "{words}");
        }
    }
}
