<script lang="ts">
  import { onMount, tick } from "svelte";
  import { app } from "../app.svelte";
  import { asProblem, call } from "../backend";
  import type { ExportFormat, Problem } from "../bindings";
  import { locale, t } from "../i18n";
  import { latestOnly } from "../latest";
  import Action from "../parts/Action.svelte";
  import Empty from "../parts/Empty.svelte";
  import Page from "../parts/Page.svelte";
  import ProblemNotice from "../parts/ProblemNotice.svelte";
  import Filters from "./Filters.svelte";
  import { everything, place } from "./place.svelte";
  import Row from "./Row.svelte";
  import Totals from "./Totals.svelte";

  const here = $state(place(app.previous.screen === "task"));
  const { tasks, cursors } = $derived(here);
  let problem = $state<Problem>();
  const wanted = $derived(JSON.stringify(here.filter));
  const revision = $derived(app.view.agents.map(({ status }) => status.profile + status.ledger_revision).join());
  const searching = $derived(here.listed !== wanted);
  const narrowed = $derived(searching || wanted !== JSON.stringify(everything()));
  const [listInTurn, totalInTurn] = [latestOnly(), latestOnly()];
  const main = () => document.querySelector("main");

  $effect.pre(() => {
    if (searching && cursors.length > 0) here.cursors = [];
  });

  $effect(() => {
    if (cursors.length === 0) void revision;
    const [asked, filter, cursor] = [wanted, $state.snapshot(here.filter), cursors.at(-1) ?? null];
    listInTurn(async () => {
      try {
        [here.tasks, problem] = [await call("list_tasks", { filter, cursor }), undefined];
      } catch (error) {
        problem = asProblem(error);
      }
      here.listed = asked;
    });
  });

  $effect(() => {
    void revision;
    const [asked, filter] = [wanted, $state.snapshot(here.filter)];
    totalInTurn(async () => {
      // A ledger that cannot be read is the list's problem too.
      here.totals = await call("total_tasks", { filter }).catch(() => undefined);
      here.totalled = asked;
    });
  });

  onMount(async () => {
    if (!here.left) return;
    await tick();
    main()?.scrollTo(0, here.left.scrolled);
    const index = tasks?.entries.findIndex(({ key }) => key === here.left?.key);
    document.querySelectorAll<HTMLElement>("#tasks button")[index ?? -1]?.focus();
  });

  function turnTo(path: unknown[]) {
    here.cursors = path;
    main()?.scrollTo(0, 0);
  }

  async function save(format: ExportFormat) {
    const count = await call("export_tasks", { filter: here.filter, format });
    if (count !== null) app.toast = t("history.exported", { count });
  }
</script>

<Page tab="history">
  {#if tasks?.entries.length === 0 && !narrowed && !problem}
    <Empty icon="waiting" title={t("history.empty")} message={t("history.empty_hint")} />
  {:else if tasks || problem}
    <Filters bind:filter={here.filter} />
    {#if problem}
      <ProblemNotice {problem}>
        <Action class="small" run={() => call("reveal", { place: "home" })}>{t("mend.open_home")}</Action>
      </ProblemNotice>
    {:else if tasks?.entries.length}
      <Totals totals={here.totals} isStale={here.totalled !== wanted} />
      <div class="stack tight">
        <div class="row hint caption">
          <span class="grow">{t("history.record")}</span>
          <Action class="link" run={() => save("csv")}>{t("history.export", { format: "CSV" })}</Action>
          <Action class="link" run={() => save("json")}>{t("history.export", { format: "JSON" })}</Action>
        </div>
        <ul id="tasks" class="card divided" aria-busy={searching}>
          {#each tasks.entries as entry (entry.key)}
            <li onclickcapture={() => (here.left = { key: entry.key, scrolled: main()?.scrollTop ?? 0 })}>
              <Row {entry} />
            </li>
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
  ul {
    overflow: hidden;
  }

  .caption {
    gap: 12px;
    padding: 0 2px;
  }

  .pages {
    justify-content: center;
  }
</style>
