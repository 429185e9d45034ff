<!-- @component What the day has used, each against its cap. -->
<script lang="ts">
  import type { Mapping, Today } from "../bindings";
  import { locale, t } from "../i18n";
  import { dollars } from "../i18n/format";

  let { today, caps }: { today: Today; caps: Mapping | undefined } = $props();
  const count = (number: number) => number.toLocaleString(locale(), { notation: "compact", maximumFractionDigits: 1 });
  const measures = $derived(
    [
      { label: t("today.tasks"), used: today.tasks, cap: caps?.daily_task_cap, write: String, always: true },
      { label: t("today.cost"), used: today.cost_usd, cap: caps?.daily_cost_cap, write: dollars },
      { label: t("today.tokens"), used: today.tokens, cap: caps?.daily_token_cap, write: count },
    ].filter(({ used, cap, always }) => always || used || cap),
  );
</script>

{#if today.tasks > 0 || measures.some(({ cap }) => cap)}
  <dl>
    {#each measures as { label, used, cap, write } (label)}
      {const spent = $derived(used === null ? t("today.unknown") : write(used))}
      <div>
        <dt class="hint">{label}</dt>
        <dd>
          <strong>{spent}</strong>
          {#if cap}
            <span class="muted">/ {write(cap)}</span>
            <progress aria-label={label} class={{ full: (used ?? 0) >= cap }} value={used ?? 0} max={cap}></progress>
          {/if}
        </dd>
      </div>
    {/each}
  </dl>
{/if}

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 16px;
  }

  progress {
    display: block;
    width: 100%;
    height: 4px;
    margin-top: 3px;
    overflow: hidden;
    border-radius: 2px;
    appearance: none;
  }

  progress::-webkit-progress-bar {
    background: var(--line);
  }

  progress::-webkit-progress-value {
    background: var(--accent);
  }

  progress.full::-webkit-progress-value {
    background: var(--warning);
  }
</style>
