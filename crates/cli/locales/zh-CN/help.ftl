about = 把这台电脑接入 A2A 平台，并用你自己的 Agent 执行平台任务。
after_help = 还没有账号？试试：a2a-runtime demo
heading_usage = 用法：
heading_commands = 命令
heading_arguments = 参数
heading_options = 选项

usage_error = 错误：{ $message }加上 --help 可查看用法。
usage_unknown = 无法识别“{ $word }”。
usage_missing = 缺少 { $argument }。
usage_invalid = “{ $value }”不是 { $argument } 的有效取值。
usage_conflict = { $argument } 不能与 { $other } 同时使用。

help_help = 显示帮助
help_version = 显示版本号
help_profile = 使用指定的连接档案，而不是默认档案
help_agent_id = 使用指定 Agent 的连接档案
help_json = 只输出 JSON

about_pair = 用一次性配对码把这台电脑与 Agent 配对
help_code = 配对码，或平台给出的整段接入指令；省略时从标准输入读取
help_api_base = 平台的 API 地址，优先于 --env
help_environment = 本机的开发环境，或正式环境
help_allow_http = 允许通过未加密的 http 连接其他机器
help_agent_name = Agent 的新名称（默认沿用平台上的名称）
help_device_name = 这台电脑的名称（默认为主机名）
help_token_store = 令牌的保存位置（默认为钥匙串；重新配对时沿用原位置）

about_start = 保持在线并执行任务，直到被停止
help_all = 运行所有已配对的 Agent
about_status = 查看 Agent 是否在线、正在做什么
about_doctor = 诊断问题，并给出下一步操作
about_logs = 查看最近的本地执行记录
help_tail = 显示的条数（默认 20）
about_pause = 暂停领取新任务，进行中的任务不受影响
about_restart = 用磁盘上的程序替换正在运行的应用或命令行，任务不受影响
about_resume = 恢复领取任务（执行器出错后也可使用）
about_cancel = 中止进行中的任务或无法完成的回传，并上报为失败
help_task = 任务 ID，可通过 status 查看

about_executor = 选择、查看或测试执行器
about_executor_set = 选择执行器，从下一个任务起生效
about_executor_show = 查看执行器及其权限限制
about_executor_test = 不经过平台，直接用执行器试运行一条指令
help_test_prompt = 要发送的内容（默认是一句问候）
about_set_http = 你自己在本机运行的 HTTP 适配器
help_adapter_url = 适配器的 /run-task 地址
help_cwd = Agent 的工作目录
help_cwd_openclaw = 仅作记录：OpenClaw 总是在其 Agent 自己的工作区中运行
help_ref_label = 给这个映射起的标签
help_ref_hermes = Hermes 的 profile 名称
help_ref_openclaw = OpenClaw 的 Agent ID
help_instruction_file = 常驻指令文件，路径相对于工作目录
help_program = 程序路径（无法自动找到时填写）
help_access = 任务的权限级别（默认 workspace）
help_model = 使用的模型
help_env = 传给 Agent 的环境变量，可重复指定
help_arg = 传给 Agent 的额外参数，可重复指定
help_concurrency = 同时运行的任务数，1 到 32（默认 1）
help_daily_task_cap = 每天最多领取的任务数
help_daily_cost_cap = 当天费用达到此金额（美元）后停止领取
help_daily_token_cap = 当天用量达到此 token 数后停止领取
help_task_cost_cap = 单个任务的费用达到此金额（美元）时中止该任务
help_task_token_cap = 单个任务的用量达到此 token 数时中止该任务
help_hours = 只在这段本地时间内领取任务，可跨午夜

about_profiles = 列出、切换、重命名或移除连接档案
about_profiles_list = 列出连接档案，* 表示默认档案
about_profiles_use = 设为默认档案
about_profiles_rename = 在本机为 Agent 命名，平台上的名称不变
help_new_name = 新名称；填 "" 则恢复为平台上的名称
about_profiles_remove = 移除连接档案及其令牌，历史记录会保留
about_profiles_add_local = 添加一个不连接平台的本地档案，供 serve 使用
help_profile_key = AGENT_ID/RUNTIME_ID，或只填 Agent ID
help_force_remove = 即使仍有任务在运行或等待回传

about_config = 查看或修改设置
about_config_list = 列出所有设置项
about_config_get = 查看一个设置项
about_config_set = 修改一个设置项，运行中的进程会自动应用

about_token = 管理令牌的保存位置
about_token_move = 把令牌移到其他位置
help_token_destination = inline 表示写回 runtime.json，供官方 Runtime 读取

about_demo = 无需账号和 Agent，完整演示一次任务流程
help_demo_prompt = 任务内容
