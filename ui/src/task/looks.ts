import type { TaskState } from "../bindings";
import type { Key } from "../i18n";
import type { IconName, Tone } from "../parts/Icon.svelte";

export const LOOKS: Record<TaskState, { icon: IconName; tone: Tone; label: Key }> = {
  waiting: { icon: "waiting", tone: "busy", label: "task.waiting" },
  running: { icon: "working", tone: "busy", label: "task.running" },
  delivering: { icon: "working", tone: "busy", label: "task.delivering" },
  completed: { icon: "done", tone: "good", label: "outcome.completed" },
  unconfirmed: { icon: "alert", tone: "warning", label: "outcome.unconfirmed" },
  failed: { icon: "failed", tone: "bad", label: "outcome.failed" },
  unknown: { icon: "waiting", tone: "muted", label: "outcome.unfinished" },
};

export const isLive = (state: TaskState) => LOOKS[state].tone === "busy";
