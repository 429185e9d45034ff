<script lang="ts">
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import type { Entry, Trail } from "../bindings";
  import { locale, t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import Copy from "../parts/Copy.svelte";
  import Icon from "../parts/Icon.svelte";

  const EVENTS = ["task_pulled", "task_started", "task_completed", "task_failed"] as const;

  let { entry }: { entry: Entry } = $props();
  const { row, agent } = $derived(entry);
  const { task_run_id: task, position } = $derived(row);
  let trail = $state<Trail>();

  $effect(() => void app.attempt(call("trail_of", { agent, task, position })).then((found) => (trail = found)));

  function nameOf(event: string) {
    const known = EVENTS.find((name) => name === event);
    return known ? t(`event.${known}`) : event;
  }

  const exact = (time: string) =>
    new Date(time).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" });
</script>

<div class="stack">
  <dl class="facts">
    {#each trail?.timeline ?? [] as { event, at }, index (index)}
      <dt>{nameOf(event)}</dt>
      <dd>{at && exact(at)}</dd>
    {/each}
    <dt>{t("history.task_id")}</dt>
    <dd><Copy text={task} /></dd>
    {#if row.conversation_id}
      <dt>{t("history.conversation")}</dt>
      <dd><Copy text={row.conversation_id} /></dd>
    {/if}
    {#if row.artifact_ids.length > 0}
      <dt>{t("history.artifacts")}</dt>
      <dd>
        {#each row.artifact_ids as id, index (index)}<Copy text={id} />{/each}
      </dd>
    {/if}
    {#if row.input_tokens !== null || row.output_tokens !== null}
      <dt>{t("history.usage")}</dt>
      <dd>{t("history.tokens", { input: row.input_tokens ?? 0, output: row.output_tokens ?? 0 })}</dd>
    {/if}
  </dl>
  {#if trail?.has_files}
    <div>
      <Action class="small" run={() => call("reveal", { place: { task: { agent, task } } })}>
        <Icon name="folder" size={14} />{t("kept.open")}
      </Action>
    </div>
  {/if}
</div>

<style>
  .stack {
    gap: 10px;
    padding: 2px 16px 14px 42px;
    font-size: 12px;
  }
</style>
