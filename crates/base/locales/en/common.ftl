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

terminal_lines_dropped = … The terminal was not reading, so { $count } lines are left out here. The log under state/logs has them.
