//! npm's `.cmd` launchers pass their arguments through cmd.exe, so we start what they would start.

use std::path::{Path, PathBuf};

use a2a_base::disk::encoding;

const LONGEST_SHIM: u64 = 16 << 10;

pub fn is_batch_file(program: &Path) -> bool {
    program.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("cmd") || ending.eq_ignore_ascii_case("bat"))
}

/// The program and leading arguments that a shim stands for. `None` if it is no shim that we understand.
pub fn resolve(shim: &Path, find_node: impl FnOnce() -> Option<PathBuf>) -> Option<Vec<PathBuf>> {
    shim.metadata().ok().filter(|metadata| metadata.len() <= LONGEST_SHIM)?;
    let (bytes, folder) = (std::fs::read(shim).ok()?, shim.parent()?);
    let text = encoding::decode(&bytes)?;
    let call = text.lines().rev().find_map(|line| line.trim_end().strip_suffix("%*")?.trim_end().strip_suffix('"'))?;
    let (_, quoted) = call.rsplit_once('"')?;
    let target = match quoted.strip_prefix("%dp0%").or_else(|| quoted.strip_prefix("%~dp0")) {
        Some(relative) => relative.split('\\').fold(folder.to_owned(), |path, part| path.join(part)),
        None => PathBuf::from(quoted),
    };
    if !target.is_absolute() || !target.is_file() {
        return None;
    }
    match target.extension()?.to_ascii_lowercase().to_str()? {
        "exe" => Some(vec![target]),
        "js" | "mjs" | "cjs" => {
            let node = Some(folder.join("node.exe")).filter(|node| node.is_file()).or_else(find_node)?;
            Some(vec![node, target])
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_shim_gives_way_to_what_it_starts() {
        let folder = tempfile::tempdir().unwrap();
        let [shim, script, native] = ["a.cmd", "lib/cli.mjs", "lib/a.exe"].map(|name| folder.path().join(name));
        fs::create_dir(folder.path().join("lib")).unwrap();
        [&script, &native].iter().for_each(|file| fs::write(file, "").unwrap());
        let resolved = |last_line: &str| {
            fs::write(&shim, format!("@ECHO off\r\nSET dp0=%~dp0\r\n{last_line}\r\n")).unwrap();
            resolve(&shim, || Some("node".into()))
        };

        let through_node = r#"endLocal & goto #_undefined_# 2>NUL || "%_prog%"  "%dp0%\lib\cli.mjs" %*"#;
        assert_eq!(resolved(through_node), Some(vec!["node".into(), script]));
        assert_eq!(resolved(r#""%~dp0\lib\a.exe"   %*"#), Some(vec![native]));
        assert_eq!(resolved(r#""%dp0%\gone.exe" %*"#), None);
        assert_eq!(resolved("python -m agent %*"), None);
    }
}
