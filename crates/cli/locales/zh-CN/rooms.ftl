help_isolation = 任务在哪里工作：你的文件夹、每个对话各自的副本，或沙箱中的副本（默认 shared）
help_allow_read = 沙箱中的任务还可读取的文件或文件夹，可重复指定
help_allow_write = 沙箱中的任务还可写入的文件或文件夹，可重复指定
help_allow_host = 沙箱中的任务可访问的本机或局域网主机，可重复指定
help_mcp = 允许任务使用的 MCP 服务的名称，可重复指定

about_executor_login = 为沙箱单独登录 Agent 的订阅账号
help_login_forget = 删除这份登录信息
sandbox_sign_in_warning = 沙箱里的任务能读到这份登录信息，也就能在别处使用你的订阅。请确认服务商的条款允许用订阅为他人提供服务。使用 API 密钥更稳妥。
sandbox_signed_in = 沙箱已登录。你自己的登录不受影响。
sandbox_signed_out = 已删除沙箱的登录信息。如果它可能已被任务读到，请同时在服务商处撤销。

about_rooms = 列出或打开工作间，即各个对话自己的文件夹
about_rooms_list = 列出工作间，最近使用的在前
about_rooms_open = 在文件管理器中显示工作间，并输出其路径
help_room_name = “rooms list”列出的键、对话 ID，或其最近一个任务的 ID
help_room_print = 只输出路径
no_rooms = 还没有对话拥有工作间。
room_of_task = 任务 { $task }
room_not_opened = 这里无法启动文件管理器，请自行打开该文件夹。

recommend_sandbox = 所有发起方共用你的文件夹。加上“--isolation sandbox”，可让每个对话各用一份副本，并挡住这台电脑的其余部分。
recommend_folder = 所有发起方共用你的文件夹。加上“--isolation folder”，可让每个对话各用一份副本。
equipment_title = 任务会用到你的这些内容：
equipment_instructions = 指令
equipment_skills = 技能
equipment_subagents = 子 Agent
equipment_deny_rules = 禁止规则
equipment_mcp = MCP 服务
equipment_more = { $names }，另有 { $count } 项
equipment_mcp_left_out = 以下 MCP 服务不会交给任务，除非加上“--mcp 名称”：{ $names }。
