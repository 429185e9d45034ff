//! How the process gives memory back.

/// Has large blocks go back to the system when they are freed. Left to itself, glibc keeps blocks of up to 32 MiB once
/// it has seen one, for each thread, so a few large files would stay in memory for good. Call it first in `main`.
pub fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "glibc offers no other way once the process has started")]
    // SAFETY: `mallopt` takes two integers, and no other thread runs yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 * 1024);
    }
}

/// Gives back what many small blocks took, such as a long transcript's. glibc would keep it for the thread that read them.
pub fn return_freed_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "glibc offers no other way")]
    // SAFETY: `malloc_trim` takes an integer, and locks what it changes.
    unsafe {
        libc::malloc_trim(0);
    }
}
