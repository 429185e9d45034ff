<script lang="ts">
  import { untrack } from "svelte";
  import { app } from "../app.svelte";
  import type { Entry } from "../bindings";
  import { moment, t, took } from "../i18n";
  import { dollars } from "../i18n/format";
  import Icon from "../parts/Icon.svelte";
  import TaskDetails from "./TaskDetails.svelte";

  const LOOKS = {
    completed: { name: "done", tone: "good" },
    failed: { name: "failed", tone: "bad" },
    unfinished: { name: "waiting", tone: "muted" },
  } as const;

  let { entry, startsOpen }: { entry: Entry; startsOpen: boolean } = $props();
  let open = $state(untrack(() => startsOpen));
  const { row } = $derived(entry);
  const status = $derived(app.agent(entry.agent)?.status);
  const isThis = ({ task_run_id }: { task_run_id: string }) => task_run_id === row.task_run_id;
  const running = $derived(row.outcome === "unfinished" && status?.running_tasks.some(isThis));
  const outcome = $derived(
    t(running ? "task.running" : row.unconfirmed ? "outcome.unconfirmed" : `outcome.${row.outcome}`),
  );
  const facts = $derived([
    row.summary && outcome,
    app.view.agents.length > 1 && status?.agent_name,
    row.duration_ms !== null && took(row.duration_ms),
    row.artifact_ids.length > 0 && t("history.files", { count: row.artifact_ids.length }),
    row.cost_usd !== null && dollars(row.cost_usd),
    !row.summary && row.task_run_id,
  ]);
</script>

<details bind:open>
  <summary>
    <span class="mark">
      {#if running}<Icon name="working" tone="busy" />{:else if row.unconfirmed}<Icon
          name="alert"
          tone="warning"
        />{:else}<Icon {...LOOKS[row.outcome]} />{/if}
    </span>
    <span class="grow">
      <span class={["words", open ? "verbatim" : "one-line"]}>{row.summary || outcome}</span>
      <span class="words hint one-line">
        {#if status?.undelivered.some(isThis)}<span class="warning">{t("history.kept")} · </span>{/if}
        {facts.filter(Boolean).join(" · ")}
      </span>
    </span>
    {#if row.at}<time class="hint" datetime={row.at}>{moment(row.at)}</time>{/if}
  </summary>
  {#if open}<TaskDetails {entry} />{/if}
</details>

<style>
  summary {
    display: flex;
    align-items: flex-start;
    gap: 10px;
    padding: 9px 16px;
    border-radius: 9px;
    outline-offset: -2px;
  }

  details:not([open]):hover {
    background: rgb(128 128 128 / 7%);
  }

  .mark,
  time {
    display: flex;
    flex: none;
    padding-top: 2px;
  }

  .words {
    display: block;
  }
</style>
