state_stopped = Not running
state_connecting = Connecting
state_online = Online
state_working = Working
state_paused = Paused
state_offline = Offline
state_needs_attention = Needs attention

pulling_inactive = not started
pulling_ok = working
pulling_busy = waiting for a free slot
pulling_paused = paused
pulling_blocked = stopped by a problem
pulling_failing = failing

store_keychain = in the system keychain
store_file = in a private file
store_inline = in runtime.json, as plain text

step_profile = Profile
step_token = Token
step_network = Network
step_credential = Credential
step_executor = Executor
step_runtime = Runtime
finding_through_proxy = { $api_base }, through { $proxy }
finding_credential = accepted by the platform
finding_executor = { $kind } is ready
finding_executor_and_sandbox = { $kind } is ready, and the sandbox passes its self-test
finding_executor_no_sandbox = { $kind } is ready, but could not be put in a sandbox. { $cause }
finding_running = running in { $program }, process { $pid }

platform_unreachable = Cannot reach { $api_base }: { $cause }.
    .next = Check the network and any proxy. The pairing is intact, and a running agent reconnects by itself.
token_invalid = The platform no longer accepts the token of { $agent }.
    .next = Make a new pairing code for this same agent on the platform, and pair again; do not create a new agent. The executor, history and waiting results are kept.
runtime_inactive = { $agent } has been paired on another device, so this one takes no tasks.
    .next = To use this computer again, make a new pairing code for this same agent, and pair again.
pull_failing = The platform does not hand out tasks: { $cause }.
    .next = It is tried again by itself. If it lasts, check the agent on the platform.
default_adapter = No executor is chosen, so tasks go to the default adapter at { $url }.
    .next = Choose an executor, unless you run an adapter there.
executor_stalled = A task failed because it could not be started, and no more are taken. { $cause }
    .next = { $advice } Then resume.
daily_task_cap = Today's cap of { $cap } { $cap ->
        [one] task
       *[other] tasks
    } is reached.
    .next = Tasks are taken again after midnight, or as soon as you raise the cap.
daily_cost_cap = Today's cost cap of ${ $cap } is reached.
    .next = Tasks are taken again after midnight, or as soon as you raise the cap.
disk_full = The disk that holds { $path } has less than { $least } MiB free, so no task is taken.
    .next = Free some space. Finished results are still delivered.
journal_later_format = A later version of A2A Runtime has left unfinished work in { $path }{ $others ->
        [0] {""}
        [one] {" "}and one more file
       *[other] {" "}and { $others } more files
    }. This version cannot read it, and leaves it as it is.
    .next = Run the later version again to finish that work. Other tasks go on as usual.
journal_unwritable = Tasks cannot be recorded in { $path }, so none is taken: { $error }.
    .next = Free some disk space, or check the folder's permissions. Finished results are still delivered.
ledger_trimmed = The ledger has reached its bound, so its records up to { $until } are deleted: { $path }.
ledger_unwritable = The ledger { $path } cannot be written: { $error }.
    .next = Tasks go on, but are missing from the history until that is mended.
not_running = No process is running this agent, so it is offline.
    .next = Open the desktop app, or start the runtime.
paused = The agent is paused, and takes no new tasks.
    .next = Resume it when you are ready.
demo_failed = The demo could not start: { $error }.
    .next = Check that the temporary folder is writable and that a firewall allows 127.0.0.1.

demo_agent_name = Demo agent
trial_prompt = This is a connection test. Answer with one short sentence that says who you are.

progress_working = Working
progress_message = { $step } ({ $elapsed })

log_task_taken_up = Task { $task } was under way, and is taken up.
runs_unattended = { $count ->
        [one] A task is
       *[other] { $count } tasks are
    } still being worked on, though A2A Runtime is not running.
    .next = Start it to have the results delivered. After { $limit } without it, the work is stopped.
task_cancelled = The task was cancelled on the agent's computer.
task_closed_by_platform = The platform closed the task, so it was stopped.
task_never_started = The task could not be started within { $waited }, and nothing ran. { $cause }
told_never_started = The agent could not start the task, and nothing ran. Try again later.
journal_entry_damaged = The runtime's record of this task could not be read, so the task was not run again. The record is kept at { $path }.
refused_without_reason = The agent refused the task without giving a reason.
empty_answer = The executor finished with nothing to deliver. { $notes }
too_many_files = The task produced more than { $limit } files, which is the limit. Ask for fewer, or for an archive.
file_too_large = The file { $name } is over the limit of { $limit } MiB. Ask for smaller files.
file_not_read = The file { $name } could not be read: { $error }.
files_left_in_workspace = { $reason } The files remain in { $folder }.
artifact_refused = The platform refused the file { $name } ({ $cause }). The result is kept on the agent's computer.
artifact_without_id = The platform gave no artifact id for the file { $name }. The result is kept on the agent's computer.
result_refused = The platform refused the result ({ $cause }). It is kept on the agent's computer.
result_too_late = The platform had closed the task before the result arrived ({ $cause }). It is kept on this computer.

summary_without_text = { $files ->
        [0] Done.
        [one] Done, with one file.
       *[other] Done, with { $files } files.
    }
full_answer_title = Full answer
note_answer_in_file = The full answer is in { $name }.
note_context_cut = The conversation's context was truncated or degraded, so this answer may lack something.
note_files_withheld = Withheld because they hold credentials: { $names }.
note_files_altered = Altered to remove secrets: { $names }.
note_folders_left_out = Left out, as version history or dependencies: { $names }.
note_answer_lost_secrets = Secrets were removed from this answer, and any local paths shortened.
note_answer_tidied = Local paths were shortened in this answer, or control codes removed.
note_files_skipped = Skipped, as links out of the output folder or special files: { $names }.

log_online = Online at { $api_base }.
log_task_started = Task { $task } started.
log_task_completed = Task { $task } completed{ $files ->
        [0] {""}
        [one] , with one file
       *[other] , with { $files } files
    }.
log_task_failed = Task { $task } failed: { $reason }
log_duplicate = Task { $task } was handed out again, and is not run again.
log_delivery_waits = The result of task { $task } waits to be delivered: { $cause }.
log_result_kept = The result of task { $task } is kept in { $path }.

holder_silent = The process that runs this agent has not reacted in { $waited }.
    .next = The request stays in place. Check that the process is not suspended.

runtime_rejected = { $api_base } rejects this runtime: { $cause }.
    .next = Look at the agent on the platform. If its runtime was deleted there, pair this same agent again.
pull_unreadable = A pull was answered with { $cause }. If it held a task, that task has not run.
    .next = Look on the platform for a task that is stuck as running, and send it again.
delivery_delayed = The result of task { $task } has not been delivered yet: { $cause }.
    .next = It is kept, and tried again until the platform takes it.
task_too_deep = The task's JSON is nested more than 128 levels deep, so it was not run. Send it in a flatter form.
failure_refused = The platform refused the report of this failure ({ $cause }), so the task may still be open there. { $reason }
