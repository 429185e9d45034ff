use crate::api::*;

fn pins() {
    const _: a2a_pinned_tools::Tool = a2a_pinned_tools::A2A_SDK;

    const _: &[a2a_pinned_tools::Tool] = &a2a_pinned_tools::ACP_AGENTS;

    const _: &[a2a_pinned_tools::Tool] = &a2a_pinned_tools::ALL;

    const _: a2a_pinned_tools::Tool = a2a_pinned_tools::CLAUDE;

    const _: a2a_pinned_tools::Tool = a2a_pinned_tools::CODEX;

    const _: a2a_pinned_tools::Tool = a2a_pinned_tools::HERMES;

    const _: a2a_pinned_tools::Tool = a2a_pinned_tools::NODE;

    const _: &[a2a_pinned_tools::Tool] = &a2a_pinned_tools::OLD_CLAUDES;

    const _: a2a_pinned_tools::Tool = a2a_pinned_tools::OLD_OPENCLAW;

    const _: a2a_pinned_tools::Tool = a2a_pinned_tools::OPENCLAW;

    const _: a2a_pinned_tools::Tool = a2a_pinned_tools::OPENCODE;

    const _: a2a_pinned_tools::Tool = a2a_pinned_tools::QWEN;

    variants!(a2a_pinned_tools::Source {
        Npm(&'static str),
        NpmOnPinnedNode(&'static str),
        Pip(&'static [&'static str]),
        Node,
    });
    implements!(a2a_pinned_tools::Source: Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug);

    fields!(a2a_pinned_tools::Tool {
        name: &'static str,
        version: &'static str,
        source: a2a_pinned_tools::Source,
    });
    updatable!(a2a_pinned_tools::Tool);
    let _: fn(&a2a_pinned_tools::Tool) -> std::path::PathBuf = a2a_pinned_tools::Tool::folder;
    let _: fn(&a2a_pinned_tools::Tool) -> std::path::PathBuf = a2a_pinned_tools::Tool::done_marker;
    let _: fn(&a2a_pinned_tools::Tool) -> std::path::PathBuf = a2a_pinned_tools::Tool::bin;
    let _: fn(&a2a_pinned_tools::Tool) -> std::path::PathBuf = a2a_pinned_tools::Tool::program;
    let _: fn(&a2a_pinned_tools::Tool) -> Option<a2a_pinned_tools::Tool> = a2a_pinned_tools::Tool::runtime;
    implements!(a2a_pinned_tools::Tool: Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug);

    let _: fn() -> std::path::PathBuf = a2a_pinned_tools::cache;
}
