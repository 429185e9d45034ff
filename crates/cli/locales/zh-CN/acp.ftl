about_set_acp = Qwen Code、OpenCode、Gemini CLI、Kimi Code、Cursor，或其他支持 Agent Client Protocol（ACP）的 Agent
help_acp_agent = qwen、opencode、gemini、kimi 或 cursor。其他 Agent 请用 --program 指定程序，并用 --arg 给出启用 ACP 的参数
detect_other_acp = Qwen Code、OpenCode、Gemini CLI、Kimi Code 和 Cursor 安装后会列在这里。
    其他支持 ACP 的 Agent：a2a-runtime executor set acp --program PATH --arg A --cwd DIR
