help_isolation = Where a task works: in your folder, in its conversation's own copy, or in that copy inside a sandbox (default: shared)
help_allow_read = A file or folder that sandboxed tasks may also read; may be repeated
help_allow_write = A file or folder that sandboxed tasks may also write; may be repeated
help_allow_host = A host on this computer or its network that sandboxed tasks may reach; may be repeated
help_mcp = One of your MCP servers that tasks may use; may be repeated
