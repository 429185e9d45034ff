<script lang="ts">
  import type { DayTotals, Totals } from "../bindings";
  import { count, locale, t } from "../i18n";
  import { costOf } from "./cost";

  let { totals }: { totals: Totals | undefined } = $props();
  let chosen = $state<"cost" | "tasks">();
  /** The day under the pointer, or that the arrow keys have reached. */
  let pointed = $state<number>();
  const days = $derived(totals?.days ?? []);
  const measure = $derived(chosen ?? (days.some(({ sums }) => sums.cost_usd) ? "cost" : "tasks"));
  const tallest = $derived(
    Math.max(...days.map(({ sums }) => (measure === "cost" ? (sums.cost_usd ?? 0) : sums.tasks))),
  );
  const caption = $derived.by(() => {
    const [day, first, last] = [days[pointed ?? -1], days[0], days.at(-1)];
    if (day) return describe(day);
    const range = first && last && [...new Set([nameOf(first), nameOf(last)])].join(" – ");
    const unknown = totals?.sums.cost_usd !== null && totals?.sums.without_cost;
    return [range, unknown && t("chart.without_cost", { count: unknown })].filter(Boolean).join(" · ");
  });

  function nameOf({ date }: DayTotals) {
    const day = new Date(`${date}T12:00`);
    const year = day.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
    return day.toLocaleDateString(locale(), { year, month: "short", day: "numeric" });
  }

  function describe(day: DayTotals) {
    const { completed, failed, without_cost } = day.sums;
    const cost = costOf(day.sums) ?? (without_cost > 0 && t("cost.unknown"));
    const outcomes = t("chart.day", { day: nameOf(day), completed: count(completed), failed: count(failed) });
    return [outcomes, cost].filter(Boolean).join(" · ");
  }

  function parts({ sums }: DayTotals) {
    const { cost_usd: cost, completed, failed, tasks } = sums;
    const amounts = measure === "cost" ? { cost } : { unfinished: tasks - completed - failed, failed, completed };
    return Object.entries(amounts).flatMap(([name, amount]) => (amount ? { name, share: amount / tallest } : []));
  }

  function onkeydown({ key }: KeyboardEvent) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step) pointed = Math.min(days.length - 1, Math.max(0, (pointed ?? days.length) + step));
  }
</script>

<figure>
  <div
    class="bars"
    role="slider"
    tabindex="0"
    aria-label={t(`chart.${measure}`)}
    aria-valuemax={days.length - 1}
    aria-valuenow={pointed ?? days.length - 1}
    aria-valuetext={caption}
    {onkeydown}
    onblur={() => (pointed = undefined)}
    onpointerleave={() => (pointed = undefined)}
  >
    {#each days as day, index (day.date)}
      <div class={["day", { pointed: index === pointed }]} role="presentation" onpointerenter={() => (pointed = index)}>
        {#if measure === "cost" && day.sums.cost_usd === null && day.sums.without_cost}<div class="unknown"></div>{/if}
        {#each parts(day) as { name, share } (name)}<div class={name} style:height="{100 * share}%"></div>{/each}
      </div>
    {/each}
  </div>
  <figcaption class="row hint">
    <span class="grow one-line" title={caption}>{caption}</span>
    {#each ["cost", "tasks"] as const as name (name)}
      <button class="link" aria-pressed={name === measure} onclick={() => (chosen = name)}>{t(`chart.${name}`)}</button>
    {/each}
  </figcaption>
</figure>

<style>
  .bars {
    display: flex;
    height: 44px;
    margin: 8px 0 4px;
    border-bottom: 1px solid var(--line);
    border-radius: 2px;
  }

  .day {
    display: flex;
    flex: 1;
    flex-direction: column;
    align-items: center;
    justify-content: flex-end;
    gap: 1px;
    border-radius: 3px 3px 0 0;
  }

  .pointed {
    background: rgb(128 128 128 / 12%);
  }

  .day > div {
    width: 72%;
    max-width: 40px;
    min-height: 2px;
    border-radius: 2px;
  }

  .cost {
    background: var(--accent);
  }

  .completed {
    background: var(--good);
  }

  .failed {
    background: var(--bad);
  }

  .unfinished {
    background: var(--edge);
  }

  /* Neither a cost nor none. */
  .unknown {
    height: 10px;
    border: 1px dashed var(--muted);
  }

  figcaption {
    gap: 12px;
  }

  button.link[aria-pressed="false"] {
    color: var(--muted);
  }

  [aria-pressed="true"] {
    font-weight: 600;
  }
</style>
