//! The proxy that the system's own settings name just now.

use proxy_watch::ProxyMode;

/// GNOME, KDE and macOS tell a watcher of each change.
#[cfg(not(windows))]
pub fn mode() -> ProxyMode {
    use std::sync::LazyLock;

    use parking_lot::Mutex;
    use proxy_watch::ProxyWatcher;

    static WATCHER: LazyLock<Option<Mutex<ProxyWatcher>>> = LazyLock::new(|| {
        // Asking loads GLib, whose memory a server need not spend.
        if cfg!(target_os = "linux") && std::env::var_os("XDG_CURRENT_DESKTOP").is_none() {
            return None;
        }
        let watcher =
            ProxyWatcher::new().inspect_err(|error| tracing::warn!("cannot read the system's proxy: {error}"));
        watcher.ok().map(Mutex::new)
    });
    WATCHER.as_ref().map(|watcher| watcher.lock().current_shared().effective.clone()).unwrap_or_default()
}

/// The watcher would let "Automatically detect settings", which is on by default, hide the proxy beneath it.
#[cfg(windows)]
pub fn mode() -> ProxyMode {
    let settings = r"Software\Microsoft\Windows\CurrentVersion\Internet Settings";
    let Ok(key) = windows_registry::CURRENT_USER.open(settings) else { return ProxyMode::Direct };
    let [server, exceptions, script] =
        ["ProxyServer", "ProxyOverride", "AutoConfigURL"].map(|name| key.get_string(name).unwrap_or_default());
    of_windows(key.get_u32("ProxyEnable").is_ok_and(|is_on| is_on != 0), &server, &exceptions, &script)
}

#[cfg(any(windows, test))]
pub fn of_windows(is_on: bool, server: &str, exceptions: &str, script: &str) -> ProxyMode {
    if is_on && !server.trim().is_empty() {
        return proxy_watch::parse::windows_manual(server, exceptions);
    }
    script.trim().parse().map(ProxyMode::pac).unwrap_or_default()
}
