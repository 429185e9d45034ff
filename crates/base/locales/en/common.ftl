cause_and_next = { $cause } { $next }

duration_seconds = { $seconds } s
duration_minutes = { $minutes } min
duration_minutes_seconds = { $minutes } min { $seconds } s
duration_hours = { $hours } h
duration_hours_minutes = { $hours } h { $minutes } min

home_unknown = Your home folder could not be found.
    .next = Set A2A_HOME to a folder where A2A Runtime may keep its files.
file_unreadable = Could not read { $path }: { $error }.
    .next = Check that it belongs to your user and is readable.
file_unwritable = Could not write { $path }: { $error }.
    .next = Free some disk space, or check the folder's permissions.
file_encoding = { $path } is not text in UTF-8, UTF-16 or GBK.
    .next = Save it again as UTF-8. It has not been changed.

http_setup_failed = Network connections could not be set up: { $error }.
    .next = Check the proxy settings and the system's certificates.
proxy_of_setting = the proxy { $address } (from A2A Runtime's settings)
proxy_of_variables = the proxy { $address } (from HTTPS_PROXY or a like variable)
proxy_of_system = the proxy { $address } (from the system's settings)
proxy_dead = { $proxy } does not answer; start it, or change that setting
proxy_in_between = { $cause }, through { $proxy }
proxy_unreachable = Agents are sent through { $proxy }, which does not answer.
    .next = Start the proxy, or change that setting.
proxy_script_skipped = { $cause }, with no proxy: the system's PAC file is not supported, so give the proxy's address in the settings
proxy_script_unsupported = The system chooses its proxy with a PAC file, which is not supported. Connections are made directly.
    .next = If the platform or the model needs a proxy, give its address in the settings.

terminal_lines_dropped = … The terminal was not reading, so { $count } lines are left out here. The log under state/logs has them.
