admission_stopping = The runtime is stopping.
admission_proving = After a rest one task has been taken, and the next waits for how it ends.
admission_backlog = { $count } results wait to be delivered, and no task is taken until they are fewer.
admission_outside_hours = Outside working hours. Tasks are taken again at { $time }.
admission_just_woke = The computer has just woken. Tasks are taken once it has stayed awake for 30 s.
admission_connecting = Connecting to the platform.
admission_checking_executor = Checking the executor.
admission_holding = A task that could not start is being tried again, and no other is taken meanwhile.
admission_rate_limited = The platform has asked for a wait until { $time }.
admission_busy = Every slot is taken.

outlook_not_running = Nothing runs this agent.
outlook_waiting = Waiting for a task.
outlook_working = Working on { $count ->
        [one] 1 task
       *[other] { $count } tasks
    }, with room for more.
outlook_busy = Working on { $count ->
        [one] 1 task; the next is taken when it ends.
       *[other] { $count } tasks; the next is taken when one ends.
    }
outlook_halted = { $halt }{ $count ->
        [0] .
        [one] ; 1 task is still finishing.
       *[other] ; { $count } tasks are still finishing.
    }
outlook_paused_idle = Paused; no task is taken until you resume.
outlook_paused = Paused
outlook_stopping = Stopping
outlook_offline = Offline, and trying to connect again
outlook_blocked = Taking no tasks until the problem below has passed
outlook_pull_failing = Tasks cannot be fetched, and it keeps trying
outlook_resting = Resting until { $time }: { $cause }
outlook_midnight = midnight
outlook_tomorrow = { $time } tomorrow
outlook_daily_cap = today's cap is reached
outlook_weekly_limit = weekly limit
outlook_usage_limit = usage limit
outlook_results_refused = the platform refuses its results
outlook_tasks_failed = tasks have failed

peer_told_outside_hours = This agent is outside its working hours.
peer_told_when = { $told } Try again in { $wait }.

tasks_failing = Tasks have failed one after another, so no more are taken. The latest: { $reason }
    .next = Check the agent and its model, then resume to try at once.
results_refused = The platform has refused one result after another, so no more tasks are taken. The latest: { $reason }
    .next = Check the agent on the platform, then resume to try at once.
resting_until = { $next } Otherwise it rests until { $time }.
resting_for_trial = { $next } Tasks are taken again once a short trial of the agent has passed.
unproved_next = The rest is over. One task is taken now, and more only if it goes well.
trial_passed = The agent has passed its trial, and takes tasks again.
trial_failed = The agent has failed its trial: { $reason }
trial_too_slow = It gave no answer within { $limit }.
daily_token_cap = Today's cap of { $cap } tokens is reached.
    .next = Tasks are taken again after midnight, or as soon as you raise the cap.
delivery_backlog = { $count } results ({ $size } MiB) wait to be delivered, so no task is taken: { $cause }.
    .next = They are kept, and tried again by themselves. Cancel one that can never pass.
reply_kept = The reply is kept in { $path }.
unread_stops_pulling = { $next } It has happened twice, and each such reply may hold a task, so none is taken until you resume.
holder_frozen = The process that runs this agent ({ $pid }) has stopped responding, so the agent is offline.
    .next = If the process is suspended, let it go on. Otherwise end it, and start it again.

delivery_cancelled = The result could not be delivered, and the task was cancelled on the agent's computer. The result is kept there.
delivery_cancelled_in_doubt = The task was cancelled on the agent's computer while its result was being delivered. The result may have arrived, and is kept there.
failure_given_up = The report of this failure was given up, so the task may still be open on the platform. { $reason }
result_unconfirmed = The reply to this result was lost, and the platform then said that the task had ended ({ $cause }). The result may not have arrived.
log_result_unconfirmed = Task { $task } is unconfirmed. { $doubt } It is kept in { $path }.
