//! The Windows installer has us put our folder on the user's PATH, since it would itself cut a long one short.

#[cfg(windows)]
use std::process::ExitCode;

/// `main` exits if it gets a code.
#[cfg(windows)]
pub fn change_if_asked() -> Option<ExitCode> {
    let is_wanted = match std::env::args_os().nth(1)?.to_str()? {
        "__add-to-path" => true,
        "__remove-from-path" => false,
        _ => return None,
    };
    Some(crate::output::exit_code(change(is_wanted).inspect_err(|error| crate::output::note(error)).is_ok()))
}

#[cfg(windows)]
fn change(is_wanted: bool) -> std::io::Result<()> {
    let folder = std::env::current_exe()?.parent().map(|folder| folder.display().to_string()).unwrap_or_default();
    let variables = windows_registry::CURRENT_USER.create("Environment")?;
    // A value that is there and cannot be read must not be written over.
    let is_set = variables.values()?.any(|(name, _)| name.eq_ignore_ascii_case("Path"));
    let path = if is_set { variables.get_string("Path")? } else { String::new() };
    changed(&path, &folder, is_wanted).map_or(Ok(()), |path| Ok(variables.set_expand_string("Path", path)?))
}

/// `None` if it is as wanted. Every other entry stays as it was written.
fn changed(path: &str, folder: &str, is_wanted: bool) -> Option<String> {
    let plain = |entry: &str| entry.trim().trim_matches('"').trim_end_matches('\\').to_lowercase();
    let (ours, others): (Vec<_>, Vec<_>) = path.split(';').partition(|entry| plain(entry) == plain(folder));
    match (is_wanted, ours.is_empty()) {
        (true, true) if path.is_empty() => Some(folder.into()),
        (true, true) => Some(format!("{path};{folder}")),
        (false, false) => Some(others.join(";")),
        _ => None,
    }
}

#[test]
fn our_folder_comes_once_and_goes_without_a_trace() {
    let folder = r"C:\用户\A2A Runtime";
    for path in ["", r"%USERPROFILE%\bin;", r"C:\用户\A2A Runtime Tools;;D:\x"] {
        let added = changed(path, folder, true).unwrap();
        assert!(added.starts_with(path) && added.ends_with(folder), "{added}");
        assert_eq!((changed(&added, folder, true), changed(path, folder, false)), (None, None));
        assert_eq!(changed(&added, folder, false).unwrap(), path);
    }
    assert_eq!(changed(r#"a;"c:\用户\a2a runtime\";b"#, folder, false).unwrap(), "a;b");
}
