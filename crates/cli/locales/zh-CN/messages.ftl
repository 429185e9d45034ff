label_error = 错误：{ $cause }
label_problem = 问题：{ $cause }
label_note = 提示：{ $cause }
yes = 是
no = 否
none = 无
ago = { $time }前

cannot_start = 程序无法启动：{ $error }。
    .next = 请关闭一些其他程序后重试。

ask_code = 请粘贴配对码，然后按回车：
ask_which_code = 这段文字中有多个配对码，请输入要使用的序号：
ask_which_base = 配对码是哪个平台签发的？请输入序号：
paired = 已与 { $agent } 配对，令牌{ $store }。
paired_again = 已替换这个 Agent 原有的 Runtime，执行器设置和历史记录均已保留。
next_choose_executor = 接下来请选择执行器，然后上线：
    {"    "}a2a-runtime executor detect
    {"    "}a2a-runtime executor set claude_cli --cwd 工作目录
    {"    "}a2a-runtime start
next_start = 上线请运行：a2a-runtime start
next_test = 试运行：a2a-runtime executor test

starting = 正在运行 { $agent }（{ $profile }），按 Ctrl-C 停止。
stopping = 正在停止。进行中的任务还有 10 秒可以收尾；再按一次 Ctrl-C 将立即退出。
restart_waits = 正在等待任务 { $task }：它无法跨重启继续。“a2a-runtime cancel”可结束它；按 Ctrl-C 可取消重启。
restarted = 已重启 { $holder }。
stopping_profile_removed = 连接档案已被移除，正在停止。
holder = { $program }，进程 { $pid }
holder_unknown = 另一个进程
already_running = { $agent } 已在运行（{ $holder }）。
    .next = 可以让它继续运行，或先停止该进程。

row_agent = Agent
row_state = 状态
row_online = 在线
row_platform = 平台
row_heartbeat = 心跳
row_pull = 领取任务
row_executor = 执行器
row_task = 当前任务
row_waiting = 待回传
row_undelivered = 未送达
state_in = { $state }（{ $holder }）
platform_says = { $api_base }（平台显示“{ $word }”）
executor_ready = { $kind } { $location }，已就绪
executor_not_ready = { $kind } { $location }，未就绪
task_waiting = { $task }，等待开始
task_running = { $task }，已运行 { $time } { $progress }
results_waiting = { $count } 个任务，已安全保存在本机
result_kept = { $task }，保留在 { $path } —— { $reason }

doctor_skipped = 未检查
doctor_next_step = 下一步：
doctor_all_well = 一切正常。

no_ledger = No local execution ledger found for this profile.
    这个连接档案还没有本地执行记录。
ledger_kept_since = 执行记录最早到 { $day }。更早的记录因超出容量上限已删除。
platform_is_the_record = 本地记录仅供参考，执行结果以平台的 task_runs 为准。

now_paused = { $agent } 已暂停：保持在线，但不再领取新任务。
now_resumed = { $agent } 已恢复领取任务。
now_trying_again = { $agent } 正在重试，以下问题解决后会继续领取任务：{ $cause }
task_not_running = 没有正在运行的任务“{ $task }”。
    .next = 它可能已经结束。请先查看当前任务。
task_ambiguous = 有多个 Agent 正在运行名为“{ $task }”的任务。
    .next = 请用 --agent-id 指定一个。

no_profiles = 还没有连接档案。添加请运行：a2a-runtime pair 配对码
now_active = 已将 { $key } 设为默认档案。
now_named = { $key } 现在名为“{ $name }”。
now_removed = 已移除 { $key }，历史记录仍然保留。
now_added = 已添加 { $key }。
added_but_not_active = 它不是默认档案，操作它时请在命令后加上 --agent-id { $id }。
token_now = { $agent } 的令牌现已{ $store }。

executor_saved = { $agent } 的任务今后由 { $kind } 执行。
saved_but_not_ready = 警告：已保存，但执行器就绪之前不会领取任务。{ $cause }
env_not_a_pair = --env 的值缺少“=”。
    .next = 请写成“名称=值”的形式。
test_failed = 测试失败：{ $reason }
test_file = 文件：{ $path }
test_passed = 执行器工作正常，用时 { $seconds } 秒。

demo_prompt = 你好，这是一条演示任务！
demo_paired = 已与本机的模拟平台（{ $api_base }）配对，不会改动你自己的连接档案。
demo_sent = 已发送任务，交给回声适配器执行：{ $prompt }
demo_result = 平台收到的结果：
demo_artifact = 交付物 { $id }：{ $name }
demo_ledger = 本地执行记录：
demo_next = 接入你自己的 Agent：a2a-runtime pair 配对码

ledger_without_records = { $path } 中没有任何一行是 JSON 对象。

now_cancelled = 任务 { $task } 已失败：{ $reason }
cancel_too_late = 任务 { $task } 在中止之前已经做完，现已完成。
cancel_still_delivering = 任务 { $task } 在中止之前已经做完，回答仍在回传。再次取消即可放弃回传。
cancel_not_reported = 任务 { $task } 已失败，一有机会就会告知平台；再次取消即可放弃告知。
cancel_unreported = 任务 { $task } 已结束。A2A Runtime 下次启动时会告知平台。
cancel_kept = 它的结果保存在 { $path }。
cancel_ended = 任务 { $task } 已结束。
row_admission = 新任务
admission_open = 可以开始
row_unconfirmed = 未确认送达
result_waiting = { $task } · { $cause }
