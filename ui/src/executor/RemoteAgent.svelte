<!-- @component One remote agent's address and token, and the card that it shows. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { asProblem, call } from "../backend";
  import type { Problem, RemoteCard } from "../bindings";
  import { t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import Field from "../parts/Field.svelte";
  import Icon from "../parts/Icon.svelte";
  import ProblemNotice from "../parts/ProblemNotice.svelte";
  import type { Editor } from "./editor.svelte";

  let { editor, index, onremove }: { editor: Editor; index: number; onremove?: () => void } = $props();
  const { mapping } = $derived(editor.draft);
  const remote = $derived(mapping.agents?.[index] ?? { url: "" });
  let found = $state.raw<{ card?: RemoteCard; problem?: Problem | null; looking?: true }>({});
  // What is wrong with the address itself, the form says below.
  const problem = $derived(found.problem?.code === editor.flaw?.problem.code ? undefined : found.problem);

  $effect(() => {
    void mapping.allow_http;
    void untrack(lookUp);
  });

  /** Never while the address is being typed: each half of it would be called, and with the token. */
  async function lookUp() {
    if (!remote.url.trim()) return;
    const mine = (found = { looking: true });
    const asked = { agent: editor.agent, remote, allow_http: mapping.allow_http ?? false };
    const reply = await call("look_up_remote", asked).then(
      (card) => ({ card, problem: card.problem }),
      (error) => ({ problem: asProblem(error) }),
    );
    if (found === mine) found = reply;
  }

  /** A stored token belongs to the address that it was saved with. */
  function setUrl(url: string) {
    remote.url = url;
    remote.token_ref = editor.loaded?.mapping.agents?.find((saved) => saved.url === url.trim())?.token_ref;
    found = {};
  }
</script>

<div class="stack tight">
  <div class="fields">
    <Field id="remote-url-{index}" label={t("remote.url")}>
      {#snippet children(control)}
        <input
          {...control}
          aria-invalid={!!editor.errorOf("agents") && !found.card}
          placeholder="http://127.0.0.1:9900"
          bind:value={() => remote.url, setUrl}
          onchange={lookUp}
        />
      {/snippet}
    </Field>
    <Field id="remote-token-{index}" label={t("remote.token")}>
      {#snippet children(control)}
        <input
          {...control}
          type="password"
          placeholder={t(remote.token_ref ? "field.env_kept" : "remote.token_optional")}
          bind:value={remote.token}
          onchange={lookUp}
        />
        {#if onremove}
          <button type="button" class="icon" aria-label={t("field.remove")} onclick={onremove}>
            <Icon name="close" size={14} />
          </button>
        {/if}
      {/snippet}
    </Field>
  </div>
  {#if found.looking}
    <p class="row hint" role="status"><Icon name="spinner" size={12} />{t("remote.looking")}</p>
  {:else if found.card}
    {const { name, protocol, streaming, description, skills } = $derived(found.card)}
    <div class="card" role="status">
      <p class="row">
        <Icon name={problem ? "alert" : "check"} tone={problem ? "warning" : "good"} size={14} />
        <strong class="grow one-line">{name}</strong>
        <span class="hint">Agent2Agent {protocol}{streaming ? ` · ${t("remote.streams")}` : ""}</span>
      </p>
      <p class="hint selectable">{description}</p>
      {#if skills.length}<p class="hint one-line">{t("remote.skills", { skills: skills.join(" · ") })}</p>{/if}
    </div>
  {/if}
  {#if problem}
    <ProblemNotice {problem} tone="warning">
      <Action class="small" run={lookUp}>{t("mend.retry")}</Action>
    </ProblemNotice>
  {/if}
</div>

<style>
  .fields {
    display: grid;
    grid-template-columns: 3fr 2fr;
    gap: 8px;
  }

  .card {
    padding: 8px 12px;
  }

  strong {
    font-weight: 600;
  }
</style>
