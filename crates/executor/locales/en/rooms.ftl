allowance_needs_sandbox = The executor's { $field } adds to a sandbox, and its tasks run in none.
    .next = Set isolation to sandbox, or leave { $field } out.
template_too_large = { $path } is too large to copy for each conversation: the limit is { $mib } MiB and { $files } files. Its largest parts are { $largest }.
    .next = Add what tasks do not need to the folder's .gitignore, or choose a smaller folder.
template_part = { $name } ({ $mib } MiB, { $files ->
        [one] 1 file
       *[other] { $files } files
    })
template_parts = { $all }, { $next }
template_not_copied = { $path } could not be copied for a conversation: { $error }.
    .next = Free some disk space, or make that file readable, or add it to the folder's .gitignore.
room_unknown = No conversation, task or key named “{ $room }” has a room.
    .next = Pick one from the list of rooms.
room_in_use = A task is at work in this conversation's room.
    .next = Wait for it to end, or cancel it.
note_room_swept = This conversation had been idle for so long that its files were no longer kept.
note_instructions_put_back = The agent's own instructions were changed during this task, and have been put back: { $names }.

mcp_unknown = { $agent } has no MCP server named “{ $name }”.
    .next = Choose among: { $known }.
mcp_none = No MCP server was found in { $agent }'s settings, so “{ $name }” cannot be given to tasks.
    .next = Add the server to { $agent } first, or leave it out.
agent_settings_broken = { $path } cannot be read as settings of { $agent }, so none of its deny rules or MCP servers apply.
    .next = Mend the file's syntax.
codex_project_untrusted = Codex does not trust { $path }, so it reads none of the deny rules and subagents in its .codex folder.
    .next = Run codex there once, and trust the folder.
codex_env_overruled = Codex replaces the executor's { $names } with what { $path } says.
    .next = Remove that from the file, or choose sandbox isolation.
openclaw_config_outdated = OpenClaw's config lists its agents in the old form, so one cannot be given a room while the Gateway is off.
    .next = Let OpenClaw update its config, or start its Gateway.

isolation_shared = All tasks work in your folder itself, so one requester can read and change what another has left there.
isolation_folder = Each conversation works in its own copy of your folder, kept from the others as far as the agent itself sees to it.
isolation_sandbox = Each conversation works in its own copy of your folder, in a sandbox that hides the rest of this computer.
