help_isolation = 任务在哪里工作：你的文件夹、每个对话各自的副本，或沙箱中的副本（默认 shared）
help_allow_read = 沙箱中的任务还可读取的文件或文件夹，可重复指定
help_allow_write = 沙箱中的任务还可写入的文件或文件夹，可重复指定
help_allow_host = 沙箱中的任务可访问的本机或局域网主机，可重复指定
help_mcp = 允许任务使用的 MCP 服务器的名称，可重复指定
