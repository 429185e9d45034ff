about_set_acp = Qwen Code, OpenCode, Gemini CLI, Kimi Code, Cursor, or any other agent that speaks the Agent Client Protocol
help_acp_agent = qwen, opencode, gemini, kimi or cursor. For any other, give --program, and --arg for what makes it speak the protocol
detect_other_acp = Qwen Code, OpenCode, Gemini CLI, Kimi Code and Cursor are listed once they are installed.
    Any other agent that speaks ACP: a2a-runtime executor set acp --program PATH --arg A --cwd DIR
