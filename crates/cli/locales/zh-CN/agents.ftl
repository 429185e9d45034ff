about_executor_detect = 列出本机已安装的 Agent
detect_not_found = { $agent }：未找到
    {"  "}安装方法：{ $command }
detect_logged_in = 已登录
detect_logged_out = 尚未登录。登录方法：{ $command }
detect_login_unknown = 能否连上模型，需测试后才能确定
detect_choose = 选用方法：{ $command }

about_sessions = 查看或清除各对话对应的 Agent 会话
about_sessions_list = 列出已保存的会话，最近使用的在前
about_sessions_forget = 让某个对话的下一个任务从新会话开始，并删除它的工作间
help_session_key = “sessions list”列出的会话标识
no_sessions = 还没有任何对话建立会话。
session_last_used = { $time }前
session_unverified = 无法确认归属，清除后才能继续
session_forgotten = 已清除。该对话的下一个任务将从新会话开始。
