state_stopped = 未运行
state_connecting = 正在连接
state_online = 在线
state_working = 工作中
state_paused = 已暂停
state_offline = 离线
state_needs_attention = 需要处理

pulling_inactive = 未开始
pulling_ok = 正常
pulling_busy = 等待空闲名额
pulling_paused = 已暂停
pulling_blocked = 因故障暂停
pulling_failing = 失败

store_keychain = 保存在系统钥匙串中
store_file = 保存在私有文件中
store_inline = 以明文保存在 runtime.json 中

step_profile = 连接档案
step_token = 令牌
step_network = 网络
step_credential = 凭据
step_executor = 执行器
step_runtime = 运行状态
finding_through_proxy = { $api_base }，经由{ $proxy }
finding_credential = 平台验证通过
finding_executor = { $kind } 已就绪
finding_executor_and_sandbox = { $kind } 已就绪，沙箱自检通过
finding_executor_no_sandbox = { $kind } 已就绪，但无法改用沙箱。{ $cause }
finding_running = 正由 { $program } 运行（进程 { $pid }）

platform_unreachable = 无法连接 { $api_base }：{ $cause }。
    .next = 请检查网络和代理设置。配对仍然有效，运行中的 Agent 会自动重连。
token_invalid = 平台已不再接受 { $agent } 的令牌。
    .next = 请在平台上为同一个 Agent 生成新的配对码并重新配对，不要新建 Agent。执行器设置、历史记录和待回传的结果都会保留。
runtime_inactive = { $agent } 已在另一台设备上配对，本机不再接收任务。
    .next = 如果想换回这台电脑，请为同一个 Agent 生成新的配对码并重新配对。
pull_failing = 无法从平台领取任务：{ $cause }。
    .next = 程序会自动重试。如果一直如此，请到平台上检查这个 Agent。
default_adapter = 尚未选择执行器，任务将发往默认适配器 { $url }。
    .next = 如果你没有在该地址运行适配器，请选择一个执行器。
executor_stalled = 有任务因无法启动而失败，现已停止领取新任务。{ $cause }
    .next = { $advice }处理后请恢复接收任务。
daily_task_cap = 今天的任务数已达到上限（{ $cap } 个）。
    .next = 零点后会自动恢复；调高上限可立即恢复。
daily_cost_cap = 今天的费用已达到上限（{ $cap } 美元）。
    .next = 零点后会自动恢复；调高上限可立即恢复。
disk_full = { $path } 所在磁盘的剩余空间不足 { $least } MiB，暂不领取任务。
    .next = 请清理磁盘空间。已完成的结果仍会照常回传。
journal_later_format = 更新版本的 A2A Runtime 在 { $path } { $others ->
        [0] {""}
       *[other] 及另外 { $others } 个文件
    }中留下了未完成的任务。当前版本无法读取，已原样保留。
    .next = 请重新运行更新的版本来完成这些任务。其他任务不受影响。
journal_unwritable = 无法在 { $path } 中记录任务，暂不领取任务：{ $error }。
    .next = 请清理磁盘空间，或检查该目录的权限。已完成的结果仍会照常回传。
ledger_trimmed = 执行记录已达容量上限，{ $until } 及之前的记录已删除：{ $path }。
ledger_unwritable = 无法写入执行记录 { $path }：{ $error }。
    .next = 任务不受影响，但在修复之前不会留下历史记录。
not_running = 没有进程在运行这个 Agent，因此它处于离线状态。
    .next = 请打开桌面应用，或启动 Runtime。
paused = Agent 已暂停，不会领取新任务。
    .next = 需要时请恢复接收任务。
demo_failed = 无法启动演示：{ $error }。
    .next = 请确认临时目录可写，且防火墙允许访问 127.0.0.1。

demo_agent_name = 演示 Agent
trial_prompt = 这是一次连通性测试。请用一句话介绍你自己。

progress_working = 正在处理
progress_message = { $step }（已用时 { $elapsed }）

log_task_taken_up = 任务 { $task } 此前已开始，现已接管。
runs_unattended = A2A Runtime 未在运行，但仍有 { $count } 个任务在执行。
    .next = 启动它即可回传结果。若 { $limit }内仍未启动，任务将被停止。
task_cancelled = 任务已在 Agent 所在的电脑上被取消。
task_closed_by_platform = 平台已关闭该任务，因此停止执行。
task_never_started = 任务在 { $waited }内始终无法启动，未执行任何操作。{ $cause }
told_never_started = Agent 未能启动这个任务，没有执行任何操作。请稍后重试。
journal_entry_damaged = Runtime 无法读取此任务的本地记录，因此没有重新运行。该记录保留在 { $path }。
refused_without_reason = Agent 拒绝了任务，但没有说明原因。
empty_answer = 执行器已结束，但没有可交付的内容。{ $notes }
too_many_files = 任务生成的文件超过了 { $limit } 个的上限。请减少文件数量，或要求打包。
file_too_large = 文件 { $name } 超过了 { $limit } MiB 的上限。请要求生成更小的文件。
file_not_read = 无法读取文件 { $name }：{ $error }。
files_left_in_workspace = { $reason }文件仍保留在 { $folder }。
artifact_refused = 平台拒收文件 { $name }（{ $cause }）。结果已保留在 Agent 所在的电脑上。
artifact_without_id = 平台没有为文件 { $name } 返回交付物 ID。结果已保留在 Agent 所在的电脑上。
result_refused = 平台拒收任务结果（{ $cause }）。结果已保留在 Agent 所在的电脑上。
result_too_late = 结果送达之前，平台已关闭该任务（{ $cause }）。结果已保留在本机。

summary_without_text = { $files ->
        [0] 已完成。
       *[other] 已完成，共交付 { $files } 个文件。
    }
full_answer_title = 完整回答
note_answer_in_file = 完整回答见 { $name }。
note_context_cut = 会话上下文已被截断或降级，此回答可能不完整。
note_files_withheld = 以下文件含有凭据，未上传：{ $names }。
note_files_altered = 以下文件已去除密钥：{ $names }。
note_folders_left_out = 以下是版本历史或依赖目录，未上传：{ $names }。
note_answer_lost_secrets = 此回答中的密钥已去除，如有本机路径也已缩短。
note_answer_tidied = 此回答中的本机路径已缩短，或控制字符已去除。
note_files_skipped = 以下是指向输出目录之外的链接或特殊文件，已跳过：{ $names }。

log_online = 已上线：{ $api_base }。
log_task_started = 任务 { $task } 开始执行。
log_task_completed = 任务 { $task } 已完成{ $files ->
        [0] {""}
       *[other] ，交付 { $files } 个文件
    }。
log_task_failed = 任务 { $task } 失败：{ $reason }
log_duplicate = 任务 { $task } 被重复下发，不会再次执行。
log_delivery_waits = 任务 { $task } 的结果暂时无法回传，稍后重试：{ $cause }。
log_result_kept = 任务 { $task } 的结果已保留在 { $path }。

holder_silent = 运行这个 Agent 的进程在 { $waited }内没有响应。
    .next = 请求仍然有效。请确认该进程没有被挂起。

runtime_rejected = { $api_base } 拒绝了这个 Runtime：{ $cause }。
    .next = 请到平台上查看这个 Agent。如果它的 Runtime 已被删除，请为同一个 Agent 重新配对。
pull_unreadable = 领取任务时，{ $cause }。如果其中含有任务，该任务没有执行。
    .next = 请到平台上查看是否有一直处于运行中的任务，并重新发送。
delivery_delayed = 任务 { $task } 的结果还没有回传成功：{ $cause }。
    .next = 结果已保存，程序会一直重试，直到平台接收。
task_too_deep = 任务的 JSON 嵌套超过 128 层，因此没有执行。请改用更扁平的结构。
failure_refused = 平台拒收了这次失败的报告（{ $cause }），任务在平台上可能仍未结束。{ $reason }
