import { app } from "../app.svelte";
import { call } from "../backend";
import type { ExecutorForm, Flaw, Installation, Mapping } from "../bindings";
import { say, t } from "../i18n";
import { draftOf, emptyForm, isSame, tidy } from "./form";
import { KINDS, type Kind } from "./kinds";

/** A folder that holds nothing else, because whoever sends a task may learn what is in it. */
const SUGGESTED_FOLDER = "~/a2a-workspace";

/** The executor form's state. Each kind has a draft of its own, so that a look at another card loses nothing. */
export class Editor {
  kind = $state.raw<Kind>();
  /** By kind; absent while it is being looked for. */
  installations = $state<Record<string, Installation | null | undefined>>({});
  /** What the drafts began as. */
  loaded = $state.raw<ExecutorForm | null>(null);
  flaw = $state.raw<Flaw | null>(null);
  /** An empty field is no error until the form has been sent. */
  sent = $state(false);
  /** Settles once the draft has the defaults that take a while to find. */
  defaults: Promise<unknown> = Promise.resolve();
  /** The optional kinds that have been found or chosen. A card stays once it is there. */
  #offered = $state<Record<string, boolean>>({});
  #drafts = $state(Object.fromEntries(KINDS.map(({ id }) => [id, emptyForm(id)])));

  constructor(
    readonly agent: string,
    stored: ExecutorForm | null,
  ) {
    this.load(stored);
  }

  get cards(): Kind[] {
    return KINDS.filter(({ id, isOptional }) => !isOptional || this.#offered[id]);
  }

  /** The kinds without a card, of which it is known that they are not installed. */
  get absent(): Kind[] {
    return KINDS.filter((kind) => !this.cards.includes(kind) && this.installations[kind.id] !== undefined);
  }

  get draft(): ExecutorForm {
    return this.#drafts[this.kind?.id ?? ""] ?? emptyForm("");
  }

  get form(): ExecutorForm {
    return tidy(this.draft);
  }

  get edited(): boolean {
    return !isSame(this.kind ? this.draft : null, this.loaded);
  }

  /** The form is not sent while one of these is empty. */
  get required(): (keyof Mapping)[] {
    return app.view.required_fields[this.kind?.id ?? ""] ?? [];
  }

  /** The name of the folder's field, for a kind that needs one. */
  get folder() {
    return this.required.find((field) => field === "cwd" || field === "workspace");
  }

  /** The first kind that is installed and ready to work, once it is known of all before it that they are not. */
  get suggested(): Kind | undefined {
    for (const kind of KINDS.filter(({ caption }) => !caption)) {
      const found = this.installations[kind.id];
      if (found === undefined) return;
      if (found?.program && !found.problem && found.login !== "logged_out") return kind;
    }
  }

  get missing(): (keyof Mapping)[] {
    const { mapping } = this.form;
    return this.required.filter((field) => mapping[field] === undefined);
  }

  load(stored: ExecutorForm | null) {
    this.loaded = stored;
    if (!stored) return;
    this.#drafts[stored.mapping.type] = draftOf(stored);
    this.choose(KINDS.find(({ id }) => id === stored.mapping.type));
  }

  choose(kind: Kind | undefined) {
    [this.kind, this.flaw, this.sent] = [kind, null, false];
    if (kind) this.#offered[kind.id] = true;
    const stored = this.loaded?.mapping;
    if (!this.folder || kind?.id === stored?.type) return;
    this.draft.mapping[this.folder] ??= stored?.cwd ?? stored?.workspace ?? SUGGESTED_FOLDER;
  }

  errorOf(field: keyof Mapping): string | undefined {
    if (this.missing.includes(field)) return this.sent ? t("field.required") : undefined;
    const problem = this.flaw?.field === field && !this.flaw.creatable ? this.flaw.problem : undefined;
    return problem && `${say(problem.cause)} ${say(problem.next)}`;
  }

  /** Whether the form can be tested and saved. */
  async check(): Promise<boolean> {
    await this.defaults;
    const { kind, form } = this;
    const flaw = kind && this.missing.length === 0 ? await call("check_executor", { agent: this.agent, form }) : null;
    if (kind === this.kind) this.flaw = flaw;
    return kind !== undefined && this.missing.length === 0 && !flaw;
  }

  async inspect({ id }: Kind) {
    const form = tidy(this.#drafts[id] ?? emptyForm(id));
    this.installations[id] = undefined;
    this.installations[id] = (await app.attempt(call("inspect_executor", { agent: this.agent, form }))) ?? null;
    if (this.installations[id]?.program) this.#offered[id] = true;
  }
}
