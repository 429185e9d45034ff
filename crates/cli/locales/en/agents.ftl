about_executor_detect = List the agents installed on this computer
detect_not_found = { $agent }: not found
    {"  "}To install it: { $command }
detect_logged_in = Logged in
detect_logged_out = Not logged in. To log in: { $command }
detect_login_unknown = Only a test can tell whether it reaches its model
detect_choose = To choose it: { $command }

about_sessions = List or forget the agent sessions that continue conversations
about_sessions_list = List the stored sessions, the latest first
about_sessions_forget = Make a conversation's next task start a new session, and delete its room
help_session_key = A key from “sessions list”
no_sessions = No conversation has a session yet.
session_last_used = { $time } ago
session_unverified = Its owner cannot be verified; forget it to go on
session_forgotten = Forgotten. The conversation's next task starts a new session.
