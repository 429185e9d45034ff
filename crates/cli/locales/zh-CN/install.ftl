about_service = 在后台保持在线，无需终端或窗口
about_service_install = 让系统立即运行“start --all”，并在每次登录时自动启动
about_service_remove = 停止并移除服务，配对信息和历史记录会保留
about_service_run = 供 Windows 计划任务调用
service_installed = 服务已安装并启动：{ $definition }
    查看运行状态：a2a-runtime status
service_removed = 服务已停止并移除。
service_absent = 尚未安装服务。

about_completions = 输出 shell 的命令补全脚本
help_shell = bash、zsh、fish、powershell 或 elvish

about_update = 安装最新版本并重启，任务不受影响
help_update_check = 只检查是否有新版本
update_latest = 当前版本 { $version } 已是最新。
update_available = 版本 { $version } 已发布，当前为 { $installed }。安装命令：a2a-runtime update
update_installed = 已安装版本 { $version }。
