//! Which file of a crate uses which. A name is followed through re-exports to the file that defines it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::source::{ItemPath, Source};

/// By each file's path under `src`.
pub type Imports = BTreeMap<String, BTreeSet<String>>;

/// Re-exports that go deeper than this go round in a circle.
const DEEPEST: usize = 12;

/// By the module's path from the crate's root, each with its file.
#[derive(Default)]
struct Modules(BTreeMap<ItemPath, (String, Source)>);

pub fn imports_of(src: &Path) -> Imports {
    let mut modules = Modules::default();
    modules.read(src, Vec::new(), if src.join("lib.rs").exists() { "lib.rs" } else { "main.rs" }.into());
    let used_by = |module: &ItemPath, source: &Source| -> BTreeSet<String> {
        let owners = source.named.iter().filter_map(|path| modules.owner(module, path, 0));
        owners.filter(|owner| owner != module).map(|owner| modules.0[&owner].0.clone()).collect()
    };
    modules.0.iter().map(|(module, (file, source))| (file.clone(), used_by(module, source))).collect()
}

impl Modules {
    fn read(&mut self, src: &Path, module: ItemPath, file: String) {
        let source = Source::read(&fs::read_to_string(src.join(&file)).unwrap());
        for name in &source.modules {
            let child = [module.clone(), vec![name.clone()]].concat();
            let files = [format!("{}.rs", child.join("/")), format!("{}/mod.rs", child.join("/"))];
            // One with a `path` attribute is a system's own leaf.
            if let Some(file) = files.into_iter().find(|file| src.join(file).exists()) {
                self.read(src, child, file);
            }
        }
        self.0.insert(module, (file, source));
    }

    /// The module that defines the item. `None` for another crate's, and for a path that names only a module.
    fn owner(&self, module: &[String], path: &[String], depth: usize) -> Option<ItemPath> {
        let ((first, rest), (_, source)) = (path.split_first()?, self.0.get(module).filter(|_| depth < DEEPEST)?);
        let joined = |start: &[String], rest: &[String]| [start, rest].concat();
        match first.as_str() {
            "crate" => self.owner(&[], rest, depth),
            "self" => self.owner(module, rest, depth),
            "super" => self.owner(module.split_last()?.1, rest, depth),
            _ if source.modules.contains(first) && !rest.is_empty() => {
                self.owner(&joined(module, &path[..1]), rest, depth)
            }
            _ if source.defined.contains(first) => Some(module.to_vec()),
            _ => match source.aliases.get(first) {
                Some(target) => self.owner(module, &joined(target, rest), depth + 1),
                None => source.globs.iter().find_map(|glob| self.owner(module, &joined(glob, path), depth + 4)),
            },
        }
    }
}
