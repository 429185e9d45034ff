use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use tokio::process::Command;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::{Output, ReservedPort, Running, Sandbox, eventually_async};

const ONLY_A_TRAY: &str = r#"<channel name="xfce4-panel" version="1.0">
  <property name="configver" type="int" value="2"/>
  <property name="panels" type="array">
    <value type="int" value="1"/>
    <property name="panel-1" type="empty">
      <property name="position" type="string" value="p=6;x=0;y=0"/>
      <property name="position-locked" type="bool" value="true"/>
      <property name="size" type="uint" value="32"/>
      <property name="length" type="uint" value="100"/>
      <property name="plugin-ids" type="array"><value type="int" value="1"/></property>
    </property>
  </property>
  <property name="plugins" type="empty"><property name="plugin-1" type="string" value="systray"/></property>
</channel>"#;

/// A virtual X display with a window manager.
pub struct Screen {
    _window_manager: Running,
    /// Whatever still runs on the display ends with it.
    pub server: Running,
    _dead_end: ReservedPort,
    /// Its programs open on this display.
    pub sandbox: Sandbox,
    _turn: SemaphorePermit<'static>,
}

/// A desktop keeps a core busy, however many other tests run at once.
static TURNS: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from)));

impl Screen {
    pub const WINDOW_TITLE: &str = "A2A Runtime";
    pub const TRAY_WATCHER: &str = "org.kde.StatusNotifierWatcher";

    pub async fn start(sandbox: Sandbox) -> Self {
        let turn = TURNS.acquire().await.expect("it is never closed");
        // With only an abstract socket, a killed server leaves no file behind.
        let options = ["-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "unix", "-noreset"];
        let mut server = Running::start(sandbox.desktop_command("Xvfb").args(options));
        eventually_async("the display", async || server.stdout().ends_with('\n') || !server.is_running()).await;
        let dead_end = ReservedPort::new();
        let sandbox = sandbox
            .env("DISPLAY", format!(":{}", server.stdout().trim()))
            // The pairing form starts at production, which not even a broken test may reach.
            .env("HTTPS_PROXY", format!("http://127.0.0.1:{}", dead_end.port()))
            .env("NO_PROXY", "127.0.0.1,localhost")
            .env("NO_AT_BRIDGE", "1")
            .env("GSETTINGS_BACKEND", "memory");
        let window_manager = Running::start(&mut sandbox.desktop_command("openbox"));
        eventually_async("the window manager", async || sandbox.tool("wmctrl", ["-m"]).await.code == 0).await;
        Self { _window_manager: window_manager, server, _dead_end: dead_end, sandbox, _turn: turn }
    }

    /// A panel that holds only a tray, at the top left. It needs the bus of a [`Keyring`](crate::Keyring).
    pub async fn start_panel(&self) -> [Running; 2] {
        let config = self.sandbox.home().join(".config");
        let folder = config.join("xfce4/xfconf/xfce-perchannel-xml");
        fs::create_dir_all(&folder).expect("a folder for the panel");
        fs::write(folder.join("xfce4-panel.xml"), ONLY_A_TRAY).expect("the panel's settings");

        let settings = Running::start(self.sandbox.command(xfconfd()).env("XDG_CONFIG_HOME", config));
        self.wait_on_bus("org.xfce.Xfconf").await;
        let options = ["--disable-wm-check", "--sm-client-disable"];
        let panel = Running::start(self.sandbox.desktop_command("xfce4-panel").args(options));
        self.wait_on_bus(Self::TRAY_WATCHER).await;
        [settings, panel]
    }

    pub async fn wait_on_bus(&self, name: &str) {
        self.sandbox.tool("gdbus", ["wait", "--session", name]).await.ok();
    }

    /// The app's windows that the window manager knows.
    pub async fn wait_for_windows(&self, count: usize) {
        let listed = async || self.sandbox.tool("wmctrl", ["-l"]).await.stdout.matches(Self::WINDOW_TITLE).count();
        eventually_async(&format!("{count} window(s)"), async || listed().await == count).await;
    }

    /// Until the window's pixels show a page. WebDriver reads a page that never reaches the screen just as well.
    pub async fn wait_until_drawn(&self) {
        eventually_async("a page on the screen", async || {
            let id = self.sandbox.tool("xdotool", ["search", "--onlyvisible", "--name", Self::WINDOW_TITLE]).await;
            let colours = ["-silent", "-window", id.stdout.trim(), "-format", "%k", "info:"];
            id.code == 0 && self.sandbox.tool("import", colours).await.stdout.parse().is_ok_and(|count: u32| count > 50)
        })
        .await;
    }

    /// As its close button would.
    pub async fn close_window(&self) {
        self.sandbox.tool("wmctrl", ["-c", Self::WINDOW_TITLE]).await.ok();
    }
}

impl AsRef<Sandbox> for Sandbox {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl Sandbox {
    /// The sandbox's PATH holds no desktop programs.
    pub fn desktop_command(&self, name: &str) -> Command {
        self.command(Path::new("/usr/bin").join(name))
    }

    /// Runs a desktop program to its end.
    pub async fn tool(&self, name: &str, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Output {
        Running::start(self.desktop_command(name).args(arguments)).wait().await
    }
}

/// The test's bus starts no service by itself.
fn xfconfd() -> PathBuf {
    let folders = fs::read_dir("/usr/lib").expect("/usr/lib").flatten().map(|entry| entry.path());
    let mut places = folders.chain(["/usr/lib".into()]).map(|folder| folder.join("xfce4/xfconf/xfconfd"));
    places.find(|program| program.exists()).expect("xfconfd is not installed: run cargo xtask test")
}
