import { call } from "../backend";
import type { JsonValue, Settings } from "../bindings";

export function store<Key extends keyof Settings>(key: Key, value: Settings[Key] & JsonValue) {
  return call("set_setting", { key, value });
}
