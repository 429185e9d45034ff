ask_unsupported = { $kind } 无法在执行前征求同意，因此不能使用“ask”。
    .next = 请去掉“ask”，或改用 Claude Code、Codex 或 ACP Agent。
codex_cannot_ask_with_args = 要在执行前征求同意，Codex 须以服务方式运行，此时额外参数只能是 -c、--enable 和 --disable。
    .next = 请把其他参数改写为 -c KEY=VALUE，或去掉“ask”。
codex_rules_skip_asking = 你在 { $path } 中为 Codex 设置的规则放行了一些命令。任务会在 Codex 的沙箱中直接运行这些命令，不会询问你。
    .next = 不想让任务使用的规则，请删除。
codex_not_confined = Codex 没有采用给它的限制，因此任务没有开始。

step_asking = 已请所有者批准一个操作，正在等待答复
step_answered = 该操作已有结果

decided_once = 所有者决定，仅此一次
decided_for_task = 所有者决定，在本任务内有效
decided_by_owner = 所有者决定
decided_earlier = 依据所有者此前对本任务的答复
decided_by_time = 未在时限内得到答复
decided_withdrawn = Agent 已不再等待
decided_too_long = 内容过长，无法审阅
decided_by_nobody = 运行此任务的程序无法发起询问
answer_forged = 有一个答复并非来自所有者，已忽略。

answer_from_a_task = 这条命令是由任务启动的，而任务不能答复审批请求。
    .next = 请在应用中答复，或在你自己的终端中答复。
answer_too_late = 审批请求 { $id } 已结束：可能已被答复、已超时，或其任务已结束。
    .next = 你的答复未被采用。结果可在任务记录中查看。
answer_not_taken = 任务在 { $waited }内没有接收这个答复。
    .next = 请再答复一次。如果仍然失败，请取消该任务。
