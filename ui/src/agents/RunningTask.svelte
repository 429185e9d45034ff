<script lang="ts">
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import type { RunningTask } from "../bindings";
  import { since } from "../clock";
  import { duration, say, t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import Icon from "../parts/Icon.svelte";

  let { agent, task }: { agent: string; task: RunningTask } = $props();
  let cancelled = $state(false);
  const progress = $derived.by(() => {
    if (cancelled) return t("task.cancelling");
    return task.progress ? say(task.progress) : t(task.started_at ? "task.running" : "task.waiting");
  });

  async function cancel() {
    const which = { agent, task: task.task_run_id };
    if (!(await app.confirm(t("task.cancel_title"), t("task.cancel_message"), t("task.cancel_yes")))) return;
    await call("cancel_task", which);
    cancelled = true;
  }
</script>

<div class="task">
  <Icon name={task.started_at ? "spinner" : "waiting"} tone="busy" />
  <div class="grow">
    <p class="one-line" title={progress}>{progress}</p>
    <p class="one-line hint selectable">{task.task_run_id}</p>
  </div>
  {#if task.started_at}<span class="muted">{duration(since(task.started_at))}</span>{/if}
  <Action class="small" disabled={cancelled} run={cancel}>{t("common.cancel")}</Action>
</div>

<style>
  .task {
    display: flex;
    align-items: center;
    gap: 10px;
    padding: 8px 12px;
    border-radius: 8px;
    background: var(--busy-wash);
  }
</style>
