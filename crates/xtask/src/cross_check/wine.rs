//! Runs tests as Windows programs.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::Toolchain;
use crate::command::{Step, repository};

const TARGET: &str = "x86_64-pc-windows-gnu";

/// Wine 8 lacks the library from which Rust's standard library takes its random numbers.
const BCRYPTPRIMITIVES: &str = "#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T length) { return SystemFunction036(bytes, length); }
";

pub struct Wine<'a> {
    toolchain: &'a Toolchain,
    prefix: PathBuf,
}

impl<'a> Wine<'a> {
    pub fn prepare(toolchain: &'a Toolchain) -> Result<Self> {
        let wine = Self { toolchain, prefix: toolchain.build_folder().join("wine") };
        let done_marker = wine.prefix.join(".done");
        if done_marker.exists() {
            return Ok(wine);
        }
        fs::create_dir_all(&wine.prefix)?;
        wine.inside(Command::new("wine")).args(["winecfg", "-v", "win10"]).show()?;
        // The installer makes a window, and there is no display.
        let no_graphics = ["reg", "add", r"HKCU\Software\Wine\Drivers", "/v", "Graphics", "/d", "null", "/f"];
        wine.inside(Command::new("wine")).args(no_graphics).quietly()?;
        let library = wine.prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
        if !library.exists() {
            let source = wine.prefix.join("bcryptprimitives.c");
            fs::write(&source, BCRYPTPRIMITIVES)?;
            let mut compile = Command::new("x86_64-w64-mingw32-gcc");
            compile.args(["-shared", "-o"]).args([library, source]).arg("-ladvapi32").quietly()?;
        }
        fs::write(done_marker, "")?;
        Ok(wine)
    }

    /// Builds for Windows, and runs what it builds under Wine.
    pub fn cargo(&self, arguments: &str) -> Result<Command> {
        let mut cargo = self.inside(self.toolchain.cargo(&format!("{arguments} -Zbuild-std --target {TARGET}"))?);
        cargo.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine");
        Ok(cargo)
    }

    /// Our hooks inside a stand-in, since Tauri's own installer is made only on Windows.
    pub fn build_installer(&self) -> Result<PathBuf> {
        let programs = self.toolchain.build_folder().join(TARGET).join("debug");
        let installer = programs.join("stand-in-setup.exe");
        let mut makensis = Command::new("makensis");
        makensis.args(["-WX", &format!("-DOUTPUT={}", installer.display())]);
        makensis.arg(format!("-DPROGRAM={}", programs.join("a2a-runtime.exe").display()));
        makensis.arg(repository().join("tests/install/stand-in.nsi")).quietly().map(|()| installer)
    }

    fn inside(&self, mut command: Command) -> Command {
        command.env("WINEPREFIX", &self.prefix).env("WINEDEBUG", "-all").env("LC_ALL", "C.UTF-8");
        // No offer to download Mono and Gecko, no entries in the developer's menus, no windows.
        command.env("WINEDLLOVERRIDES", "mscoree=;mshtml=;winemenubuilder.exe=").env_remove("DISPLAY");
        command
    }
}
