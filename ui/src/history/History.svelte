<script lang="ts">
  import { untrack } from "svelte";
  import { app } from "../app.svelte";
  import { asProblem, call } from "../backend";
  import type { Day, ExportFormat, HistoryFilter, Problem, Tasks } from "../bindings";
  import { locale, t } from "../i18n";
  import { latestOnly } from "../latest";
  import Action from "../parts/Action.svelte";
  import Empty from "../parts/Empty.svelte";
  import Page from "../parts/Page.svelte";
  import ProblemNotice from "../parts/ProblemNotice.svelte";
  import Chart from "./Chart.svelte";
  import Task from "./Task.svelte";

  const OUTCOMES = ["completed", "failed", "unfinished"] as const;

  /** With a `task`, as from a notification, it opens at that one. */
  let { agent, task }: { agent: string | null; task: string | null } = $props();
  const filter: HistoryFilter = $state(untrack(() => ({ agent, outcome: null, search: task ?? "" })));
  /** The cursors that led here. The newest page, which has none, is the one that updates live. */
  let cursors = $state.raw<unknown[]>([]);
  let tasks = $state.raw<Tasks>();
  let days = $state.raw<Day[]>();
  let problem = $state<Problem>();
  /** The filter that `tasks` answers. A search through a long ledger takes a while. */
  let answered = $state("");
  const revision = $derived(app.view.agents.map(({ status }) => status.profile + status.ledger_revision).join());
  const searching = $derived(answered !== JSON.stringify(filter));
  const narrowed = $derived(searching || Object.values(filter).some(Boolean));
  const [listInTurn, countInTurn] = [latestOnly(), latestOnly()];

  $effect.pre(() => {
    void JSON.stringify(filter);
    cursors = [];
  });

  $effect(() => {
    if (cursors.length === 0) void revision;
    const asked = { filter: { ...filter }, cursor: cursors.at(-1) ?? null };
    listInTurn(async () => {
      try {
        [tasks, problem] = [await call("list_tasks", asked), undefined];
      } catch (error) {
        problem = asProblem(error);
      }
      answered = JSON.stringify(asked.filter);
    });
  });

  $effect(() => {
    void revision;
    const { agent } = filter;
    countInTurn(async () => (days = await call("count_days", { agent })));
  });

  function turnTo(path: unknown[]) {
    cursors = path;
    document.querySelector("main")?.scrollTo(0, 0);
  }

  async function save(format: ExportFormat) {
    const count = await call("export_tasks", { filter, format });
    if (count !== null) app.toast = t("history.exported", { count });
  }
</script>

<Page tab="history">
  {#if tasks?.entries.length === 0 && !narrowed && !problem}
    <Empty icon="waiting" title={t("history.empty")} message={t("history.empty_hint")} />
  {:else if tasks || problem || task}
    <Chart {days} />
    <div class="row" role="search">
      <input
        id="search"
        type="search"
        aria-label={t("history.search")}
        placeholder={t("history.search")}
        bind:value={filter.search}
      />
      {#if app.view.agents.length > 1}
        <select id="agent" aria-label="Agent" bind:value={filter.agent}>
          <option value={null}>{t("history.all_agents")}</option>
          {#each app.view.agents as { status } (status.profile)}
            <option value={status.profile}>{status.agent_name}</option>
          {/each}
        </select>
      {/if}
      <select id="outcome" aria-label={t("history.outcome")} bind:value={filter.outcome}>
        <option value={null}>{t("history.all_outcomes")}</option>
        {#each OUTCOMES as outcome (outcome)}<option value={outcome}>{t(`outcome.${outcome}`)}</option>{/each}
      </select>
    </div>

    {#if problem}
      <ProblemNotice {problem}>
        <Action class="small" run={() => call("reveal", { place: "home" })}>{t("mend.open_home")}</Action>
      </ProblemNotice>
    {:else if tasks?.entries.length}
      <div class="stack tight">
        <div class="row hint caption">
          <span class="grow">{t("history.record")}</span>
          <Action class="link" run={() => save("csv")}>{t("history.export", { format: "CSV" })}</Action>
          <Action class="link" run={() => save("json")}>{t("history.export", { format: "JSON" })}</Action>
        </div>
        <ul class="card divided" aria-busy={searching}>
          {#each tasks.entries as entry (entry.key)}
            <li><Task {entry} startsOpen={entry.row.task_run_id === task} /></li>
          {/each}
        </ul>
      </div>
      {#if cursors.length > 0 || tasks.next}
        <div class="row pages">
          <button disabled={cursors.length === 0} onclick={() => turnTo(cursors.slice(0, -1))}>
            {t("history.newer")}
          </button>
          <button disabled={!tasks.next} onclick={() => turnTo([...cursors, tasks?.next])}>{t("history.older")}</button>
        </div>
      {/if}
    {:else}
      <Empty icon={searching ? "spinner" : "search"} title={t(searching ? "history.searching" : "history.no_match")} />
    {/if}
    {#if tasks?.kept_since}
      <p class="hint">{t("history.kept_since", { time: new Date(tasks.kept_since).toLocaleDateString(locale()) })}</p>
    {/if}
  {/if}
</Page>

<style>
  select {
    flex: none;
    width: 128px;
  }

  ul {
    overflow: hidden;
  }

  .caption {
    gap: 12px;
    padding: 0 2px;
  }

  /* A quick search ends before this shows. */
  [aria-busy="true"] {
    opacity: 0.4;
    transition: opacity 0.2s 0.25s;
  }

  .pages {
    justify-content: center;
  }
</style>
