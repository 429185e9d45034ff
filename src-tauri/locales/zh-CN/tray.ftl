tooltip = A2A Runtime：{ $state }
not_paired = 尚未配对
quitting = 正在退出…

menu_agent = { $name } · { $state }
menu_task_running = 任务 { $task }，{ $time } 开始
menu_task_waiting = 任务 { $task }，等待中
menu_more = 还有 { $count } 个…
menu_pair = 配对这台电脑…
menu_pair_again = 重新配对…
menu_choose_executor = 选择执行器…
menu_retry = 立即重试
menu_see_problem = 查看问题…
menu_file_problem = 配置文件有误，点击查看…
menu_open = 打开 A2A Runtime
menu_pause = 暂停接收任务
menu_resume = 恢复接收任务
menu_autostart = 开机时自动启动
menu_quit = 退出

quit_question = 还有 { $count } 个任务正在运行。现在退出的话，10 秒内未完成的任务会被中止，并向平台报告失败。
quit_yes = 仍然退出
quit_no = 继续运行

notice_open = 查看
notice_failed = { $agent }：任务失败
notice_finished = { $agent }：任务已完成
notice_finished_body = 用时 { $duration }。
notice_silent = { $agent }：任务已有一小时没有动静
notice_silent_body = 任务仍在运行。如果它卡住了，可以在窗口中取消。
notice_dead_token = { $agent } 需要重新配对
notice_outage = { $agent } 已离线 { $duration }
notice_many_failed = { $count } 个任务失败
notice_many_finished = { $count } 个任务已完成
notice_many_offline = { $count } 个 Agent 已离线
notice_and_more = { $title }（另有 { $count } 条）

no_display = 没有图形界面，无法运行托盘应用。
    .next = 在没有桌面的机器上，请使用“a2a-runtime start --all”。
autostart_failed = 无法更改开机自启动：{ $error }。
    .next = 请到系统设置中更改。
folder_not_shown = 无法打开文件夹：{ $error }。
    .next = 请手动打开：{ $path }
files_gone = 这个任务的文件已不在本机。
    .next = 已回传的文件可在平台上查看。
variable_gone = 环境变量 { $name } 的值已不存在。
    .next = 请重新填写，或删除这个变量。
demo_ended = 演示已结束。
    .next = 请重新开始演示。
internal_error = A2A Runtime 遇到内部错误。
    .next = 请重试。详情见日志，可在“设置”中打开。

pick_folder = 选择文件夹
pick_file = 选择文件
pick_new_file = 另存为
