program_not_chosen = The executor's program must say which agent to start.
    .next = Give its path, and the arguments that make it speak the Agent Client Protocol.
acp_not_spoken = { $program } did not answer in the Agent Client Protocol: { $words }
    .next = Check that it starts in a terminal, and give it the argument that turns the protocol on, often acp or --acp.
acp_other_version = { $program } speaks version { $version } of the Agent Client Protocol, and A2A Runtime speaks version 1.
    .next = Update whichever of the two is older.
acp_no_session = { $program } would not open a session: { $words }
    .next = Start it in a terminal and mend what it reports.
acp_cannot_ask = { $agent } cannot be made to ask before it acts, so only a sandbox can hold it to this level of access.
    .next = Set isolation to sandbox (--isolation sandbox), or accept that a task can do all that you can (--access full).
acp_logged_out_inside = { $agent } has no login in the sandbox, which does not see yours.
    .next = Give it an API key in the executor's environment (--env NAME=KEY), or choose folder isolation.
acp_cap_told_late = { $agent } reports its cost only when a task is over, and not all of its tokens, so { $cap } cannot be enforced.
    .next = Cap the cost or the number of tasks a day instead.
acp_cap_not_told = { $agent } reports neither tokens nor cost, so { $cap } cannot be enforced.
    .next = Cap the number of tasks a day instead, or set a limit in the agent itself.
acp_cap_maybe_told = { $cap } cannot be enforced unless this agent reports what it uses, which the protocol leaves open.
    .next = Run a test and look for its usage, or cap the number of tasks a day instead.

acp_token_limit = { $agent } reached its model's limit of tokens before it finished. Split the task, or ask for a shorter answer.
acp_step_limit = { $agent } reached its limit of steps before it finished. Split the task, or have its owner raise the limit.
acp_refusal = { $agent } or its model refused this request. Word the task differently.
acp_stopped = { $agent } stopped before it finished (“{ $reason }”). Send the task again.
acp_too_long = { $agent } sent a message of more than 64 MiB, which cannot be read. Ask for a smaller result, or for it as a file.
acp_trespass = { $agent } used “{ $tool }” beyond this task's access without asking, so the task was stopped and its answer withheld. Its owner should set isolation to sandbox.
note_session_closed = The agent could not continue this conversation's session, so it went on in a new one with a short recap.

acp_enforces_workspace = Reads and writes files in the workspace only, and uses the web. No commands. The agent is made to ask before each step, and A2A Runtime answers by where the step's paths really lead. It cannot read A2A Runtime's folder or other sessions.
acp_enforces_shell = Also runs commands. Unless isolation is sandbox, they can do all that you can, including reading A2A Runtime's folder.
acp_enforces_full = No limits: any command, file and MCP server that the agent's own settings allow.
acp_unasking_enforces_workspace = Only with isolation set to sandbox, since this agent cannot be made to ask before every step. A command is refused there if the agent asks, and is held by the sandbox if it does not.
acp_unasking_enforces_shell = Only with isolation set to sandbox, since this agent cannot be made to ask before every step. It runs commands and uses files there, and the sandbox holds them.
acp_sandbox_tools_workspace = Files and the web. A command is refused if the agent asks first, and otherwise runs inside the sandbox.
