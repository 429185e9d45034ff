//! The launchd job that starts the app. That of Tauri's plugin would have the agents' CPU and disk use throttled.

use std::io;
use std::path::Path;

use plist::{Dictionary, Value};

use crate::names::{HIDDEN, PROGRAM};

const ARGUMENTS: &str = "ProgramArguments";

pub fn write(file: &Path, program: &Path) -> io::Result<()> {
    let arguments = Value::Array(vec![(&*program.to_string_lossy()).into(), HIDDEN.into()]);
    let job = [("Label", PROGRAM.into()), (ARGUMENTS, arguments), ("RunAtLoad", true.into())];
    save(file, Dictionary::from_iter(job.into_iter().chain(for_agents())))
}

/// The app may have moved since.
pub fn would_start(file: &Path) -> bool {
    let exists = |job: Dictionary| Some(Path::new(job.get(ARGUMENTS)?.as_array()?.first()?.as_string()?).exists());
    read(file).and_then(exists).unwrap_or(false)
}

/// Adds what a job of an earlier release lacks, and leaves the rest.
pub fn bring_up_to_date(file: &Path) -> io::Result<()> {
    let Some(mut job) = read(file) else { return Ok(()) };
    let missing = Vec::from_iter(for_agents().into_iter().filter(|(key, _)| !job.contains_key(key)));
    if missing.is_empty() {
        return Ok(());
    }
    job.extend(missing.into_iter().map(|(key, value)| (key.to_owned(), value)));
    save(file, job)
}

/// Not throttled, and not ended with the app.
fn for_agents() -> [(&'static str, Value); 2] {
    [("ProcessType", "Interactive".into()), ("AbandonProcessGroup", true.into())]
}

fn read(file: &Path) -> Option<Dictionary> {
    plist::from_file(file).ok()
}

fn save(file: &Path, job: Dictionary) -> io::Result<()> {
    Value::Dictionary(job).to_file_xml(file).map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_job_is_interactive_and_counts_only_while_its_program_is_there() {
        let folder = tempfile::tempdir().unwrap();
        let [file, program] = ["job.plist", "R&D 应用"].map(|name| folder.path().join(name));
        write(&file, &program).unwrap();
        assert_eq!(read(&file).unwrap()["ProcessType"].as_string(), Some("Interactive"));
        assert!(!would_start(&file));
        fs::write(program, "").unwrap();
        assert!(would_start(&file));
    }

    #[test]
    fn a_job_of_the_first_release_gains_what_it_lacks() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("job.plist");
        bring_up_to_date(&file).unwrap();
        assert!(!file.exists());
        let arguments = "<key>ProgramArguments</key><array><string>/a</string><string>--hidden</string></array>";
        fs::write(&file, format!(r#"<?xml version="1.0"?><plist version="1.0"><dict>{arguments}</dict></plist>"#))
            .unwrap();
        let before = read(&file).unwrap();

        bring_up_to_date(&file).unwrap();

        let after = read(&file).unwrap();
        assert_eq!((&after[ARGUMENTS], after["ProcessType"].as_string()), (&before[ARGUMENTS], Some("Interactive")));
    }

    #[test]
    fn the_bundle_has_no_dock_icon_and_says_why_it_uses_the_local_network() {
        let info = read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("Info.plist")).unwrap();
        assert_eq!(info["LSUIElement"].as_boolean(), Some(true));
        assert!(info["NSLocalNetworkUsageDescription"].as_string().unwrap().contains("局域网"));
    }
}
