<script lang="ts">
  import type { TaskChoice, TaskOverview } from "../bindings";
  import { locale, t } from "../i18n";
  import Copy from "../parts/Copy.svelte";
  import Disclosure from "../parts/Disclosure.svelte";

  let { which, task }: { which: TaskChoice; task: TaskOverview } = $props();

  const exact = (time: string) =>
    new Date(time).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" });
</script>

<Disclosure label={t("agent.details")}>
  <dl class="facts">
    {#each ["received_at", "started_at", "ended_at"] as const as event (event)}
      {const time = $derived(task[event])}
      {#if time}
        <dt>{t(`event.${event}`)}</dt>
        <dd>{exact(time)}</dd>
      {/if}
    {/each}
    {#if task.executor}
      <dt>{t("agent.executor")}</dt>
      <dd>{task.executor}</dd>
    {/if}
    <dt>{t("history.task_id")}</dt>
    <dd><Copy text={which.task} /></dd>
    {#if task.conversation_id}
      <dt>{t("history.conversation")}</dt>
      <dd><Copy text={task.conversation_id} /></dd>
    {/if}
    {#if task.artifact_ids.length > 0}
      <dt>{t("history.artifacts")}</dt>
      <dd>
        {#each task.artifact_ids as id, index (index)}<Copy text={id} />{/each}
      </dd>
    {/if}
  </dl>
</Disclosure>

<style>
  dl {
    padding-left: 17px;
    font-size: 12px;
  }
</style>
