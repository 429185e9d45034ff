about = Connects this computer to the A2A platform and runs its tasks on your own agent.
after_help = No account yet? Try: a2a-runtime demo
heading_usage = Usage:
heading_commands = Commands
heading_arguments = Arguments
heading_options = Options

usage_error = Error: { $message } See --help.
usage_unknown = “{ $word }” is not known here.
usage_missing = { $argument } is missing.
usage_invalid = “{ $value }” is no value for { $argument }.
usage_conflict = { $argument } cannot be used with { $other }.

help_help = Show this help
help_version = Show the version
help_profile = Use this profile instead of the active one
help_agent_id = Use this agent's profile
help_json = Print JSON alone

about_pair = Pair this computer with an agent, using a one-time code
help_code = The code, or the platform's whole connect instruction; without it, standard input is read
help_api_base = The platform's API address; it overrides --env
help_environment = The development platform on this computer, or production
help_allow_http = Allow plain http to another machine
help_agent_name = A new name for the agent (default: the one that it has on the platform)
help_device_name = The name to give this computer (default: its host name)
help_token_store = Where the token is kept (default: keychain; pairing again keeps the store)

about_start = Stay online and run tasks until stopped
help_all = Run every paired agent
about_status = Show whether the agent is online and what it is doing
about_doctor = Find out what is wrong and what to do next
about_logs = Show the latest entries of the local execution ledger
help_tail = How many entries (default: 20)
about_pause = Take no new tasks; running ones go on
about_restart = Replace the running app or command line with the program now on disk; tasks go on
about_resume = Take tasks again, also after an executor's failure
about_cancel = Stop a running task, or a delivery that cannot pass, and report it as failed
help_task = Its id, as status shows it

about_executor = Choose, show or test what runs the tasks
about_executor_set = Choose the executor; it is used from the next task on
about_executor_show = Show the executor and what it enforces
about_executor_test = Run a prompt on the executor, without the platform
help_test_prompt = What to ask (default: a greeting)
about_set_http = Your own HTTP adapter on this computer
help_adapter_url = Its /run-task address
help_cwd = The folder that the agent works in
help_cwd_openclaw = For your record only: OpenClaw works in its agent's own workspace
help_ref_label = A label for this mapping
help_ref_hermes = The Hermes profile
help_ref_openclaw = The OpenClaw agent's id
help_instruction_file = Standing instructions, as a path from the working folder
help_program = The program, if it is not found by itself
help_access = What tasks may do (default: workspace)
help_model = The model to use
help_env = An environment variable for the agent; may be repeated
help_arg = An extra argument for the agent; may be repeated
help_concurrency = Tasks at once, 1 to 32 (default: 1)
help_daily_task_cap = Take no more than this many tasks a day
help_daily_cost_cap = Take no more tasks once the day has cost this much
help_daily_token_cap = Take no more tasks once the day has used this many tokens
help_task_cost_cap = Stop a task once it has cost this much
help_task_token_cap = Stop a task once it has used this many tokens
help_hours = Take tasks only between these local times, which may cross midnight

about_profiles = List, choose, rename or remove profiles
about_profiles_list = List the profiles; * marks the active one
about_profiles_use = Make a profile the active one
about_profiles_rename = Name an agent on this computer; the platform keeps its own name
help_new_name = The new name, or "" for the platform's
about_profiles_remove = Remove a profile and its token; its history stays
about_profiles_add_local = Add a profile that is paired with no platform, for serve
help_profile_key = AGENT_ID/RUNTIME_ID, or the agent's id alone
help_force_remove = Even while tasks are running or waiting to be delivered

about_config = Show or change settings
about_config_list = Show every setting
about_config_get = Show one setting
about_config_set = Change one setting; a running process takes it up

about_token = Choose where the token is kept
about_token_move = Move the token to another store
help_token_destination = inline is runtime.json itself, where the official runtime looks

about_demo = See a task run from end to end, with no account and no agent
help_demo_prompt = The task's text
