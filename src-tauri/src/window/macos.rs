use tauri::menu::{Menu, MenuItem, PredefinedMenuItem, Submenu};
use tauri::{ActivationPolicy, App};

use super::tray_link;
use crate::names::PRODUCT;

const QUIT: &str = "quit";

/// The menu is never seen, but macOS finds shortcuts such as paste only in one, and its stock Quit would not ask first.
pub fn adapt(app: &mut App) -> tauri::Result<()> {
    app.set_activation_policy(ActivationPolicy::Accessory);
    let app = app.handle();
    let submenu = Submenu::new(app, PRODUCT, true)?;
    let stock = [
        PredefinedMenuItem::undo,
        PredefinedMenuItem::redo,
        PredefinedMenuItem::cut,
        PredefinedMenuItem::copy,
        PredefinedMenuItem::paste,
        PredefinedMenuItem::select_all,
        PredefinedMenuItem::close_window,
    ];
    for item in stock {
        submenu.append(&item(app, None)?)?;
    }
    submenu.append(&MenuItem::with_id(app, QUIT, a2a_engine::text!("menu_quit").to_string(), true, Some("Cmd+Q"))?)?;
    app.set_menu(Menu::with_items(app, &[&submenu])?)?;
    app.on_menu_event(|_, event| {
        if event.id() == QUIT {
            tray_link::order(QUIT);
        }
    });
    Ok(())
}
