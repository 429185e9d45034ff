program_not_chosen = 执行器的 program 必须指明要启动哪个 Agent。
    .next = 请填写程序路径，以及启用 Agent Client Protocol（ACP）所需的参数。
acp_not_spoken = { $program } 没有按 Agent Client Protocol（ACP）应答：{ $words }
    .next = 请确认它能在终端中启动，并加上启用该协议的参数，通常是 acp 或 --acp。
acp_other_version = { $program } 使用 Agent Client Protocol 的第 { $version } 版，而 A2A Runtime 使用第 1 版。
    .next = 请更新两者中较旧的一个。
acp_no_session = { $program } 无法建立会话：{ $words }
    .next = 请在终端中启动它，并按提示修复。
acp_cannot_ask = 无法让 { $agent } 在每次操作前先征求许可，因此只有沙箱才能把它限制在这一权限级别。
    .next = 请把 isolation 设为 sandbox（--isolation sandbox），或接受任务拥有与你相同的全部权限（--access full）。
acp_logged_out_inside = { $agent } 在沙箱中尚未登录，沙箱看不到你自己的登录信息。
    .next = 请在执行器的环境变量中提供 API Key（--env NAME=KEY），或改用 folder 隔离。
acp_cap_told_late = { $agent } 只在任务结束后报告费用，token 用量也不完整，因此 { $cap } 无法生效。
    .next = 请改为限制每天的费用或任务数。
acp_cap_not_told = { $agent } 不报告 token 用量和费用，因此 { $cap } 无法生效。
    .next = 请改为限制每天的任务数，或在 Agent 自身设置限额。
acp_cap_maybe_told = 协议不要求 Agent 报告用量；若此 Agent 不报告，{ $cap } 将无法生效。
    .next = 请运行一次测试并查看是否有用量，或改为限制每天的任务数。

acp_token_limit = { $agent } 尚未完成就达到了模型的 token 上限。请拆分任务，或要求更简短的回答。
acp_step_limit = { $agent } 尚未完成就达到了步数上限。请拆分任务，或请其所有者提高上限。
acp_refusal = { $agent } 或其模型拒绝了这个请求。请换一种说法。
acp_stopped = { $agent } 尚未完成就停止了（“{ $reason }”）。请重新发送任务。
acp_too_long = { $agent } 发出了一条超过 64 MiB 的消息，无法读取。请要求更小的结果，或要求以文件形式交付。
acp_trespass = { $agent } 未经询问就使用“{ $tool }”进行了超出本任务权限的操作，因此任务已停止，回答不予发送。其所有者应把 isolation 设为 sandbox。
note_session_closed = Agent 无法延续此对话的会话，因此凭简短的回顾在新会话中继续。

acp_enforces_workspace = 只能读写工作区内的文件，可以访问网页，不能运行命令。Agent 每一步都须先询问，A2A Runtime 按路径实际指向的位置作答。它无法读取 A2A Runtime 的文件夹或其他会话。
acp_enforces_shell = 还可以运行命令。除非 isolation 设为 sandbox，命令拥有与你相同的全部权限，包括读取 A2A Runtime 的文件夹。
acp_enforces_full = 不加限制：凡 Agent 自身设置允许的命令、文件和 MCP 服务器均可使用。
acp_unasking_enforces_workspace = 仅在 isolation 设为 sandbox 时可用，因为无法让此 Agent 每一步都先询问。在沙箱中，它询问的命令会被拒绝，未询问的命令由沙箱限制。
acp_unasking_enforces_shell = 仅在 isolation 设为 sandbox 时可用，因为无法让此 Agent 每一步都先询问。它可以在沙箱中运行命令、使用文件，并受沙箱限制。
acp_sandbox_tools_workspace = 可以使用文件和网页。Agent 先询问的命令会被拒绝，未询问的命令在沙箱内运行。
