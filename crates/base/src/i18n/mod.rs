//! Messages in both languages.
//!
//! Each crate keeps Fluent files under `locales/<language>/`, lists them with [`catalog!`](crate::catalog) in a
//! `CATALOG` static at its root, and renders them with [`text!`](crate::text).

mod catalog;
mod phrases;
mod text;

pub use catalog::{Argument, Catalog, ToArgument};
pub use phrases::followed_by;
pub use text::{Language, Text};

/// The catalog made of the named files of the calling crate's `locales` folder.
#[macro_export]
macro_rules! catalog {
    [$($file:literal),+ $(,)?] => {
        $crate::i18n::Catalog::new(
            &[$(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/locales/en/", $file, ".ftl"))),+],
            &[$(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/locales/zh-CN/", $file, ".ftl"))),+],
        )
    };
}

/// A [`Text`] from the calling crate's catalog: `text!("key", name = value)`. Values are redacted.
#[macro_export]
#[expect(clippy::crate_in_macro_def, reason = "each crate has a catalog of its own")]
macro_rules! text {
    ($key:literal $(, $name:ident = $value:expr)* $(,)?) => {{
        #[allow(unused_imports)]
        use $crate::i18n::ToArgument as _;
        crate::CATALOG.text($key, &[$((stringify!($name), ($value).to_argument())),*])
    }};
}
