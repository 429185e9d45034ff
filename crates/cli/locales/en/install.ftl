about_service = Stay online in the background, with no terminal or window
about_service_install = Have the system run “start --all” now and at every login
about_service_remove = Stop the service and remove it; pairings and history stay
about_service_run = What the Windows task runs
service_installed = The service is installed and has been started: { $definition }
    See how it is doing with: a2a-runtime status
service_removed = The service is stopped and removed.
service_absent = No service is installed.

about_completions = Print the script that completes commands in a shell
help_shell = bash, zsh, fish, powershell or elvish

about_update = Install the latest version and restart into it; tasks go on
help_update_check = Only say whether there is a newer version
update_latest = Version { $version } is the latest.
update_available = Version { $version } is out; this is { $installed }. To install it: a2a-runtime update
update_installed = Installed version { $version }.
