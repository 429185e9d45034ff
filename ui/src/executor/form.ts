import type { ExecutorForm, Mapping, RemoteAgent } from "../bindings";

const LARGEST_COUNT = 2 ** 31;
export const ALLOWANCES = ["allow_read", "allow_write", "allow_host"] as const;

export function emptyForm(type: string): ExecutorForm {
  return { mapping: { type, env: {}, args: [], ...(type === "a2a" && { agents: [{ url: "" }] }) }, env: [] };
}

/** A copy to edit, with the folder under the name that its kind uses: the engine reads either. */
export function draftOf({ mapping, env }: ExecutorForm): ExecutorForm {
  const { cwd, workspace, ...others } = mapping;
  const folder = { [mapping.type === "hermes" ? "workspace" : "cwd"]: cwd ?? workspace };
  // A hand-written mapping may name its one remote agent in `url`.
  const agents = (mapping.agents ?? [{ url: mapping.url ?? "" }]).map((agent) => ({ ...agent }));
  const remote = mapping.type === "a2a" && { agents, url: undefined };
  const allowances = Object.fromEntries(ALLOWANCES.map((field) => [field, mapping[field]?.slice()]));
  return {
    mapping: { ...others, ...folder, ...remote, ...allowances, args: [...(mapping.args ?? [])] },
    env: env.map((row) => ({ ...row })),
  };
}

/** What is sent: nothing that was left blank, and only numbers that the engine can read and judge. */
export function tidy({ mapping, env }: ExecutorForm): ExecutorForm {
  const fields = Object.entries(mapping).map(([name, value]) => [name, tidyValue(name, value, mapping)] as const);
  const filled = fields.filter(([, value]) => value !== "" && value !== null && value !== undefined);
  return {
    mapping: { ...Object.fromEntries(filled.sort()), env: {} } as Mapping,
    env: env.map((row) => ({ ...row, name: row.name.trim() })).filter((row) => row.name || row.value),
  };
}

export function isSame(one: ExecutorForm | null, other: ExecutorForm | null): boolean {
  const spelled = (form: ExecutorForm | null) => JSON.stringify(form && tidy(draftOf(form)));
  return spelled(one) === spelled(other);
}

function tidyValue(name: string, value: unknown, { isolation }: Mapping): unknown {
  // The draft keeps its allowances, for when the sandbox is chosen again.
  if (ALLOWANCES.some((field) => field === name)) return isolation === "sandbox" ? tidyNames(value) : undefined;
  if (name === "mcp") return (value as string[] | undefined)?.length ? value : undefined;
  if (typeof value === "string") return value.trim();
  if (name === "agents") return tidyAgents(value as RemoteAgent[]);
  // A row that was added and never typed in is `undefined`; an empty argument is a real one.
  if (Array.isArray(value)) return value.filter((item) => item !== undefined);
  if (typeof value !== "number" || name.endsWith("_cost_cap")) return value;
  return Math.min(Math.max(Math.trunc(value), 0), LARGEST_COUNT);
}

function tidyNames(names: unknown): string[] | undefined {
  const typed = (names as string[] | undefined)?.map((name) => name.trim()).filter((name) => name);
  return typed?.length ? typed : undefined;
}

function tidyAgents(agents: RemoteAgent[]): RemoteAgent[] | undefined {
  const tidied = agents.map(({ url, token_ref, token }) => ({ url: url.trim(), token_ref, token: token || undefined }));
  const named = tidied.filter(({ url }) => url);
  return named.length ? named : undefined;
}
