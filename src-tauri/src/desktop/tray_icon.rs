//! Draws a [`Tray`] value. All of this runs on the main thread.

use std::cell::RefCell;

use a2a_engine::{Language, Text};
use tauri::image::Image;
use tauri::menu::{CheckMenuItem, Menu, MenuEvent, MenuId, MenuItem, PredefinedMenuItem};
use tauri::tray::{MouseButton, MouseButtonState, TrayIconBuilder, TrayIconEvent};
use tauri::{AppHandle, Wry, include_image};

use super::handle::act;
use crate::names::{PRODUCT, PROGRAM};
use crate::tray::{Action, Entry, Icon, Tray};

thread_local! {
    static DRAWN: RefCell<Option<(Tray, Language)>> = RefCell::default();
}

pub fn create(app: &AppHandle) -> tauri::Result<()> {
    let mut builder = TrayIconBuilder::with_id(PROGRAM).icon_templated(image(Icon::Offline));
    // Elsewhere a title would stand beside the icon.
    if cfg!(target_os = "linux") {
        builder = builder.title(PRODUCT);
    }
    let builder = builder.show_menu_on_left_click(false).on_menu_event(on_menu).on_tray_icon_event(|icon, event| {
        if let TrayIconEvent::Click { button: MouseButton::Left, button_state: MouseButtonState::Up, .. } = event {
            act(icon.app_handle(), Action::Open(None));
        }
    });
    builder.build(app).map(drop)
}

#[cfg(target_os = "linux")]
pub fn remove(app: &AppHandle) {
    app.remove_tray_by_id(PROGRAM);
}

pub fn draw(app: &AppHandle, tray: Tray) -> tauri::Result<()> {
    let Some(icon) = app.tray_by_id(PROGRAM) else { return Ok(()) };
    let language = Language::current();
    let before = DRAWN.take().filter(|(_, spoken)| *spoken == language).map(|(before, _)| before);
    if before.as_ref().is_none_or(|before| before.icon != tray.icon) {
        icon.set_icon_templated(Some(image(tray.icon)))?;
    }
    if before.as_ref().is_none_or(|before| before.tooltip != tray.tooltip) {
        icon.set_tooltip(Some(tray.tooltip.get(language)))?;
    }
    if before.is_none_or(|before| before.menu != tray.menu) {
        icon.set_menu(Some(menu(app, &tray.menu)?))?;
    }
    DRAWN.set(Some((tray, language)));
    Ok(())
}

fn on_menu(app: &AppHandle, event: MenuEvent) {
    let Ok(action) = serde_json::from_str(event.id().as_ref()) else { return };
    // A check mark flips by itself, even if what it stands for then fails.
    if matches!(action, Action::SetAutostart(_)) {
        DRAWN.take();
    }
    act(app, action);
}

fn menu(app: &AppHandle, entries: &[Entry]) -> tauri::Result<Menu<Wry>> {
    let menu = Menu::new(app)?;
    for entry in entries {
        match entry {
            Entry::Separator => menu.append(&PredefinedMenuItem::separator(app)?)?,
            Entry::Note(words) => menu.append(&MenuItem::new(app, label(words), false, None::<&str>)?)?,
            Entry::Item(words, action) => {
                menu.append(&MenuItem::with_id(app, id_of(action)?, label(words), true, None::<&str>)?)?;
            }
            Entry::Check(words, checked, action) => {
                menu.append(&CheckMenuItem::with_id(app, id_of(action)?, label(words), true, *checked, None::<&str>)?)?;
            }
        }
    }
    Ok(menu)
}

/// The id is the action itself, so a click still counts when its menu has been replaced meanwhile.
fn id_of(action: &Action) -> serde_json::Result<MenuId> {
    serde_json::to_string(action).map(MenuId)
}

/// A lone `&` marks a shortcut key and vanishes.
fn label(words: &Text) -> String {
    words.to_string().replace('&', "&&").replace(['\n', '\r', '\t'], " ")
}

#[cfg(not(target_os = "macos"))]
fn image(icon: Icon) -> Image<'static> {
    match icon {
        Icon::Online => include_image!("../icons/tray/online.png"),
        Icon::Working => include_image!("../icons/tray/working.png"),
        Icon::Paused => include_image!("../icons/tray/paused.png"),
        Icon::Offline => include_image!("../icons/tray/offline.png"),
        Icon::Attention => include_image!("../icons/tray/attention.png"),
        Icon::Asking => include_image!("../icons/tray/asking.png"),
    }
}

#[cfg(target_os = "macos")]
fn image(icon: Icon) -> Image<'static> {
    match icon {
        Icon::Online => include_image!("../icons/tray/online-template.png"),
        Icon::Working => include_image!("../icons/tray/working-template.png"),
        Icon::Paused => include_image!("../icons/tray/paused-template.png"),
        Icon::Offline => include_image!("../icons/tray/offline-template.png"),
        Icon::Attention => include_image!("../icons/tray/attention-template.png"),
        Icon::Asking => include_image!("../icons/tray/asking-template.png"),
    }
}
