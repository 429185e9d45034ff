import type { Component } from "svelte";
import { t, type Key } from "../i18n";
import AcpFields from "./AcpFields.svelte";
import AdapterFields from "./AdapterFields.svelte";
import AgentFields from "./AgentFields.svelte";
import type { Editor } from "./editor.svelte";
import RemoteFields from "./RemoteFields.svelte";

/** A card in the executor form. A new kind is an entry in `KINDS`, with a component for its fields. */
export interface Kind {
  /** A mapping's `type`. */
  id: string;
  name: () => string;
  Fields: Component<{ editor: Editor; kind: Kind }>;
  /** Stands on the card of a kind that is no program to be found on this computer. */
  caption?: Key;
  /** The label of the list of refs, where the ref chooses something. */
  refs?: Key;
  /** It has a card only where it is installed or chosen. */
  isOptional?: boolean;
}

export const KINDS: Kind[] = [
  { id: "claude_cli", name: () => "Claude Code", Fields: AgentFields },
  { id: "hermes", name: () => "Hermes", Fields: AgentFields, refs: "field.hermes_profile" },
  { id: "openclaw", name: () => "OpenClaw", Fields: AgentFields, refs: "field.openclaw_agent" },
  { id: "codex", name: () => "Codex", Fields: AgentFields },
  { id: "http", name: () => t("executor.http"), Fields: AdapterFields, caption: "executor.http_caption" },
  { id: "a2a", name: () => "Agent2Agent", Fields: RemoteFields, caption: "remote.caption" },
  { id: "acp", name: () => t("acp.name"), Fields: AcpFields, caption: "acp.caption" },
  // These come last, so that a card which appears moves no other.
  { id: "qwen", name: () => "Qwen Code", Fields: AgentFields, isOptional: true },
  { id: "opencode", name: () => "OpenCode", Fields: AgentFields, isOptional: true },
  { id: "gemini", name: () => "Gemini CLI", Fields: AgentFields, isOptional: true },
  { id: "kimi", name: () => "Kimi Code", Fields: AgentFields, isOptional: true },
  { id: "cursor", name: () => "Cursor", Fields: AgentFields, isOptional: true },
];

export function kindName(id: string): string {
  return KINDS.find((kind) => kind.id === id)?.name() ?? id;
}
