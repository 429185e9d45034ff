"""A platform plugin that puts an Agent2Agent endpoint in front of the real Hermes gateway. Loopback only.

Hermes' own Agent2Agent plugin is in no release on PyPI. The gateway words its failures before any platform sees
them, so through this plugin the replies are Hermes' own. Like Hermes' plugin, it calls every reply COMPLETED.

Install it as plugins/front/__init__.py in the Hermes home. It prints "front listening on PORT." when ready.
"""

import asyncio
import json
import queue
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from gateway.config import Platform
from gateway.platforms.base import BasePlatformAdapter, MessageEvent, SendResult


class Front(BasePlatformAdapter):
    def __init__(self, config):
        super().__init__(config=config, platform=Platform("front"))
        self.replies = {}

    async def connect(self, *, is_reconnect=False):
        self.loop = asyncio.get_running_loop()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.front = self
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        self._mark_connected()
        print(f"front listening on {self.server.server_port}.", flush=True)
        return True

    async def disconnect(self):
        self.server.shutdown()

    async def send(self, chat_id, content, reply_to=None, metadata=None):
        # The gateway marks a turn's final reply so, and not its remarks along the way.
        if (metadata or {}).get("notify"):
            self.replies[chat_id].put(content)
        return SendResult(success=True, message_id=uuid.uuid4().hex)

    async def get_chat_info(self, chat_id):
        return {"name": chat_id, "type": "dm"}

    def ask(self, context, text):
        reply = self.replies[context] = queue.Queue()
        source = self.build_source(chat_id=context, chat_type="dm", user_id="caller")
        event = MessageEvent(text=text, source=source, message_id=uuid.uuid4().hex)
        asyncio.run_coroutine_threadsafe(self.handle_message(event), self.loop)
        return reply.get()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = f"http://127.0.0.1:{self.server.server_port}/"
        interface = {"url": url, "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}
        self.write({"name": "hermes", "supportedInterfaces": [interface], "capabilities": {}})

    def do_POST(self):
        call = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if call["method"] != "SendMessage":
            return self.write({"jsonrpc": "2.0", "id": call["id"], "result": {"tasks": []}})
        message = call["params"]["message"]
        context = message.get("contextId") or uuid.uuid4().hex
        reply = self.server.front.ask(context, "\n".join(part.get("text", "") for part in message["parts"]))
        task = {
            "id": uuid.uuid4().hex,
            "contextId": context,
            "status": {"state": "TASK_STATE_COMPLETED"},
            "artifacts": [{"artifactId": "reply", "parts": [{"text": reply}]}],
        }
        print("front replied: " + reply, flush=True)
        self.write({"jsonrpc": "2.0", "id": call["id"], "result": {"task": task}})

    def write(self, value):
        body = json.dumps(value).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def register(context):
    context.register_platform(name="front", label="Front", adapter_factory=Front, check_fn=lambda: True)
