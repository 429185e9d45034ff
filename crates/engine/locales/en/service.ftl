service_no_systemd = Your user's systemd cannot be reached ({ $words }).
    .next = Log in as this user directly or over SSH, not through su or sudo. Where there is no systemd, as in a container, have its supervisor run “a2a-runtime start --all”.
service_no_desktop = This user is not logged in on the Mac's desktop ({ $words }).
    .next = Log in there, or through Screen Sharing, and try again without sudo. On a Mac with no screen, turn on automatic login.
service_app_not_moved = macOS is running this program from its disk image or a temporary copy.
    .next = Drag A2A Runtime into Applications, start it from there, and try again.
service_tool_failed = “{ $command }” failed: { $words }
    .next = Mend that, then run this command again.
service_path_unusable = A service cannot use the path { $path }, because the system would misread some of its characters.
    .next = Use a folder without quotes, backslashes, line breaks or %NAME% in its name.
service_program_unknown = This program's own path cannot be found ({ $error }).
    .next = Start it by its full path.
service_user_unknown = The system does not say which user this is.
    .next = Run the command in an ordinary terminal of your own account.
service_still_running = The service has not stopped after { $waited }.
    .next = See what it is doing, then run this command again.

service_not_lingering = The service runs only while you are logged in.
    .next = To have it start with the machine and outlast your logout, turn on lingering.
service_keychain = The token of { $agent } is in the keychain, which stays locked until you log in on the desktop.
    .next = If the service should work without that, keep the token in a file that only you can read.
service_beside_tray = The tray app is running { $agent } now.
    .next = The service takes over once you quit the app.
service_variables = The service keeps this terminal's values of { $names }.
    .next = Install it again when they change.

log_service_updated = The service's definition was brought up to date: { $definition }
log_service_not_updated = The service's definition is out of date, so a crash may end running tasks. “a2a-runtime service install” writes it anew. { $cause }
