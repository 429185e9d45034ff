//! Whether the program will still be at its path after the next login.

use std::path::Path;

use a2a_base::{Problem, problem};

/// macOS runs an app that was never moved from a copy that vanishes, or from its disk image.
pub fn require_lasting(program: &Path) -> Result<(), Problem> {
    let path = program.to_string_lossy();
    // An image has the app at its top. On a real disk it lies in a folder.
    let on_volume = path.strip_prefix("/Volumes/").and_then(|rest| rest.split('/').nth(1));
    match path.contains("/AppTranslocation/") || on_volume.is_some_and(|top| top.ends_with(".app")) {
        true => Err(problem!(Input, "service_app_not_moved")),
        false => Ok(()),
    }
}

#[test]
fn a_translocated_app_and_one_in_its_disk_image_do_not_last() {
    for (folder, lasts) in [
        ("/private/var/folders/x1/T/AppTranslocation/6F1C-9A/d", false),
        ("/Volumes/A2A Runtime 1", false),
        ("/Volumes/外置硬盘/Applications", true),
        ("/Applications", true),
    ] {
        let program = format!("{folder}/A2A Runtime.app/Contents/MacOS/a2a-tray");
        assert_eq!(require_lasting(Path::new(&program)).is_ok(), lasts, "{folder}");
    }
}
