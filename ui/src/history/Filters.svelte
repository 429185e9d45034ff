<script lang="ts">
  import { app } from "../app.svelte";
  import type { HistoryFilter } from "../bindings";
  import { say, t } from "../i18n";

  const OUTCOMES = ["completed", "failed", "unfinished"] as const;
  const PERIODS = ["all", "today", "this_week", "this_month", "last_month", "between"] as const;

  let { filter = $bindable() }: { filter: HistoryFilter } = $props();
  const between = $derived(typeof filter.period === "object" ? filter.period.between : undefined);

  function choose(period: (typeof PERIODS)[number]) {
    // Swedish writes a local date as the field wants it.
    const today = new Date().toLocaleDateString("sv");
    filter.period = period === "between" ? { between: { from: `${today.slice(0, 8)}01`, to: today } } : period;
  }
</script>

<div class="stack tight" role="search">
  <div class="row filters">
    <input
      id="search"
      type="search"
      aria-label={t("history.search")}
      placeholder={t("history.search")}
      bind:value={filter.search}
    />
    <select
      id="period"
      aria-label={t("history.period")}
      bind:value={() => (typeof filter.period === "object" ? "between" : filter.period), choose}
    >
      {#each PERIODS as period (period)}<option value={period}>{t(`period.${period}`)}</option>{/each}
    </select>
    <select id="outcome" aria-label={t("history.outcome")} bind:value={filter.outcome}>
      <option value={null}>{t("history.all_outcomes")}</option>
      {#each OUTCOMES as outcome (outcome)}<option value={outcome}>{t(`outcome.${outcome}`)}</option>{/each}
    </select>
    {#if app.view.agents.length > 1}
      <select id="agent" aria-label="Agent" bind:value={filter.agent}>
        <option value={null}>{t("history.all_agents")}</option>
        {#each app.view.agents as { status, title } (status.profile)}
          <option value={status.profile}>{say(title)}</option>
        {/each}
      </select>
    {/if}
  </div>
  {#if between}
    <div class="row dates">
      {#each ["from", "to"] as const as end (end)}
        <label class="muted" for={end}>{t(`history.${end}`)}</label>
        <input
          id={end}
          type="date"
          max="9999-12-31"
          value={between[end] ?? ""}
          oninput={({ currentTarget }) => (between[end] = currentTarget.value || null)}
        />
      {/each}
    </div>
  {/if}
</div>

<style>
  .filters {
    flex-wrap: wrap;
    gap: 6px;
  }

  #search {
    flex: 20 1 190px;
  }

  select {
    flex: 1 0 auto;
    width: auto;
  }

  #agent {
    flex-basis: 112px;
    width: 112px;
  }

  .dates {
    justify-content: flex-end;
  }

  .dates input {
    width: 130px;
  }
</style>
