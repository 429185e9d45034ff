ask_unsupported = { $kind } cannot ask before a step, so “ask” cannot be used with it.
    .next = Leave “ask” out, or choose Claude Code, Codex or an ACP agent.
codex_cannot_ask_with_args = To ask before a step, Codex runs as a server, which takes no extra arguments but -c, --enable and --disable.
    .next = Give the others as -c KEY=VALUE, or leave “ask” out.
codex_rules_skip_asking = Your own rules for Codex, in { $path }, allow some commands. A task runs those without asking you, inside Codex's sandbox.
    .next = Remove the rules that you do not want to give to tasks.
codex_not_confined = Codex did not take the limits that it was given, so the task was not begun.

step_asking = Waiting for the owner, who has been asked to approve a step
step_answered = The step has been decided

decided_once = by the owner, this once
decided_for_task = by the owner, for the rest of the task
decided_by_owner = by the owner
decided_earlier = by the owner's earlier answer for this task
decided_by_time = no answer came in time
decided_withdrawn = the agent stopped waiting
decided_too_long = too long to be reviewed
decided_by_nobody = the program that runs this task has no way to ask
answer_forged = An answer that did not come from the owner was ignored.

answer_from_a_task = This command was started by a task, and a task cannot answer a question.
    .next = Answer in the app, or in a terminal of your own.
answer_too_late = Question { $id } is no longer open: it has been answered, its time has run out, or its task has ended.
    .next = Your answer was not used. The task's transcript shows what was decided.
answer_not_taken = The task did not take the answer within { $waited }.
    .next = Answer again. If that fails too, cancel the task.
