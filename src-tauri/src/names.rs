//! What the app is called, and the flag that autostart gives it.

pub const PROGRAM: &str = "a2a-tray";
pub const PRODUCT: &str = "A2A Runtime";
pub const HIDDEN: &str = "--hidden";
