<!-- @component The fields of an Agent2Agent executor. -->
<script lang="ts">
  import { t } from "../i18n";
  import Segments from "../parts/Segments.svelte";
  import type { Editor } from "./editor.svelte";
  import Limits from "./Limits.svelte";
  import RemoteAgent from "./RemoteAgent.svelte";

  const MOST_AGENTS = 8;
  const MODES = ["first", "all"] as const;

  let { editor }: { editor: Editor } = $props();
  const { mapping } = $derived(editor.draft);
  const agents = $derived(mapping.agents ?? []);
  const mode = $derived(mapping.mode ?? "first");
  const offersHttp = $derived(mapping.allow_http !== undefined || editor.flaw?.problem.code === "remote_plain_http");
</script>

{#each agents as remote, index (remote)}
  <RemoteAgent {editor} {index} onremove={agents.length > 1 ? () => agents.splice(index, 1) : undefined} />
{/each}
{#if editor.errorOf("agents")}<p class="bad hint" role="alert">{editor.errorOf("agents")}</p>{/if}
{#if offersHttp}
  <label class="row">
    <input
      type="checkbox"
      bind:checked={() => mapping.allow_http ?? false, (allowed) => (mapping.allow_http = allowed || undefined)}
    />
    {t("remote.allow_http")}
  </label>
{/if}
{#if agents.length < MOST_AGENTS}
  <div><button type="button" class="link" onclick={() => agents.push({ url: "" })}>{t("remote.add")}</button></div>
{/if}
{#if agents.length > 1}
  <Segments
    name="mode"
    label={t("remote.mode")}
    options={MODES.map((value) => ({ value, label: t(`fan_out.${value}`) }))}
    hint={t(`fan_out.${mode}_hint`)}
    bind:value={() => mode, (chosen) => (mapping.mode = chosen)}
  />
{/if}
<div class="card"><Limits {editor} /></div>

<style>
  p {
    color: var(--bad);
  }
</style>
