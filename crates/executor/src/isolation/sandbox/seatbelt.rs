//! macOS: a Seatbelt profile, for `sandbox-exec`. It denies all that it does not name, and its last matching rule wins.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

use super::policy::{Grant, Policy};

pub const PROGRAM: &str = "/usr/bin/sandbox-exec";
/// Not `/System` as a whole: the users' files lie under `/System/Volumes/Data` too.
const SYSTEM: &str = "/bin /sbin /usr /System/Library /System/Cryptexes /System/Volumes/Preboot/Cryptexes /Library/Apple \
    /Library/Developer/CommandLineTools /Library/Fonts /Library/Frameworks /Applications/Xcode.app /nix/store /etc/ssl \
    /etc/hosts /etc/passwd /etc/group /etc/protocols /etc/services /etc/localtime /var/select /var/db/timezone /var/db/dyld \
    /var/db/xcode_select_link /opt/homebrew/bin /opt/homebrew/lib /opt/homebrew/opt /opt/homebrew/Cellar";
/// Homebrew keeps its services' data and passwords here on Intel Macs.
const NOT_SYSTEM: [&str; 1] = ["/usr/local/var"];
/// No service that holds the keychain, the clipboard or Apple Events, or opens apps. No `kern.procargs2`, which
/// gives away other processes' variables.
const BASE: &str = r#"(version 1)
(deny default)
(allow process-exec process-fork)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.argmax" "kern.boottime" "kern.hostname" "kern.maxfilesperproc" "kern.maxproc" "kern.ngroups"
    "kern.secure_kernel" "kern.usrstack64" "kern.version" "sysctl.proc_cputype" "sysctl.proc_translated" "vm.loadavg"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.opendirectoryd.membership"
  "com.apple.system.notification_center" "com.apple.system.logger" "com.apple.logd" "com.apple.bsd.dirhelper"
  "com.apple.trustd.agent"))
(allow ipc-posix-sem pseudo-tty)
(allow file-read-metadata)
(allow file-read* (literal "/" "/dev/random" "/dev/urandom"))
(allow file-read* file-write* file-ioctl (literal "/dev/null" "/dev/zero" "/dev/ptmx") (subpath "/dev/fd"))
(allow file-read* file-write* file-ioctl (require-all (regex #"^/dev/ttys[0-9]+") (extension "com.apple.sandbox.pty")))
(allow network-bind network-inbound (local ip "localhost:*"))
"#;
/// For a sign-in, which must end up in a file: the sandbox cannot open the keychain.
pub const WITHOUT_KEYCHAIN: &str = r#"(version 1)(allow default)
(deny mach-lookup (global-name "com.apple.SecurityServer" "com.apple.securityd.xpc"))"#;

pub fn show_system(policy: &mut Policy) {
    SYSTEM.split_whitespace().for_each(|path| policy.grant(path, Grant::Read));
    NOT_SYSTEM.iter().for_each(|path| policy.grant(path, Grant::Hidden));
}

/// All that comes before the command. Paths travel as parameters, so that none can be read as part of the profile.
pub fn arguments(policy: &Policy) -> Vec<OsString> {
    let (profile, paths) = profile(policy);
    let parameters = paths.iter().enumerate().map(|(number, path)| {
        let mut parameter = OsString::from(format!("-DP{number}="));
        parameter.push(path);
        parameter
    });
    ["-p".into(), profile.into()].into_iter().chain(parameters).chain(["--".into()]).collect()
}

fn profile(policy: &Policy) -> (String, Vec<&Path>) {
    let mut rules: Vec<(&str, &str, &Path)> = Vec::new();
    for (path, grant) in &policy.grants {
        let actions: &[&str] = match grant {
            Grant::Write => &["allow file-read* file-read-metadata file-write* network-bind network-outbound"],
            Grant::Read => &["allow file-read* file-read-metadata", "deny file-write* file-link"],
            Grant::Hidden => &["deny file-read* file-read-metadata file-write* file-link network-outbound"],
        };
        rules.extend(actions.iter().map(|action| (*action, "subpath", path.as_path())));
    }
    // The way to a visible path may lead through a hidden folder. No step of it may be moved, or the rules would miss.
    let visible = policy.grants.iter().filter(|(_, grant)| **grant != Grant::Hidden).map(|(path, _)| path);
    let way: BTreeSet<_> = visible.chain(policy.links.keys()).flat_map(|path| path.ancestors()).collect();
    let hidden = way.into_iter().filter(|step| policy.of(step) == Grant::Hidden);
    rules.extend(hidden.map(|step| ("allow file-read-metadata", "literal", step)));
    let fixed: BTreeSet<_> = policy.grants.keys().flat_map(|path| path.ancestors()).collect();
    let movable = fixed.into_iter().filter(|step| policy.of(step) == Grant::Write);
    rules.extend(movable.map(|step| ("deny file-write-unlink", "literal", step)));

    let mut profile = BASE.to_owned();
    for (number, (action, filter, _)) in rules.iter().enumerate() {
        profile += &format!("({action} ({filter} (param \"P{number}\")))\n");
    }
    for port in &policy.ports {
        profile += &format!("(allow network-outbound (remote ip \"localhost:{port}\"))\n");
    }
    (profile, rules.into_iter().map(|(.., path)| path).collect())
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn the_profile_opens_the_room_and_the_gate_and_keeps_paths_out_of_its_text() {
        let grants = [
            ("/U", Grant::Hidden),
            ("/U/a \"room\")", Grant::Write),
            ("/U/a \"room\")/.agents/skills", Grant::Read),
            ("/usr", Grant::Read),
        ];
        let grants = grants.map(|(path, grant)| (path.into(), grant)).into();
        let policy = Policy { grants, ports: vec![4000], ..Policy::default() };
        let (text, paths) = profile(&policy);
        assert!(!text.contains("room") && text.starts_with("(version 1)\n(deny default)\n"));
        assert_eq!(text.matches('(').count(), text.matches(')').count());
        for service in ["SecurityServer", "securityd", "appleevent", "pasteboard", "launchservices", "procargs"] {
            assert!(!text.contains(service), "{service}");
        }

        let filled = paths.iter().enumerate().fold(text.replace(BASE, ""), |text, (number, path)| {
            text.replace(&format!("(param \"P{number}\")"), &path.to_string_lossy().replace("a \"room\")", "room"))
        });
        let expected = r#"(deny file-read* file-read-metadata file-write* file-link network-outbound (subpath /U))
(allow file-read* file-read-metadata file-write* network-bind network-outbound (subpath /U/room))
(allow file-read* file-read-metadata (subpath /U/room/.agents/skills))
(deny file-write* file-link (subpath /U/room/.agents/skills))
(allow file-read* file-read-metadata (subpath /usr))
(deny file-write* file-link (subpath /usr))
(allow file-read-metadata (literal /))
(allow file-read-metadata (literal /U))
(deny file-write-unlink (literal /U/room))
(deny file-write-unlink (literal /U/room/.agents))
(allow network-outbound (remote ip "localhost:4000"))
"#;
        assert_eq!(filled, expected);
        assert_eq!(arguments(&policy)[3], "-DP1=/U/a \"room\")");
    }
}
