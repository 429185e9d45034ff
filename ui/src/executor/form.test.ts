import { expect, test } from "vitest";
import type { ExecutorForm } from "../bindings";
import { draftOf, emptyForm, isSame, tidy } from "./form";

function form(fields: object, env: ExecutorForm["env"] = []): ExecutorForm {
  return { mapping: { ...emptyForm("codex").mapping, ...fields }, env };
}

test("blank fields and untouched rows are left out, but an empty argument or value is kept", () => {
  const typed = form({ cwd: " ~/项目 ", model: " ", concurrency: null, args: ["--tools", "", undefined] }, [
    { name: "", value: "" },
    { name: "KEY ", value: "" },
    { name: "STORED", value: null },
  ]);
  expect(tidy(typed)).toEqual(
    form({ cwd: "~/项目", args: ["--tools", ""] }, [
      { name: "KEY", value: "" },
      { name: "STORED", value: null },
    ]),
  );
});

test("a count that the engine could not read becomes one that it can judge", () => {
  const { mapping } = tidy(form({ concurrency: -3, daily_task_cap: 2.5, daily_cost_cap: 0.5 }));
  expect([mapping.concurrency, mapping.daily_task_cap, mapping.daily_cost_cap]).toEqual([0, 2, 0.5]);
});

test("a hand-written folder shows in the field that its kind has", () => {
  expect(draftOf(form({ type: "hermes", cwd: "/w" })).mapping).toMatchObject({ workspace: "/w" });
  expect(draftOf(form({ workspace: "/w" })).mapping).toMatchObject({ cwd: "/w" });
});

test("only a real edit makes a form differ", () => {
  expect(isSame(form({ cwd: "/w", ref: "a" }), form({ ref: "a", model: "", cwd: "/w" }))).toBe(true);
  expect(isSame(form({ cwd: "/w" }), form({ cwd: "/w", model: "large" }))).toBe(false);
});

test("a remote agent's row counts only with an address, and editing a draft leaves the stored form alone", () => {
  const stored = form({ type: "a2a", agents: [{ url: "https://a.example", token_ref: "kept" }] });
  const draft = draftOf(stored);
  draft.mapping.agents?.push({ url: " ", token: "stray" });
  expect(isSame(draft, stored)).toBe(true);

  draft.mapping.agents?.forEach((agent) => (agent.token = "new"));
  expect(isSame(draft, stored)).toBe(false);
  expect(tidy(emptyForm("a2a")).mapping.agents).toBeUndefined();
  expect(tidy(draftOf(form({ type: "a2a", url: "b.example" }))).mapping.agents).toEqual([{ url: "b.example" }]);
});

test("allowances are sent only with the sandbox, and an emptied list is no edit", () => {
  const lists = { allow_read: [" ~/data ", ""], allow_host: [""], mcp: [] };
  expect(tidy(form({ isolation: "sandbox", ...lists }))).toEqual(
    form({ isolation: "sandbox", allow_read: ["~/data"] }),
  );
  expect(isSame(form({ isolation: "folder", ...lists }), form({ isolation: "folder" }))).toBe(true);
});
