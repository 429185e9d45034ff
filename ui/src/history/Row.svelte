<!-- @component One attempt at a task, which opens its page. A `brief` one has only its title and time. -->
<script lang="ts">
  import { app } from "../app.svelte";
  import type { Entry, TaskState } from "../bindings";
  import { moment, say, t, took } from "../i18n";
  import { dollars } from "../i18n/format";
  import { plain } from "../markdown/parse";
  import Icon from "../parts/Icon.svelte";
  import { LOOKS } from "../task/looks";

  let { entry, brief = false }: { entry: Entry; brief?: boolean } = $props();
  const { task, agent } = $derived(entry);
  const view = $derived(app.agent(agent));
  const status = $derived(view?.status);
  const isThis = ({ task_run_id }: { task_run_id: string }) => task_run_id === task.task_run_id;
  const standing: TaskState = $derived.by(() => {
    if (task.outcome !== "unfinished") return task.unconfirmed ? "unconfirmed" : task.outcome;
    const running = status?.running_tasks.find(isThis);
    if (running) return running.started_at ? "running" : "waiting";
    return status?.waiting_results.some(isThis) ? "delivering" : "unknown";
  });
  const { icon, tone, label } = $derived(LOOKS[standing]);
  const summary = $derived(task.outcome === "failed" ? task.summary : plain(task.summary));
  const title = $derived(task.title || summary || t("task.untitled"));
  const remark = $derived(status?.undelivered.some(isThis) ? t("history.kept") : standing !== "completed" && t(label));
  const facts = $derived(
    [task.requester, app.view.agents.length > 1 && view && say(view.title), task.title && summary].filter(Boolean),
  );
  const spent = $derived([
    task.duration_ms !== null && took(task.duration_ms),
    task.cost_usd !== null && dollars(task.cost_usd),
  ]);
  const files = $derived(
    task.file_names.join(" · ") ||
      (task.artifact_ids.length > 0 && t("history.files", { count: task.artifact_ids.length })),
  );

  const open = () =>
    app.go({ screen: "task", agent, task: task.task_run_id, at: task.outcome === "unfinished" ? null : task.at });
</script>

<button class="whole-row" onclick={open}>
  <span class="mark" role="img" aria-label={t(label)}><Icon name={icon} {tone} /></span>
  <span class="grow">
    <span class="line">
      <span class="grow one-line" {title}>{title}</span>
      {#if task.at}<time class="hint" datetime={task.at}>{moment(task.at)}</time>{/if}
    </span>
    {#if !brief}
      <span class="line hint">
        <span class="grow one-line">
          {#if remark || !facts.length}<span class={[remark && tone]}>{remark || t(label)}</span>{/if}
          {remark && facts.length ? "·" : ""}
          {facts.join(" · ")}
        </span>
        <span class="spent">{spent.filter(Boolean).join(" · ")}</span>
      </span>
      {#if files}<span class="files hint">
          <Icon name="file" size={12} /><span class="one-line">{files}</span>
        </span>{/if}
    {/if}
  </span>
</button>

<style>
  button.whole-row {
    align-items: flex-start;
    gap: 10px;
    width: 100%;
    padding: 9px 16px;
  }

  .mark {
    display: flex;
    flex: none;
    padding-top: 2px;
  }

  .line {
    display: flex;
    align-items: baseline;
    gap: 16px;
  }

  time,
  .spent {
    flex: none;
  }

  .files {
    display: flex;
    align-items: center;
    gap: 4px;
  }
</style>
