service_no_systemd = 无法连接当前用户的 systemd（{ $words }）。
    .next = 请以该用户身份直接登录或通过 SSH 登录，不要使用 su 或 sudo。如果系统没有 systemd（例如容器），请让它的进程管理器运行“a2a-runtime start --all”。
service_no_desktop = 该用户尚未登录这台 Mac 的桌面（{ $words }）。
    .next = 请先在桌面登录（也可通过“屏幕共享”），再重试，不要使用 sudo。没有显示器的 Mac 可以开启自动登录。
service_app_not_moved = macOS 正在从磁盘映像或临时副本运行本程序。
    .next = 请把 A2A Runtime 拖入“应用程序”文件夹，从那里启动后再试。
service_tool_failed = “{ $command }”执行失败：{ $words }
    .next = 请解决上述问题后重新运行此命令。
service_path_unusable = 服务无法使用路径 { $path }，其中有些字符会被系统误读。
    .next = 请改用名称中不含引号、反斜杠、换行或 %NAME% 的文件夹。
service_program_unknown = 无法确定本程序所在的路径（{ $error }）。
    .next = 请使用完整路径运行它。
service_user_unknown = 无法确定当前用户。
    .next = 请在你自己账户的普通终端中运行此命令。
service_still_running = 等待 { $waited }后，服务仍未停止。
    .next = 请查看它的状态，稍后重新运行此命令。

service_not_lingering = 服务只在你登录期间运行。
    .next = 如需开机即启动、注销后继续运行，请开启 linger。
service_keychain = { $agent } 的令牌保存在钥匙串中，而钥匙串要等你登录桌面后才会解锁。
    .next = 如果希望不登录桌面也能工作，请把令牌改存到只有你能读取的文件中。
service_beside_tray = 托盘应用正在运行 { $agent }。
    .next = 退出托盘应用后，服务会自动接管。
service_variables = 服务将沿用当前终端中 { $names } 的取值。
    .next = 这些值变化后，请重新安装服务。

log_service_updated = 已更新服务定义：{ $definition }
log_service_not_updated = 服务定义已过时，崩溃时可能会结束进行中的任务。运行“a2a-runtime service install”可重新写入。{ $cause }
