<script lang="ts">
  import { app } from "../app.svelte";
  import type { RunningTask } from "../bindings";
  import { since } from "../clock";
  import { duration, say, t } from "../i18n";
  import Icon from "../parts/Icon.svelte";
  import Cancel from "../task/Cancel.svelte";

  let { agent, task }: { agent: string; task: RunningTask } = $props();
  let cancelled = $state(false);
  const title = $derived(app.agent(agent)?.titles[task.task_run_id] ?? t("task.untitled"));
  const progress = $derived.by(() => {
    if (cancelled) return t("task.cancelling");
    return task.progress ? say(task.progress) : t(task.started_at ? "task.running" : "task.waiting");
  });
</script>

<div class="task">
  <button class="whole-row grow" onclick={() => app.go({ screen: "task", agent, task: task.task_run_id })}>
    <Icon name={task.started_at ? "spinner" : "waiting"} tone="busy" />
    <span class="grow">
      <span class="line one-line" {title}>{title}</span>
      <span class="line one-line hint" title={progress}>{progress}</span>
    </span>
    {#if task.started_at}<span class="muted time">{duration(since(task.started_at))}</span>{/if}
  </button>
  <Cancel {agent} task={task.task_run_id} bind:cancelled />
</div>

<style>
  .task {
    display: flex;
    align-items: center;
    gap: 4px;
    padding-right: 12px;
    border-radius: 8px;
    background: var(--busy-wash);
  }

  button.whole-row {
    flex: 1;
    gap: 10px;
    padding: 8px 8px 8px 12px;
    border-radius: 8px;
  }

  .line {
    display: block;
  }

  .time {
    flex: none;
  }
</style>
