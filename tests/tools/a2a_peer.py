#!/usr/bin/env python3
"""An independent Agent2Agent peer, built on the official Python SDK. Loopback only.

Needs: pip install 'a2a-sdk[http-server]==1.4.1' uvicorn

Server
------
    a2a_peer.py serve [--version 1.0|0.3] [--port N] [--token T] [--no-streaming] [--cut-streams N]

Prints {"port": N} once it accepts connections, then one line for each run,
{"run": TEXT, "task_id": ..., "context_id": ..., "message_id": ...}, and for each cancel, {"cancel": TASK_ID}.
With --version 0.3 the card has only 0.3 fields, and 1.0 calls get HTTP 400. --cut-streams N breaks the first N
streams after their first event; the task goes on. Tasks are in memory.

The first line of the message that starts with one of these words chooses the behaviour:

    progress        status "step 1" to "step 3", then "done" as an artifact in two appended chunks
    wait PATH       status "waiting", then "released" once the file PATH exists
    files           "see files", inline.bin (bytes 0 to 255), a link to served.txt on this server (holding
                    "served file"), and a link to elsewhere.txt on another origin
    chunks          a file in three appended chunks (bytes 0 to 255), named chunks.bin by its artifact alone
    data            the data part {"key": "value", "count": 42}
    input-required  asks "Which colour?" with a draft and draft.bin;
                    the next message to that task gets "you chose: TEXT"
    fail            FAILED with "it went wrong"
    reject          REJECTED with "not for me"
    empty           COMPLETED with nothing
    message         a lone Message "just a message", with no task
    (none)          "echo: TEXT"

Client
------
    a2a_peer.py client URL [--version 1.0|0.3] [--token T] [--context ID] [--task ID] [--message-id ID] [--push URL] ACTION

    card                  the card as the SDK reads it
    send TEXT             a blocking send
    start TEXT            a send that returns at once
    stream TEXT           a streaming send, to its end
    resubscribe TEXT      a streaming send that is dropped after its first event, then a subscription
    subscribe | get | cancel TASK_ID

Prints each event as a JSON line when it comes, in 1.0 shapes whichever version is spoken: {"task": ...},
{"statusUpdate": ...}, {"artifactUpdate": ...} or {"message": ...}. An error prints {"error": TYPE, "message": ...}
and exits with 1. The SDK's default timeout is kept, so 5 s of silence is an error.
"""

import argparse
import asyncio
import contextlib
import json
import socket
import sys
from pathlib import Path

import httpx
import uvicorn
from a2a import helpers, types
from a2a.client import A2ACardResolver, ClientConfig, create_client
from a2a.client.card_resolver import parse_agent_card
from a2a.compat.v0_3.conversions import to_compat_agent_card
from a2a.compat.v0_3.types import AgentCard as OldAgentCard
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import Part, TaskState
from google.protobuf.json_format import MessageToDict
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.routing import Route

CARD_PATH = "/.well-known/agent-card.json"
BEHAVIOURS = {"progress", "wait", "files", "chunks", "data", "input-required", "fail", "reject", "empty", "message"}


def emit(value):
    print(json.dumps(value), flush=True)


class ScriptedAgent(AgentExecutor):
    def __init__(self, url):
        self.url = url

    async def execute(self, context, queue):
        text, message = context.get_user_input(), context.message
        ids = {"task_id": context.task_id, "context_id": context.context_id, "message_id": message.message_id}
        emit({"run": text, **ids})
        commands = (line.strip().partition(" ") for line in text.splitlines())
        word, _, argument = next((command for command in commands if command[0] in BEHAVIOURS), ("", "", ""))
        task = TaskUpdater(queue, context.task_id, context.context_id)
        if context.current_task:
            await task.add_artifact([Part(text=f"you chose: {text}")], artifact_id="answer")
            await task.complete()
        elif word == "message":
            await queue.enqueue_event(helpers.new_text_message("just a message"))
        else:
            await queue.enqueue_event(helpers.new_task_from_user_message(message))
            await task.start_work()
            await self.act(task, word, argument, text)

    async def act(self, task, word, argument, text):
        def said(words):
            return task.new_agent_message([Part(text=words)])

        match word:
            case "input-required":
                await task.add_artifact([Part(text="A draft."), Part(raw=b"\0", filename="draft.bin")], artifact_id="answer")
                return await task.requires_input(said("Which colour?"))
            case "fail":
                return await task.failed(said("it went wrong"))
            case "reject":
                return await task.reject(said("not for me"))
            case "progress":
                for step in (1, 2, 3):
                    await task.update_status(TaskState.TASK_STATE_WORKING, said(f"step {step}"))
                await task.add_artifact([Part(text="do")], artifact_id="answer")
                await task.add_artifact([Part(text="ne")], artifact_id="answer", append=True, last_chunk=True)
            case "wait":
                await task.update_status(TaskState.TASK_STATE_WORKING, said("waiting"))
                while not Path(argument).exists():
                    await asyncio.sleep(0.05)
                await task.add_artifact([Part(text="released")])
            case "files":
                await task.add_artifact([Part(text="see files")])
                await task.add_artifact([
                    Part(raw=bytes(range(256)), filename="inline.bin", media_type="application/octet-stream"),
                    Part(url=f"{self.url}served.txt", filename="served.txt", media_type="text/plain"),
                    Part(url=self.url.replace("http:", "https:") + "elsewhere.txt", filename="elsewhere.txt"),
                ])
            case "chunks":
                for start, end in ((0, 100), (100, 200), (200, 256)):
                    chunk = Part(raw=bytes(range(start, end)))
                    await task.add_artifact([chunk], artifact_id="file", name="chunks.bin", append=start > 0)
            case "data":
                await task.add_artifact([helpers.new_data_part({"key": "value", "count": 42})])
            case "":
                await task.add_artifact([Part(text=f"echo: {text}")])
        await task.complete()

    async def cancel(self, context, queue):
        emit({"cancel": context.task_id})
        await TaskUpdater(queue, context.task_id, context.context_id).cancel()


class Front:
    """Checks the token and the version, and breaks streams, in front of the SDK's routes."""

    def __init__(self, app, options):
        self.app, self.options, self.cuts_left = app, options, options.cut_streams

    async def __call__(self, scope, receive, send):
        headers, token = Headers(scope=scope), self.options.token
        if token and scope["path"] != CARD_PATH and headers.get("authorization") != f"Bearer {token}":
            return await PlainTextResponse("wrong token", 401)(scope, receive, send)
        if self.options.version == "0.3" and scope["method"] == "POST" and headers.get("a2a-version") == "1.0":
            return await PlainTextResponse("this agent speaks only 0.3", 400)(scope, receive, send)

        async def send_or_cut(message):
            await send(message)
            if self.cuts_left and message.get("body", b"").startswith(b"data:"):
                self.cuts_left -= 1
                raise ConnectionAbortedError

        await self.app(scope, receive, send_or_cut)


async def serve(options):
    listener = socket.create_server(("127.0.0.1", options.port))
    port = listener.getsockname()[1]
    url = f"http://127.0.0.1:{port}/"
    card = types.AgentCard(
        name="sdk-peer",
        description="A scripted agent on the official Python SDK",
        version="1.0.0",
        supported_interfaces=[
            types.AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version=options.version)
        ],
        capabilities=types.AgentCapabilities(streaming=not options.no_streaming),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[types.AgentSkill(id="script", name="Script", description="Does as told", tags=["test"])],
    )
    is_old = options.version == "0.3"
    if is_old:
        old_card = to_compat_agent_card(card).model_dump(mode="json", exclude_none=True)
        routes = [Route(CARD_PATH, lambda _: JSONResponse(old_card))]
    else:
        routes = create_agent_card_routes(card)
    handler = DefaultRequestHandler(ScriptedAgent(url), InMemoryTaskStore(), card)
    routes += create_jsonrpc_routes(handler, "/", enable_v0_3_compat=is_old)
    routes.append(Route("/served.txt", lambda _: PlainTextResponse("served file")))
    app = Front(Starlette(routes=routes), options)
    config = uvicorn.Config(app, log_level="critical", lifespan="off", timeout_graceful_shutdown=1)
    emit({"port": port})
    await uvicorn.Server(config).serve([listener])


async def read_card(http, options):
    if options.version == "1.0":
        return await A2ACardResolver(http, options.url).get_agent_card(http_kwargs={"headers": {"A2A-Version": "1.0"}})
    # The 0.3 model drops the 1.0 fields, so the SDK sees what a 0.3 program would.
    response = (await http.get(options.url.rstrip("/") + CARD_PATH)).raise_for_status()
    return parse_agent_card(OldAgentCard.model_validate(response.json()).model_dump(mode="json", exclude_none=True))


async def emit_events(events):
    async for event in events:
        emit(MessageToDict(event))


async def act_as_client(options):
    action, argument = options.action, options.argument
    headers = {"Authorization": f"Bearer {options.token}"} if options.token else {}
    async with httpx.AsyncClient(headers=headers, trust_env=False) as http:
        card = await read_card(http, options)
        if action == "card":
            return emit(MessageToDict(card))
        config = ClientConfig(
            httpx_client=http,
            streaming=action not in ("send", "start"),
            polling=action == "start",
            push_notification_config=types.TaskPushNotificationConfig(url=options.push) if options.push else None,
        )
        client = await create_client(card, config)
        message = helpers.new_text_message(argument, context_id=options.context, role=types.Role.ROLE_USER)
        message.message_id = options.message_id or message.message_id
        message.task_id = options.task or ""
        request = types.SendMessageRequest(message=message)
        match action:
            case "send" | "start" | "stream":
                await emit_events(client.send_message(request))
            case "resubscribe":
                async with contextlib.aclosing(client.send_message(request)) as events:
                    first = await anext(events)
                emit(MessageToDict(first))
                await emit_events(client.subscribe(types.SubscribeToTaskRequest(id=first.task.id)))
            case "subscribe":
                await emit_events(client.subscribe(types.SubscribeToTaskRequest(id=argument)))
            case "get":
                emit({"task": MessageToDict(await client.get_task(types.GetTaskRequest(id=argument)))})
            case "cancel":
                emit({"task": MessageToDict(await client.cancel_task(types.CancelTaskRequest(id=argument)))})


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    modes = parser.add_subparsers(required=True)
    server, client = modes.add_parser("serve"), modes.add_parser("client")
    for mode, run in ((server, serve), (client, act_as_client)):
        mode.set_defaults(run=run)
        mode.add_argument("--version", choices=["1.0", "0.3"], default="1.0")
        mode.add_argument("--token")
    server.add_argument("--port", type=int, default=0)
    server.add_argument("--no-streaming", action="store_true")
    server.add_argument("--cut-streams", type=int, default=0)
    client.add_argument("url")
    client.add_argument("action", choices="card send start stream resubscribe subscribe get cancel".split())
    client.add_argument("argument", nargs="*")
    for flag in ("--context", "--task", "--message-id", "--push"):
        client.add_argument(flag)
    options = parser.parse_args()
    options.argument = " ".join(getattr(options, "argument", []))
    return options


def main():
    options = parse_arguments()
    try:
        asyncio.run(options.run(options))
    except Exception as error:
        emit({"error": type(error).__name__, "message": str(error)})
        sys.exit(1)


if __name__ == "__main__":
    main()
