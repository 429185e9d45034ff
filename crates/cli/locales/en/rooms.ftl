help_isolation = Where a task works: in your folder, in its conversation's own copy, or in that copy inside a sandbox (default: shared)
help_allow_read = A file or folder that sandboxed tasks may also read; may be repeated
help_allow_write = A file or folder that sandboxed tasks may also write; may be repeated
help_allow_host = A host on this computer or its network that sandboxed tasks may reach; may be repeated
help_mcp = One of your MCP servers that tasks may use; may be repeated

about_executor_login = Give the sandbox a sign-in of its own to the agent's subscription
help_login_forget = Delete that sign-in
sandbox_sign_in_warning = Sandboxed tasks will be able to read this sign-in, and so to use your subscription elsewhere. Check that your provider's terms allow serving others on it. An API key is the safe choice.
sandbox_signed_in = The sandbox is signed in. Your own sign-in is as it was.
sandbox_signed_out = The sandbox's sign-in is deleted. If a task may have read it, revoke it with your provider too.

about_rooms = List or open the folders that conversations have of their own
about_rooms_list = List the rooms, the latest first
about_rooms_open = Show a room in the file manager, and print its path
help_room_name = A key from “rooms list”, a conversation's id, or that of its latest task
help_room_print = Only print the path
no_rooms = No conversation has a room yet.
room_of_task = task { $task }
room_not_opened = No file manager could be started here, so open that folder yourself.

recommend_sandbox = All requesters share your folder. Add “--isolation sandbox” to give each a copy, and to hide the rest of this computer.
recommend_folder = All requesters share your folder. Add “--isolation folder” to give each conversation a copy of its own.
equipment_title = Of yours, tasks have:
equipment_instructions = Instructions
equipment_skills = Skills
equipment_subagents = Subagents
equipment_deny_rules = Deny rules
equipment_mcp = MCP servers
equipment_more = { $names } and { $count } more
equipment_mcp_left_out = Tasks do not get these MCP servers, unless you add “--mcp NAME”: { $names }.
