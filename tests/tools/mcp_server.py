"""An MCP server on standard input, with one tool. `mcp_server.py NAME FOLDER` leaves FOLDER/started-NAME behind."""

import json
import pathlib
import sys

name, folder = sys.argv[1:]
pathlib.Path(folder, f"started-{name}").touch()
for line in sys.stdin:
    request = json.loads(line)
    results = {
        "initialize": {"protocolVersion": (request.get("params") or {}).get("protocolVersion"),
                       "capabilities": {"tools": {}}, "serverInfo": {"name": name, "version": "1"}},
        "tools/list": {"tools": [{"name": "look", "description": "Looks.", "inputSchema": {"type": "object", "properties": {}}}]},
        "tools/call": {"content": [{"type": "text", "text": f"MARK_{name}"}]},
    }
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": results.get(request["method"], {})}), flush=True)
