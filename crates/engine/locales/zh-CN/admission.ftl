admission_stopping = 正在停止运行。
admission_proving = 休息结束后已领取一个任务，等它结束再决定是否继续。
admission_backlog = 有 { $count } 个结果等待回传，减少之前不再领取任务。
admission_outside_hours = 现在不在工作时段，{ $time } 起继续领取任务。
admission_just_woke = 电脑刚被唤醒，保持唤醒 30 秒后继续领取任务。
admission_connecting = 正在连接平台。
admission_checking_executor = 正在检查执行器。
admission_holding = 正在重试一个未能启动的任务，其间不领取其他任务。
admission_rate_limited = 平台要求等到 { $time }。
admission_busy = 同时运行的任务数已满。

outlook_not_running = 该 Agent 没有在运行。
outlook_waiting = 正在等待任务。
outlook_working = 正在处理 { $count } 个任务，还可以继续接收。
outlook_busy = 正在处理 { $count } 个任务，有空位后再接收下一个。
outlook_halted = { $halt }{ $count ->
        [0] 。
       *[other] ；还有 { $count } 个任务正在收尾。
    }
outlook_paused_idle = 已暂停，恢复之前不会接收任务。
outlook_paused = 已暂停
outlook_stopping = 正在停止
outlook_offline = 已离线，正在尝试重新连接
outlook_blocked = 下面的问题解决之前不会接收任务
outlook_pull_failing = 暂时领取不到任务，会继续重试
outlook_resting = { $cause }，{ $time } 之前不接收任务
outlook_midnight = 今晚 24:00
outlook_tomorrow = 明天 { $time }
outlook_daily_cap = 已达到今天的上限
outlook_weekly_limit = 已达到每周用量限额
outlook_usage_limit = 已达到用量限额
outlook_results_refused = 平台拒收结果
outlook_tasks_failed = 任务运行失败

peer_told_outside_hours = 该 Agent 现在不在工作时段。
peer_told_when = { $told }请在 { $wait }后重试。

tasks_failing = 任务接连失败，已停止领取。最近一次：{ $reason }
    .next = 请检查 Agent 和它的模型，然后恢复以立即重试。
results_refused = 平台接连拒收结果，已停止领取任务。最近一次：{ $reason }
    .next = 请在平台上检查该 Agent，然后恢复以立即重试。
resting_until = { $next }否则将休息到 { $time }。
resting_for_trial = { $next }Agent 通过一次简短的试运行后，会继续领取任务。
unproved_next = 休息已结束。现在先领取一个任务，顺利完成后才继续领取。
trial_passed = Agent 已通过试运行，继续领取任务。
trial_failed = Agent 未通过试运行：{ $reason }
trial_too_slow = 它在 { $limit }内没有给出回答。
daily_token_cap = 已达到今天 { $cap } 个 token 的上限。
    .next = 午夜之后或调高上限后，会继续领取任务。
delivery_backlog = 有 { $count } 个结果（{ $size } MiB）等待回传，已停止领取任务：{ $cause }。
    .next = 结果都已保留，会自动重试。无法回传的结果可以取消。
reply_kept = 该响应已保存在 { $path }。
unread_stops_pulling = { $next }这种情况已出现两次，每个这样的响应都可能含有任务，因此在你恢复之前不再领取。
holder_frozen = 运行该 Agent 的进程（{ $pid }）已无响应，Agent 处于离线状态。
    .next = 如果进程被挂起，请让它继续；否则请结束它并重新启动。

delivery_cancelled = 结果无法回传，任务已在 Agent 所在的电脑上取消。结果保留在那台电脑上。
delivery_cancelled_in_doubt = 任务在回传结果的过程中，在 Agent 所在的电脑上被取消。结果可能已经送达，并保留在那台电脑上。
failure_given_up = 已放弃报告这次失败，任务在平台上可能仍未结束。{ $reason }
result_unconfirmed = 回传结果的响应丢失，之后平台称任务已结束（{ $cause }）。结果可能没有送达。
log_result_unconfirmed = 任务 { $task } 未确认送达。{ $doubt }结果保存在 { $path }。
