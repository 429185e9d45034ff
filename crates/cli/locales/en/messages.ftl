label_error = Error: { $cause }
label_problem = Problem: { $cause }
label_note = Note: { $cause }
yes = yes
no = no
none = none
ago = { $time } ago

cannot_start = The program could not start: { $error }.
    .next = Close some other programs and try again.

ask_code = Paste the pairing code and press Enter:
ask_which_code = That text holds several codes. Type the number of the one to use:
ask_which_base = Which platform issued the code? Type its number:
paired = Paired with { $agent }. The token is { $store }.
paired_again = This replaces the agent's earlier runtime; its executor and history are kept.
next_choose_executor = Next, choose what runs the tasks, and go online:
    {"    "}a2a-runtime executor detect
    {"    "}a2a-runtime executor set claude_cli --cwd DIR
    {"    "}a2a-runtime start
next_start = To go online: a2a-runtime start
next_test = To try it: a2a-runtime executor test

starting = Running { $agent } ({ $profile }). Ctrl-C stops it.
stopping = Stopping. Running tasks have 10 s to finish; a second signal exits at once.
restart_waits = Waiting for task { $task }, which could not go on across a restart. “a2a-runtime cancel” ends it; Ctrl-C calls the restart off.
restarted = Restarted { $holder }.
stopping_profile_removed = Stopping, because the profile was removed.
holder = { $program }, process { $pid }
holder_unknown = another process
already_running = { $agent } is running already ({ $holder }).
    .next = Leave it running, or stop that process first.

row_agent = Agent
row_state = State
row_online = Online
row_platform = Platform
row_heartbeat = Heartbeat
row_pull = Pull
row_executor = Executor
row_task = Running
row_waiting = To deliver
row_undelivered = Not delivered
state_in = { $state } ({ $holder })
platform_says = { $api_base } (says “{ $word }”)
executor_ready = { $kind } { $location }, ready
executor_not_ready = { $kind } { $location }, not ready
task_waiting = { $task }, waiting to start
task_running = { $task }, for { $time } { $progress }
results_waiting = { $count ->
        [one] one task
       *[other] { $count } tasks
    }, safe in the journal
result_kept = { $task }, kept in { $path } — { $reason }

doctor_skipped = not checked
doctor_next_step = Next step:
doctor_all_well = All is well.

no_ledger = No local execution ledger found for this profile.
ledger_kept_since = The ledger goes back to { $day }. Earlier records were deleted to keep it within its bound.
platform_is_the_record = This is only a local log: the platform's task_runs are the record.

now_paused = { $agent } is paused: it stays online and takes no new tasks.
now_resumed = { $agent } takes tasks again.
now_trying_again = { $agent } tries again now, and takes tasks once this has passed: { $cause }
task_not_running = No task “{ $task }” is running.
    .next = It may have ended already. Look up the running ones.
task_ambiguous = Several agents run a task “{ $task }”.
    .next = Name one with --agent-id.

no_profiles = There are no profiles yet. To add one: a2a-runtime pair CODE
now_active = { $key } is now the active profile.
now_named = { $key } is now called “{ $name }”.
now_removed = Removed { $key }. Its history stays.
now_added = Added { $key }.
added_but_not_active = It is not the active profile: give commands --agent-id { $id } to act on it.
token_now = The token of { $agent } is now { $store }.

executor_saved = The tasks of { $agent } now run on { $kind }.
saved_but_not_ready = Warning: saved, but no task is taken until it is ready. { $cause }
env_not_a_pair = An --env value has no “=”.
    .next = Write it as NAME=VALUE.
test_failed = The test failed: { $reason }
test_file = File: { $path }
test_passed = The executor answered in { $seconds } s.

demo_prompt = Hello from the demo!
demo_paired = Paired with a stand-in for the platform on this computer ({ $api_base }). Your own profiles are not touched.
demo_sent = Sent it a task for the echo adapter: { $prompt }
demo_result = The platform received:
demo_artifact = Artifact { $id }: { $name }
demo_ledger = The ledger recorded:
demo_next = To connect your own agent: a2a-runtime pair CODE

ledger_without_records = { $path } holds no line that is a JSON object.

now_cancelled = Task { $task } has failed: { $reason }
cancel_too_late = Task { $task } had finished before it could be stopped, and has completed.
cancel_still_delivering = Task { $task } had finished before it could be stopped, and its answer is still being delivered. Cancel it again to give that up.
cancel_not_reported = Task { $task } has failed. The platform is told as soon as it can be; cancel it again to give that up.
cancel_unreported = Task { $task } has ended. The platform is told when A2A Runtime next starts.
cancel_kept = Its result is kept in { $path }.
cancel_ended = Task { $task } has ended.
row_admission = New tasks
admission_open = can start
row_unconfirmed = Unconfirmed
result_waiting = { $task } · { $cause }
