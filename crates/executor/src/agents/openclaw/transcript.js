// Prints what an OpenClaw session has done since a time: a JSON line with no contents for each of the model's messages,
// and then the steps, in the lines that driver/steps.rs reads. It exits with 3 if there is no such session.
// Arguments: the agent's folder, the session's key, the time in milliseconds, and the position after which steps go on.
const fs = require("node:fs");
const path = require("node:path");
const [folder, key, since, after] = process.argv.slice(1);

function fromDatabase() {
  const { DatabaseSync } = require("node:sqlite");
  const database = new DatabaseSync(path.join(folder, "openclaw-agent.sqlite"), { readOnly: true, timeout: 1000 });
  if (!database.prepare("SELECT 1 FROM session_windows WHERE session_key = ?").get(key)) process.exit(3);
  const events = `SELECT e.* FROM transcript_events e JOIN session_windows w USING (session_id)
    WHERE w.session_key = ? AND e.created_at >= ? ORDER BY e.created_at, e.seq`;
  const rows = database.prepare(events).all(key, Number(since));
  return rows.map((row) => row.event_json ?? require("node:zlib").zstdDecompressSync(row.event_zstd).toString());
}

// Older versions keep a file for each session.
const sessions = path.join(folder, "..", "sessions");
const index = path.join(sessions, "sessions.json");
function fromFile() {
  const entry = fs.existsSync(index) && JSON.parse(fs.readFileSync(index, "utf8"))[key];
  if (!entry) return;
  const file = path.resolve(sessions, entry.sessionFile ?? `${entry.sessionId}.jsonl`);
  return fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n").slice(0, -1) : undefined;
}

// Compaction copies events, under the same ids.
const events = new Map((fromFile() ?? fromDatabase()).map((line) => JSON.parse(line)).map((event) => [event.id, event]));
const isOurs = ({ message, timestamp }) =>
  ["assistant", "toolResult"].includes(message?.role) && !(Date.parse(timestamp) < Number(since));
const ours = [...events.values()].filter(isOurs);
const blocks = (message, type) => [message.content].flat().filter((block) => block?.type === type);

for (const { message } of ours.filter(({ message }) => message.role === "assistant")) {
  const tools = blocks(message, "toolCall").map((call) => call.name);
  console.log(JSON.stringify({ usage: message.usage, tools, error: message.errorMessage, status: message.errorCode }));
}

let [position, room] = [Number(after), 2 << 20];
for (const { message, timestamp } of ours.slice(position)) {
  const pictures = blocks(message, "image").map(({ type }) => ({ type }));
  const content = typeof message.content === "string" ? message.content : [...blocks(message, "text"), ...pictures];
  const step = { content, calls: blocks(message, "toolCall"), call: message.toolCallId, is_error: message.isError };
  const line = JSON.stringify({ position: ++position, at: Date.parse(timestamp), ...step });
  console.log(line);
  room -= Buffer.byteLength(line);
  if (room < 0) {
    console.log(JSON.stringify({ position, more: true }));
    break;
  }
}
