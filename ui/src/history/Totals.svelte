<script lang="ts">
  import type { Totals } from "../bindings";
  import { compact, count, locale, t, took } from "../i18n";
  import Chart from "./Chart.svelte";
  import { costOf } from "./cost";

  let { totals, isStale }: { totals: Totals | undefined; isStale: boolean } = $props();

  const figures = $derived.by(() => {
    if (!totals) return undefined;
    const { sums, success_rate: rate } = totals;
    // Rounded down, since one failure in a thousand is not 100%.
    const percent = (share: number) =>
      (Math.floor(share * 1000 + 1e-6) / 1000).toLocaleString(locale(), { style: "percent", maximumFractionDigits: 1 });
    const unknown = (without: number) => (without ? t("totals.unknown") : "–");
    return {
      tasks: count(sums.tasks),
      success: rate === null ? "–" : percent(rate),
      time: sums.duration_ms === null ? "–" : took(sums.duration_ms),
      tokens:
        sums.tokens === null ? unknown(sums.without_tokens) : (sums.without_tokens ? "≥ " : "") + compact(sums.tokens),
      cost: costOf(sums) ?? unknown(sums.without_cost),
    };
  });
</script>

<section id="totals" class="card" aria-label={t("totals.title")} aria-busy={isStale}>
  <dl>
    {#each ["tasks", "success", "time", "tokens", "cost"] as const as name (name)}
      <div>
        <dt class="hint">{t(`totals.${name}`)}</dt>
        <dd>{figures?.[name] ?? "–"}</dd>
      </div>
    {/each}
  </dl>
  <Chart {totals} />
</section>

<style>
  section {
    padding: 10px 16px 8px;
  }

  dl {
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 4px 14px;
  }

  dd {
    font-size: 16px;
    font-weight: 600;
    line-height: 1.4;
    white-space: nowrap;
  }
</style>
