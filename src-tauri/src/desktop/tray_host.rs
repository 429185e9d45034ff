//! Whether a panel shows our icon. Creating the icon succeeds even where none does, as on plain GNOME.

use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use tokio::time::timeout;
use zbus::fdo::DBusProxy;

use crate::controller::Controller;

const WATCHER: &str = "org.kde.StatusNotifierWatcher";
/// At login, and when a panel restarts, the app may be ready before the panel is.
const GRACE: Duration = Duration::from_secs(10);

pub async fn watch(controller: Arc<Controller>) {
    if let Err(error) = follow(&controller).await {
        tracing::warn!("cannot ask for a tray: {error}");
        controller.set_has_tray(false);
    }
}

async fn follow(controller: &Controller) -> zbus::Result<()> {
    let bus = DBusProxy::new(&zbus::Connection::session().await?).await?;
    let mut changes = bus.receive_name_owner_changed_with_args(&[(0, WATCHER)]).await?;
    loop {
        let present = bus.name_has_owner(WATCHER.try_into()?).await?;
        if !present && timeout(GRACE, changes.next()).await.is_ok() {
            continue;
        }
        controller.set_has_tray(present);
        if changes.next().await.is_none() {
            return Ok(());
        }
    }
}
