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
file_not_an_object = { $path } does not hold a JSON object.
    .next = Mend it or move it away. It has not been changed.
file_broken = { $path } is not valid JSON at line { $line }, column { $column }.
    .next = Look there for a stray comma, a comment, curly quotes or a single backslash. The file has not been changed.

setting_unknown = There is no setting named “{ $key }”.
    .next = Pick one from the list of settings.
setting_invalid = The setting { $key } must be { $expected }.
    .next = Set it again.
expects_language = system, en or zh
expects_seconds = a number of seconds from 0.01 to 31536000
expects_switch = true or false
expects_count = a whole number from 0 to 65535
expects_text = text

http_setup_failed = Network connections could not be set up: { $error }.
    .next = Check the proxy settings and the system's certificates.
