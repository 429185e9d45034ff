//! A mapping whose fields have been checked.

use std::path::{Path, PathBuf};

use a2a_base::disk::{self, encoding};
use a2a_base::home::expand_tilde;
use a2a_base::{Area, Home, Problem, problem};

use crate::contract::{Access, Isolation, Mapping};
use crate::discovery::{Kind, Need, remember_secrets};
use crate::isolation::Request;
use crate::isolation::sandbox::Allowances;

#[derive(Clone)]
pub struct Setup {
    pub kind: &'static Kind,
    pub home: Home,
    pub mapping: Mapping,
    pub access: Access,
    pub isolation: Isolation,
}

impl Setup {
    pub(super) fn new(kind: &'static Kind, home: &Home, mapping: &Mapping) -> Result<Self, Problem> {
        remember_secrets(mapping);
        let (access, isolation) = (mapping.access.unwrap_or_default(), mapping.isolation.unwrap_or_default());
        let setup = Self { kind, home: home.clone(), mapping: mapping.clone(), access, isolation };
        setup.check_words()?;
        setup.check_isolation()?;
        if let Some(folder) = setup.folder()? {
            setup.instructions(&folder)?;
        }
        Ok(setup)
    }

    pub fn is_sandboxed(&self) -> bool {
        self.isolation == Isolation::Sandbox
    }

    /// The real path of the mapping's folder, which must still be there.
    pub fn folder(&self) -> Result<Option<PathBuf>, Problem> {
        let field = if self.mapping.cwd.is_none() && self.mapping.workspace.is_some() { "workspace" } else { "cwd" };
        let Some(folder) = self.mapping.working_folder() else {
            let missing = || problem!(Executor, "folder_not_chosen", agent = self.kind.name);
            return if self.kind.folder == Need::Required { Err(missing()) } else { Ok(None) };
        };
        if !folder.is_absolute() {
            return Err(problem!(Executor, "path_not_absolute", field = field));
        }
        let real = dunce::canonicalize(&folder).ok().filter(|real| real.is_dir());
        let real = real.ok_or_else(|| problem!(Executor, "folder_missing", field = field, path = folder))?;
        if self.private_folders().iter().any(|private| real.starts_with(private)) {
            return Err(problem!(Executor, "folder_is_ours", field = field));
        }
        Ok(Some(real))
    }

    /// The text of the instruction file, read anew so that edits take effect.
    pub(super) fn instructions(&self, workspace: &Path) -> Result<Option<String>, Problem> {
        let Some(file) = &self.mapping.instruction_file else { return Ok(None) };
        let path = workspace.join(expand_tilde(Path::new(file)));
        // A task could replace the file with a link, to have us read out what it may not read itself.
        let is_private = |path: &Path| self.private_folders().iter().any(|private| path.starts_with(private));
        if !dunce::canonicalize(&path).is_ok_and(|real| real.is_file() && (is_private(&path) || !is_private(&real))) {
            return Err(problem!(Executor, "instruction_file_missing", path = path));
        }
        let bytes = std::fs::read(&path).map_err(|error| disk::unreadable(&path, &error))?;
        let text = encoding::decode(&bytes).ok_or_else(|| disk::not_text(Area::Executor, &path))?;
        Ok(Some(text.into_owned()))
    }

    pub(super) fn place_request(&self, template: &Path) -> Request {
        Request { home: self.home.clone(), kind: self.kind, mapping: self.mapping.clone(), template: template.into() }
    }

    /// Our own folder, under each of its names. An agent must not read it.
    pub fn private_folders(&self) -> Vec<PathBuf> {
        let mut folders = vec![self.home.root().to_owned()];
        folders.extend(dunce::canonicalize(self.home.root()));
        folders.extend(std::env::home_dir().map(|home| home.join(".a2a")).filter(|usual| usual.is_dir()));
        folders.sort();
        folders.dedup();
        folders
    }

    fn check_isolation(&self) -> Result<(), Problem> {
        let mapping = &self.mapping;
        let allowed = [
            ("allow_read", &mapping.allow_read),
            ("allow_write", &mapping.allow_write),
            ("allow_host", &mapping.allow_host),
        ];
        let unused = allowed.iter().find(|(_, list)| !list.is_empty() && self.isolation != Isolation::Sandbox);
        if let Some((field, _)) = unused {
            return Err(problem!(Executor, "allowance_needs_sandbox", field = field));
        }
        Allowances::of(mapping, &self.private_folders(), self.folder()?.as_deref())?;
        Ok(())
    }

    fn check_words(&self) -> Result<(), Problem> {
        let (mapping, kind) = (&self.mapping, self.kind);
        match &mapping.reference {
            None if kind.reference == Need::Required => {
                let problem = problem!(Executor, "ref_not_chosen", agent = kind.name);
                return Err(problem.with_command("a2a-runtime executor detect"));
            }
            Some(name) if kind.reference != Need::Label && !is_plain_name(name) => {
                return Err(problem!(Executor, "ref_invalid"));
            }
            _ => {}
        }
        if mapping.model.as_ref().is_some_and(|model| model.starts_with('-') || model.contains(char::is_control)) {
            return Err(problem!(Executor, "field_unusable", field = "model"));
        }
        if mapping.env.iter().any(|(name, value)| name.is_empty() || name.contains(['=', '\0']) || value.contains('\0'))
        {
            return Err(problem!(Executor, "field_unusable", field = "env"));
        }
        if mapping.args.iter().any(|argument| argument.contains('\0')) {
            return Err(problem!(Executor, "field_unusable", field = "args"));
        }
        if kind.program.is_empty() && mapping.program.is_none() {
            return Err(problem!(Executor, "program_not_chosen"));
        }
        let program = mapping.program.as_ref().map(|program| expand_tilde(Path::new(program)));
        if program.is_some_and(|program| !program.is_absolute() && program.components().count() != 1) {
            return Err(problem!(Executor, "path_not_absolute", field = "program"));
        }
        Ok(())
    }
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.len() <= 64
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}
