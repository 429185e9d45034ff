//! A Windows process keeps the variables that it began with, while installers and the user change the account's.

use std::ffi::OsStr;
use std::sync::OnceLock;

use super::environment::{Variables, canonical, is_confined_to_path};

/// What a program that the user starts now would get. Empty on other systems.
pub fn current() -> Variables {
    let of_account: Variables = read().into_iter().map(|(name, value)| (canonical(&name), value)).collect();
    // A process that was given another home is meant to stay apart from the account.
    let is_ours = || of_account.get(OsStr::new("USERPROFILE")) == std::env::var_os("USERPROFILE").as_ref();
    if !of_account.is_empty() && is_ours() && !is_confined_to_path() { of_account } else { Variables::new() }
}

/// The account's variables when they were first asked for.
pub fn first() -> &'static Variables {
    static FIRST: OnceLock<Variables> = OnceLock::new();
    FIRST.get_or_init(current)
}

#[cfg(not(windows))]
fn read() -> Variables {
    Variables::new()
}

#[cfg(windows)]
#[expect(
    unsafe_code,
    reason = "only the system knows how the machine's and the user's variables are joined and expanded"
)]
fn read() -> Variables {
    use std::ffi::OsString;
    use std::os::windows::ffi::OsStringExt;
    use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
    use std::{ptr, slice};

    use windows_sys::Win32::Security::{TOKEN_DUPLICATE, TOKEN_QUERY};
    use windows_sys::Win32::System::Environment::{CreateEnvironmentBlock, DestroyEnvironmentBlock};
    use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

    let (mut token, mut block) = (ptr::null_mut(), ptr::null_mut());
    // SAFETY: each handle is used only after the call that made it has succeeded. The block ends with two zeros, and is
    // copied before it is destroyed.
    let units = unsafe {
        if OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY | TOKEN_DUPLICATE, &mut token) == 0 {
            return Variables::new();
        }
        let token = OwnedHandle::from_raw_handle(token);
        if CreateEnvironmentBlock(&mut block, token.as_raw_handle(), 0) == 0 {
            return Variables::new();
        }
        let start = block.cast::<u16>();
        let length = (0..).take_while(|&at| *start.add(at) != 0 || *start.add(at + 1) != 0).count();
        let units = slice::from_raw_parts(start, length).to_vec();
        DestroyEnvironmentBlock(block);
        units
    };
    let variable = |entry: &[u16]| {
        let at = entry.iter().position(|unit| *unit == u16::from(b'=')).filter(|at| *at > 0)?;
        Some((OsString::from_wide(&entry[..at]), OsString::from_wide(&entry[at + 1..])))
    };
    units.split(|unit| *unit == 0).filter_map(variable).collect()
}
