<script lang="ts">
  import type { Day } from "../bindings";
  import { locale, t } from "../i18n";

  let { days = [] }: { days: Day[] | undefined } = $props();
  const tallest = $derived(Math.max(1, ...days.map((day) => day.completed + day.failed)));
  const total = (outcome: "completed" | "failed") => days.reduce((sum, day) => sum + day[outcome], 0);

  function describe({ date, completed, failed }: Day) {
    const day = new Date(`${date}T12:00`).toLocaleDateString(locale(), { month: "short", day: "numeric" });
    return t("history.day", { day, completed, failed });
  }
</script>

<figure class="card">
  <figcaption>
    <p class="hint">{t("history.last_days")}</p>
    <p class="totals">
      {#each ["completed", "failed"] as const as outcome (outcome)}
        <span>
          <strong>{days.length ? total(outcome).toLocaleString(locale()) : "–"}</strong>
          <span class="hint"><i class={outcome}></i>{t(`outcome.${outcome}`)}</span>
        </span>
      {/each}
    </p>
  </figcaption>
  <div class="bars">
    {#each days as day (day.date)}
      <div class="day" role="img" title={describe(day)} aria-label={describe(day)}>
        {#each ["failed", "completed"] as const as outcome (outcome)}
          {#if day[outcome]}<div class={outcome} style:height="{(100 * day[outcome]) / tallest}%"></div>{/if}
        {/each}
      </div>
    {/each}
  </div>
</figure>

<style>
  figure {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 24px;
    padding: 10px 16px;
  }

  figcaption {
    flex: none;
  }

  .totals {
    display: flex;
    gap: 16px;
  }

  strong {
    font-size: 19px;
  }

  i {
    display: inline-block;
    width: 7px;
    height: 7px;
    margin: 0 4px 1px 3px;
    border-radius: 2px;
  }

  .bars {
    display: flex;
    flex: 0 1 260px;
    gap: 4px;
    height: 46px;
  }

  .day {
    display: flex;
    flex: 1;
    flex-direction: column;
    justify-content: flex-end;
    gap: 1px;
    border-bottom: 2px solid var(--line);
  }

  .day > div {
    min-height: 2px;
    border-radius: 2px;
  }

  .completed {
    background: var(--good);
  }

  .failed {
    background: var(--bad);
  }
</style>
