file_not_an_object = { $path } does not hold a JSON object.
    .next = Mend it or move it away. It has not been changed.
file_broken = { $path } is not valid JSON at line { $line }, column { $column }.
    .next = Look there for a stray comma, a comment, curly quotes or a single backslash. The file has not been changed.

setting_unknown = There is no setting named “{ $key }”.
    .next = Pick one from the list of settings.
setting_invalid = The setting { $key } must be { $expected }.
    .next = Set it again.
setting_bad_uses_default = Set it again. Until then it counts as { $default }, and the other settings hold.
setting_bad_deletes_nothing = Set it again. Until then no kept file is deleted, and the other settings hold.
expects_language = system, en or zh
expects_seconds = a number of seconds from 0.01 to 31536000
expects_switch = true or false
expects_count = a whole number from 0 to 65535
expects_text = text
