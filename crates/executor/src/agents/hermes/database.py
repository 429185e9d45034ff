# Prints what a Hermes session has done since a time, in the lines that driver/steps.rs reads.
# Arguments: the database, the session, the time in milliseconds, and the position after which to go on.
import json, pathlib, sqlite3, sys

path, session, since, after = sys.argv[1:]
database = sqlite3.connect(pathlib.Path(path).absolute().as_uri() + "?mode=ro", uri=True, timeout=1)
database.text_factory = lambda raw: raw.decode("utf-8", "replace")
# Compressing a long history moves a session on to a child. Sub-agents are children too.
MESSAGES = """
    WITH RECURSIVE
      parents(id) AS (SELECT :session UNION SELECT s.parent_session_id FROM sessions s JOIN parents p ON s.id = p.id),
      children(id) AS (SELECT :session UNION SELECT s.id FROM sessions s JOIN children c ON s.parent_session_id = c.id)
    SELECT id, timestamp, role, content, tool_calls, tool_call_id FROM messages
    WHERE session_id IN (SELECT id FROM parents UNION SELECT id FROM children)
      AND timestamp * 1000 >= :since AND role IN ('assistant', 'tool') ORDER BY id"""


def parsed(text):
    try:
        return json.loads(text)
    except (TypeError, ValueError):
        return None


seen, room = set(), 2 << 20
for position, time, role, content, calls, call in database.execute(MESSAGES, {"session": session, "since": int(since)}):
    # Compression also copies messages.
    key = (role, call, calls, content)
    is_copy = key in seen
    seen.add(key)
    if is_copy or position <= int(after):
        continue
    if isinstance(content, str) and content.startswith("\0json:"):
        content = parsed(content[6:])
    message = {"position": position, "at": int(time * 1000), "content": content}
    if role == "tool":
        result = parsed(content)
        has_failed = isinstance(result, dict) and bool(result.get("error") or result.get("exit_code"))
        message.update(call=call or "", is_error=has_failed)
    else:
        message["calls"] = [{**each.get("function", each), "id": each.get("id")} for each in parsed(calls) or []]
    line = json.dumps(message)
    print(line)
    room -= len(line)
    if room < 0:
        print(json.dumps({"position": position, "more": True}))
        break
