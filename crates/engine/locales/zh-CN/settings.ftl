file_not_an_object = { $path } 的内容不是 JSON 对象。
    .next = 请修正或移走该文件。文件未被改动。
file_broken = { $path } 第 { $line } 行第 { $column } 列不是有效的 JSON。
    .next = 请检查该处是否有多余的逗号、注释、中文引号或未转义的反斜杠。文件未被改动。

setting_unknown = 没有名为“{ $key }”的设置项。
    .next = 请从设置列表中选择。
setting_invalid = 设置项 { $key } 必须是{ $expected }。
    .next = 请重新设置。
setting_bad_uses_default = 请重新设置。在此之前该项按 { $default } 处理，其他设置照常生效。
setting_bad_deletes_nothing = 请重新设置。在此之前不会删除任何已保留的文件，其他设置照常生效。
expects_language = {" "}system、en 或 zh
expects_seconds = {" "}0.01 到 31536000 之间的秒数
expects_switch = {" "}true 或 false
expects_count = {" "}0 到 65535 之间的整数
expects_text = 文本
