use crate::api::*;

fn pins() {
    let _: fn(&std::path::Path) -> std::io::Result<()> = a2a_files::create_private_dir;

    let _: fn(&[u8]) -> Option<std::borrow::Cow<'_, str>> = a2a_files::encoding::decode;

    let _: fn(&[u8]) -> std::borrow::Cow<'_, str> = a2a_files::encoding::decode_lossy;

    let _: fn(&[u8]) -> &'static encoding_rs::Encoding = a2a_files::encoding::detect;

    {
        fn pin(a: &std::path::Path) -> impl Iterator<Item = std::fs::DirEntry> + use<> {
            a2a_files::entries(a)
        }
    }

    let _: fn(&std::ffi::OsStr) -> bool = a2a_files::is_draft;

    let _: fn(&std::path::Path) -> std::io::Result<std::fs::File> = a2a_files::open_for_append;

    let _: fn(&std::path::Path) -> std::io::Result<std::fs::File> = a2a_files::open_for_writing;

    let _: fn(&std::path::Path) -> std::io::Result<std::fs::File> = a2a_files::open_lock;

    let _: fn() -> std::fs::OpenOptions = a2a_files::private_file;

    let _: fn(&std::path::Path) -> std::io::Result<()> = a2a_files::remove;

    let _: fn(&std::path::Path) -> std::io::Result<()> = a2a_files::sync_folder;

    let _: fn(&std::path::Path, &[u8]) -> std::io::Result<()> = a2a_files::write_atomically;

    let _: fn(&std::path::Path, &[u8]) -> std::io::Result<()> = a2a_files::write_durably;

    let _: fn(&std::path::Path, &[u8]) -> std::io::Result<()> = a2a_files::write_new;
}
