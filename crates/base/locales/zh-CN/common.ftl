cause_and_next = { $cause }{ $next }

duration_seconds = { $seconds } 秒
duration_minutes = { $minutes } 分钟
duration_minutes_seconds = { $minutes } 分 { $seconds } 秒
duration_hours = { $hours } 小时
duration_hours_minutes = { $hours } 小时 { $minutes } 分

home_unknown = 找不到你的用户主目录。
    .next = 请把环境变量 A2A_HOME 设为一个可供 A2A Runtime 存放文件的目录。
file_unreadable = 无法读取 { $path }：{ $error }。
    .next = 请确认它属于当前用户且可读。
file_unwritable = 无法写入 { $path }：{ $error }。
    .next = 请清理磁盘空间，或检查该目录的权限。
file_encoding = { $path } 不是 UTF-8、UTF-16 或 GBK 编码的文本。
    .next = 请用 UTF-8 编码重新保存。文件未被改动。

http_setup_failed = 无法初始化网络连接：{ $error }。
    .next = 请检查代理设置和系统证书。
proxy_of_setting = 代理 { $address }（来自 A2A Runtime 的设置）
proxy_of_variables = 代理 { $address }（来自 HTTPS_PROXY 等环境变量）
proxy_of_system = 代理 { $address }（来自系统设置）
proxy_dead = { $proxy }没有响应，请启动它，或修改该设置
proxy_in_between = { $cause }，经由{ $proxy }
proxy_unreachable = Agent 要使用的{ $proxy }没有响应。
    .next = 请启动该代理，或修改该设置。
proxy_script_skipped = { $cause }，未经代理：不支持系统的 PAC 文件，请在设置中填写代理地址
proxy_script_unsupported = 系统通过 PAC 文件选择代理，A2A Runtime 不支持这种方式，因此会直接连接。
    .next = 如果访问平台或模型需要代理，请在设置中填写代理地址。

terminal_lines_dropped = …… 终端暂停了读取，此处略去 { $count } 行。完整内容见 state/logs 下的日志。
