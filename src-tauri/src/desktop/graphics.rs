//! On NVIDIA's own driver, WebKitGTK's usual renderer leaves the window blank.

use std::path::Path;

const NO_DMABUF: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";

/// A variable for the window's process.
pub fn workaround() -> Option<(&'static str, &'static str)> {
    workaround_given(Path::new("/sys/module"), std::env::var_os(NO_DMABUF).is_some())
}

fn workaround_given(kernel_modules: &Path, has_user_chosen: bool) -> Option<(&'static str, &'static str)> {
    (!has_user_chosen && kernel_modules.join("nvidia").exists()).then_some((NO_DMABUF, "1"))
}

#[test]
fn only_nvidias_own_driver_gets_it_and_the_users_choice_stands() {
    let modules = tempfile::tempdir().unwrap();
    std::fs::create_dir(modules.path().join("nouveau")).unwrap();
    assert_eq!(workaround_given(modules.path(), false), None);
    std::fs::create_dir(modules.path().join("nvidia")).unwrap();
    assert_eq!([false, true].map(|chosen| workaround_given(modules.path(), chosen)), [Some((NO_DMABUF, "1")), None]);
}
