//! A real panel and a real notification daemon, and the tray item as they see it on the session bus.

use std::collections::HashMap;
use std::fs;
use std::io::Cursor;

use a2a_tests::{Running, Sandbox, Screen, eventually_async, screenshot_file};
use zbus::zvariant::{OwnedObjectPath, OwnedValue, Value};
use zbus::{Connection, Proxy};

use super::Desktop;

const WATCHER: &str = Screen::TRAY_WATCHER;
const NEVER_EXPIRE: &str = "[global]\nmarkup = full\n[urgency_normal]\ntimeout = 0\n\
    [ours]\ndesktop_entry = a2a-tray\nset_category = names-its-app\n";

/// An id, its properties, and its children.
type MenuNode<Child> = (i32, HashMap<String, OwnedValue>, Vec<Child>);

pub struct Panel {
    bus: Connection,
    _programs: [Running; 3],
    sandbox: Sandbox,
}

impl Panel {
    pub async fn start(desktop: &Desktop) -> Self {
        let mut dunst = desktop.sandbox.desktop_command("dunst");
        let notifications = Running::start_with_stdin(dunst.args(["-conf", "-"]), NEVER_EXPIRE);
        let [settings, panel] = desktop.screen.start_panel().await;
        desktop.screen.wait_on_bus("org.freedesktop.Notifications").await;

        let address = desktop.sandbox.bus_address();
        let bus = zbus::connection::Builder::address(&*address).expect("an address").build().await.expect("the bus");
        Self { sandbox: desktop.sandbox.clone(), bus, _programs: [settings, notifications, panel] }
    }

    /// Waits until the item's pixels are those of `icons/tray/<icon>.png`.
    pub async fn shows(&self, icon: &str) {
        let file = fs::read(format!("{}/../icons/tray/{icon}.png", env!("CARGO_MANIFEST_DIR"))).expect("the icon");
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().expect("a PNG");
        let mut expected = vec![0; reader.output_buffer_size().expect("a size")];
        reader.next_frame(&mut expected).expect("its pixels");
        expected.chunks_mut(4).for_each(|rgba| rgba.rotate_right(1));

        let pixels =
            async || self.item().await?.get_property::<Vec<(i32, i32, Vec<u8>)>>("IconPixmap").await.ok()?.pop();
        eventually_async(&format!("the {icon} icon"), async || {
            pixels().await.is_some_and(|(.., shown)| shown == expected)
        })
        .await;
    }

    /// Waits for a menu item that starts with `words`, and gives its id and properties.
    pub async fn offers(&self, words: &str) -> (i32, HashMap<String, OwnedValue>) {
        let says = |node: &MenuNode<OwnedValue>| {
            let label = node.1.get("label").and_then(|label| label.downcast_ref::<&str>().ok());
            label.is_some_and(|label| label.trim_start().starts_with(words))
        };
        let mut found = None;
        eventually_async(&format!("{words:?} in the menu"), async || {
            found = self.entries().await.into_iter().flatten().find(says);
            found.is_some()
        })
        .await;
        found.map(|(id, properties, _)| (id, properties)).expect("it was found")
    }

    /// An id expires when the menu changes its shape. Any other error is that of an app which has quit as told.
    pub async fn choose(&self, words: &str) {
        eventually_async(&format!("a click on {words:?}"), async || {
            let (id, _) = self.offers(words).await;
            let menu = self.menu().await.expect("a menu");
            let reply = menu.call_method("Event", &(id, "clicked", Value::from(0), 0u32)).await;
            !matches!(reply.map_err(zbus::fdo::Error::from), Err(zbus::fdo::Error::InvalidArgs(_)))
        })
        .await;
    }

    /// With the real pointer, again and again until the panel has drawn the icon and the window is there.
    pub async fn click_icon(&self) {
        eventually_async("a window after a click on the icon", async || {
            self.sandbox.tool("xdotool", ["mousemove", "16", "16", "click", "1"]).await.ok();
            self.sandbox.tool("wmctrl", ["-l"]).await.stdout.contains(super::TITLE)
        })
        .await;
    }

    /// Waits for a notification, clicks it, and gives its summary and body as the daemon got them.
    pub async fn click_notification(&self) -> (String, String) {
        let daemon =
            self.proxy("org.freedesktop.Notifications", "/org/freedesktop/Notifications", "org.dunstproject.cmd0");
        let daemon = daemon.await.expect("dunst");
        let displayed = async || daemon.get_property::<u32>("displayedLength").await == Ok(1);
        eventually_async("a notification", displayed).await;
        self.screenshot("notification").await;
        daemon.call_method("NotificationAction", &0u32).await.expect("a click");
        daemon.call_method("NotificationCloseAll", &()).await.expect("it closes");

        let history: Vec<HashMap<String, OwnedValue>> =
            daemon.call("NotificationListHistory", &()).await.expect("a list");
        let field = |name: &str| history[0][name].downcast_ref::<String>().expect("text");
        assert_eq!(field("category"), "names-its-app");
        (field("summary"), field("body"))
    }

    pub async fn screenshot(&self, name: &str) {
        if let Some(file) = screenshot_file(name) {
            self.sandbox.tool("import", ["-window", "root", &file.to_string_lossy()]).await.ok();
        }
    }

    async fn entries(&self) -> Option<Vec<MenuNode<OwnedValue>>> {
        let layout = self.menu().await?.call("GetLayout", &(0, 1, Vec::<String>::new())).await;
        let (_, (.., children)): (u32, MenuNode<OwnedValue>) = layout.ok()?;
        children.into_iter().map(|child| child.try_into().ok()).collect()
    }

    async fn menu(&self) -> Option<Proxy<'static>> {
        let item = self.item().await?;
        let path: OwnedObjectPath = item.get_property("Menu").await.ok()?;
        self.proxy(item.destination(), &path, "com.canonical.dbusmenu").await
    }

    async fn item(&self) -> Option<Proxy<'static>> {
        let watcher = self.proxy(WATCHER, "/StatusNotifierWatcher", WATCHER).await?;
        let items: Vec<String> = watcher.get_property("RegisteredStatusNotifierItems").await.ok()?;
        let (name, path) = items.last()?.split_once('/')?;
        self.proxy(name, &format!("/{path}"), "org.kde.StatusNotifierItem").await
    }

    async fn proxy(&self, name: &str, path: &str, interface: &'static str) -> Option<Proxy<'static>> {
        let builder = zbus::proxy::Builder::new(&self.bus).cache_properties(zbus::proxy::CacheProperties::No);
        builder
            .destination(name.to_owned())
            .ok()?
            .path(path.to_owned())
            .ok()?
            .interface(interface)
            .ok()?
            .build()
            .await
            .ok()
    }
}
