import { invoke } from "@tauri-apps/api/core";
import type { Commands, Problem } from "./bindings";

export function call<Name extends keyof Commands>(name: Name, ...args: Parameters<Commands[Name]>) {
  return invoke<ReturnType<Commands[Name]>>(name, args[0]);
}

/** Commands fail with a `Problem`; anything else that is thrown is dressed as one. */
export function asProblem(error: unknown): Problem {
  if (typeof error === "object" && error !== null && "code" in error && "next" in error) return error as Problem;
  const words = String(error);
  return {
    code: "unexpected",
    area: "process",
    cause: { en: words, zh: words },
    next: { en: "", zh: "" },
    command: null,
  };
}
