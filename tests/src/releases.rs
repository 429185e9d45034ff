use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, fs, io};

use a2a_local_platform::LoopbackServer;
use a2a_release::SigningKey;
use axum::Router;
use axum::body::Body;
use axum::extract::Path as Route;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use axum::routing::get;
use tempfile::TempDir;

use crate::programs::program_of_this_build;
use crate::{Running, Sandbox};

/// Follows a program's own bytes, which still start.
const NEW_MARK: &[u8] = b"of the next release";

/// A release host, which redirects as GitHub does, and a throwaway key.
pub struct Releases {
    server: LoopbackServer,
    folder: TempDir,
    key: SigningKey,
    hangs_up: Arc<AtomicBool>,
}

impl Releases {
    pub async fn start() -> Self {
        let (folder, hangs_up) = (TempDir::new().expect("a folder"), Arc::<AtomicBool>::default());
        let (served, is_cut) = (folder.path().to_owned(), hangs_up.clone());
        let serve = async move |Route(name): Route<String>| match fs::read(served.join(&name)) {
            Ok(mut content) if is_cut.load(Ordering::Relaxed) && !name.starts_with("latest") => {
                content.truncate(content.len() / 2);
                let pieces = [Ok(content), Err(io::Error::other("hung up"))];
                Body::from_stream(futures_util::stream::iter(pieces)).into_response()
            }
            Ok(content) => content.into_response(),
            Err(_) => StatusCode::NOT_FOUND.into_response(),
        };
        let redirect = async |Route(name): Route<String>| Redirect::temporary(&format!("/store/{name}"));
        let router = Router::new().route("/latest/{name}", get(redirect)).route("/store/{name}", get(serve));
        let server = LoopbackServer::start(0, router).await.expect("a server");
        Self { server, folder, key: SigningKey::throwaway().expect("a key"), hangs_up }
    }

    /// Its programs then update from here. Only a debug build can be told so.
    pub fn trusted_by(&self, sandbox: Sandbox) -> Sandbox {
        let sandbox = sandbox.env("A2A_UPDATE_URL", format!("{}/latest/latest.json", self.server.origin()));
        sandbox.env("A2A_UPDATE_KEY", self.key.public().expect("a public key"))
    }

    /// Each file has the name that packaging gives it.
    pub fn publish(&self, version: &str, files: &[(&str, &[u8])]) {
        self.publish_with(&self.key, version, files);
    }

    pub fn publish_as_a_stranger(&self, version: &str, files: &[(&str, &[u8])]) {
        self.publish_with(&SigningKey::throwaway().expect("a key"), version, files);
    }

    pub fn hang_up_on_packages(&self, is_wanted: bool) {
        self.hangs_up.store(is_wanted, Ordering::Relaxed);
    }

    /// The published file whose name begins so.
    pub fn file(&self, start: &str) -> PathBuf {
        let mut files: Vec<_> = fs::read_dir(self.folder.path()).expect("the folder").flatten().collect();
        files.retain(|file| file.file_name().to_string_lossy().starts_with(start));
        files.iter().map(fs::DirEntry::path).min().expect("such a file")
    }

    /// A program as the next release has it.
    pub fn next_release_of(name: &str) -> Vec<u8> {
        [&fs::read(program_of_this_build(name)).expect("the program"), NEW_MARK].concat()
    }

    pub fn is_of_the_next_release(program: impl AsRef<Path>) -> bool {
        fs::read(program).is_ok_and(|content| content.ends_with(NEW_MARK))
    }

    /// Copies a program into a folder of the sandbox.
    pub async fn install(sandbox: &Sandbox, name: &str, folder: &str) -> PathBuf {
        let source = program_of_this_build(name);
        let program = sandbox.root().join(folder).join(source.file_name().expect("a name"));
        fs::create_dir_all(sandbox.root().join(folder)).expect("a folder");
        // On Unix a file that this process has open while another test forks cannot be run.
        if cfg!(unix) {
            Running::start(sandbox.command("cp").args([&source, &program])).wait().await.ok();
        } else {
            fs::copy(source, &program).expect("a copy");
        }
        program
    }

    fn publish_with(&self, key: &SigningKey, version: &str, files: &[(&str, &[u8])]) {
        let packages = TempDir::new().expect("a folder");
        let system =
            packages.path().join(format!("{}-{}", env::consts::OS.replace("macos", "darwin"), env::consts::ARCH));
        fs::create_dir(&system).expect("a folder");
        files.iter().for_each(|(name, content)| fs::write(system.join(name), content).expect("a package"));
        a2a_release::assemble(packages.path(), version, key, self.folder.path()).expect("a release");
    }
}
