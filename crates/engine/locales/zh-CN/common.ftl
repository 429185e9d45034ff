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
file_not_an_object = { $path } 的内容不是 JSON 对象。
    .next = 请修正或移走该文件。文件未被改动。
file_broken = { $path } 第 { $line } 行第 { $column } 列不是有效的 JSON。
    .next = 请检查该处是否有多余的逗号、注释、中文引号或未转义的反斜杠。文件未被改动。

setting_unknown = 没有名为“{ $key }”的设置项。
    .next = 请从设置列表中选择。
setting_invalid = 设置项 { $key } 必须是{ $expected }。
    .next = 请重新设置。
expects_language = {" "}system、en 或 zh
expects_seconds = {" "}0.01 到 31536000 之间的秒数
expects_switch = {" "}true 或 false
expects_count = {" "}0 到 65535 之间的整数
expects_text = 文本

http_setup_failed = 无法初始化网络连接：{ $error }。
    .next = 请检查代理设置和系统证书。
