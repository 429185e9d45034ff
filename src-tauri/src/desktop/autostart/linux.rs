//! An XDG autostart entry. Tauri's plugin would leave the path unquoted, ignore `XDG_CONFIG_HOME`, and call any entry
//! enabled that exists.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tauri::{AppHandle, Manager};

use crate::names::{HIDDEN, PRODUCT, PROGRAM};

pub fn enable(app: &AppHandle) -> io::Result<()> {
    let file = entry_file(app)?;
    file.parent().map(fs::create_dir_all).transpose()?;
    let program = app.env().appimage.map_or_else(std::env::current_exe, |image| Ok(image.into()))?;
    fs::write(file, entry(&program.to_string_lossy()))
}

pub fn disable(app: &AppHandle) -> io::Result<()> {
    fs::remove_file(entry_file(app)?).or_else(|error| match error.kind() {
        io::ErrorKind::NotFound => Ok(()),
        _ => Err(error),
    })
}

pub fn is_enabled(app: &AppHandle) -> bool {
    entry_file(app).and_then(fs::read_to_string).is_ok_and(|entry| would_start(&entry))
}

fn entry_file(app: &AppHandle) -> io::Result<PathBuf> {
    Ok(app.path().config_dir().map_err(io::Error::other)?.join(format!("autostart/{PROGRAM}.desktop")))
}

/// `Exec` is escaped twice: as a quoted argument, then as a desktop file's value. GLib looks for the program before
/// it reads `%%`, so `env` stands in front of a path that holds one.
fn entry(program: &str) -> String {
    let value = |text: &str| text.replace('\\', r"\\").replace('\n', r"\n");
    let quoted = ['\\', '"', '`', '$'].iter().fold(program.to_owned(), |path, c| path.replace(*c, &format!("\\{c}")));
    let launcher = if program.contains('%') { "env " } else { "" };
    format!(
        "[Desktop Entry]\nType=Application\nName={PRODUCT}\nIcon={PROGRAM}\nTryExec={}\nExec={launcher}\"{}\" {HIDDEN}\n\
         StartupNotify=false\nTerminal=false\n",
        value(program),
        value(&quoted).replace('%', "%%"),
    )
}

/// A desktop's own settings turn an entry off with a key, and the program may have moved since.
fn would_start(entry: &str) -> bool {
    let mut keys = entry.lines().filter_map(|line| line.split_once('='));
    keys.all(|(key, value)| match (key.trim(), value.trim()) {
        ("Hidden", "true") | ("X-GNOME-Autostart-enabled", "false") => false,
        ("TryExec", program) if program.starts_with('/') => Path::new(&program.replace(r"\\", r"\")).exists(),
        _ => true,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_path_is_one_argument_whatever_it_holds() {
        let entry = entry(r#"/My Apps/100% "a" $b\c"#);
        assert!(entry.contains(r#"Exec=env "/My Apps/100%% \\"a\\" \\$b\\\\c" --hidden"#), "{entry}");
    }

    #[test]
    fn an_entry_that_is_turned_off_or_whose_program_is_gone_does_not_count() {
        let working = entry(&std::env::current_exe().unwrap().to_string_lossy());
        assert!(would_start(&working));
        assert!(!would_start(&format!("{working}Hidden=true\n")));
        assert!(!would_start(&format!("{working}X-GNOME-Autostart-enabled = false\n")));
        assert!(!would_start(&entry("/moved/a2a-tray")));
    }
}
