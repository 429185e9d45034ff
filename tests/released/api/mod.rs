//! The libraries' public items, as code that compiles only while each is at its released path with its released type.
//!
//! `generate.py` writes a folder for each release. None of it is ever run, or edited by hand.
#![allow(unused, clippy::all, reason = "generated code that only has to compile")]

fn any<T>() -> T {
    unreachable!()
}

/// A caller may have spawned the future.
fn sendable<F: Future + Send>(future: F) -> F {
    future
}

macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {{
        fn check<T: ?Sized + $($bounds)+>() {}
        check::<$type>();
    }};
}

/// The struct has these fields, and may have gained others.
macro_rules! fields {
    ($type:ty { $($field:tt: $of:ty),* $(,)? }) => {
        let _ = |it: &$type| { $(let _: *const $of = &raw const it.$field;)* };
    };
}

/// `Struct { ..other }` works, which a private field or `non_exhaustive` would prevent.
macro_rules! updatable {
    ($type:ty) => {{
        type It = $type;
        let _ = |it: It| It { ..it };
    }};
}

/// The struct has these fields and no others.
macro_rules! literal {
    ($type:ty { $($field:tt: $of:ty),* $(,)? }) => {{
        type It = $type;
        let _ = || It { $($field: crate::api::any::<$of>()),* };
    }};
}

/// The enum has these variants and, unless `_` follows them, no others.
macro_rules! variants {
    (
        $type:ty { $($variant:ident $(($($item:ty),*))? $({ $($field:ident: $of:ty),* $(,)? })?),* $(,)? }
        $($others:pat)?
    ) => {{
        type It = $type;
        let _ = |it: It| match it {
            $(It::$variant { .. } => {
                It::$variant $(($(crate::api::any::<$item>()),*))? $({ $($field: crate::api::any::<$of>()),* })?
            })*
            $($others => it,)?
        };
    }};
}

mod v0_1_0;
mod v0_2_0;
