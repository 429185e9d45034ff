<!-- @component Why a result has not arrived yet, or may not have. -->
<script lang="ts">
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import type { TaskChoice, TaskState } from "../bindings";
  import { say, t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import Notice from "../parts/Notice.svelte";

  let { which, state }: { which: TaskChoice; state: TaskState } = $props();
  const status = $derived(app.agent(which.agent)?.status);
  const isThis = ({ task_run_id }: { task_run_id: string }) => task_run_id === which.task;
  const error = $derived(status?.waiting_results.find(isThis)?.error);
  const kept = $derived(status?.unconfirmed.find(isThis));
</script>

{#if state === "delivering" && error}
  <Notice tone="warning" cause={t("page.undelivered")} next={say(error)} />
{:else if state === "unconfirmed"}
  <Notice tone="warning" cause={t("page.unconfirmed")} next={kept?.reason}>
    {#if kept}
      <Action class="small" run={() => call("reveal", { place: { task: which } })}>{t("kept.open")}</Action>
    {/if}
  </Notice>
{/if}
