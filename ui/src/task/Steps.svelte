<script lang="ts">
  import { tick } from "svelte";
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import type { TaskChoice, TaskSteps } from "../bindings";
  import { count, t } from "../i18n";
  import { latestOnly } from "../latest";
  import Icon from "../parts/Icon.svelte";
  import Step from "./Step.svelte";

  /** More than this would push a finished task's answer out of sight. */
  const FEW = 6;

  let { which, isLive }: { which: TaskChoice; isLive: boolean } = $props();
  let page = $state.raw<TaskSteps>();
  /** `null` keeps to the newest. */
  let from = $state<number | null>(null);
  let wanted = $state<boolean>();
  const open = $derived(wanted ?? (isLive || (page?.earlier === null && page.steps.length <= FEW)));
  const changes = $derived(app.view.task_changes.steps);
  const inTurn = latestOnly();

  $effect(() => {
    void changes;
    const asked = { which, from };
    inTurn(async () => {
      const next = await call("task_steps", asked);
      const main = document.querySelector("main");
      const isAtEnd = main && main.scrollTop > 0 && main.scrollHeight - main.scrollTop - main.clientHeight < 24;
      page = next;
      await tick();
      if (isAtEnd && isLive && asked.from === null) main.scrollTo(0, main.scrollHeight);
    });
  });

  /** What is being read must neither slide nor fold away. */
  const hold = () => ([from, wanted] = [page?.from ?? null, true]);
</script>

{#snippet turn(label: string, to: number | null, isPossible: boolean)}
  <!-- Not disabled, which would drop the focus. -->
  <button class="small quiet" aria-disabled={!isPossible} onclick={() => isPossible && ([from, wanted] = [to, true])}>
    {label}
  </button>
{/snippet}

{#if page?.steps.length}
  <section id="steps">
    <div class="row head">
      <h2 class="grow">
        <button class="quiet title" aria-expanded={open} onclick={() => (wanted = !open)}>
          {t("page.steps")}
          {#if page.calls}<span class="muted">{count(page.calls)}</span>{/if}
          <span class={["arrow", "muted", { open }]}><Icon name="next" size={11} /></span>
        </button>
      </h2>
      {#if open && (page.earlier !== null || page.later !== null)}
        {@render turn(t("steps.first"), 0, page.earlier !== null)}
        {@render turn(t("steps.earlier"), page.earlier, page.earlier !== null)}
        {@render turn(t("steps.later"), page.later, page.later !== null)}
        {@render turn(t("steps.latest"), null, page.later !== null)}
      {/if}
    </div>
    {#if open}
      <ol class="card">
        {#each page.steps as step, index (page.from + index)}<li><Step {step} {isLive} onopen={hold} /></li>{/each}
      </ol>
    {/if}
  </section>
{/if}

<style>
  .head {
    gap: 0;
    color: var(--muted);
  }

  h2 {
    color: var(--text);
    font-size: 13px;
  }

  .title {
    min-height: 26px;
    margin-left: -5px;
    padding: 0 6px;
    outline-offset: -1px;
  }

  .title span {
    font-weight: 400;
  }

  .arrow {
    display: flex;
  }

  .open {
    rotate: 90deg;
  }

  [aria-disabled="true"] {
    opacity: 0.45;
  }

  ol {
    --row: 28px;
    margin-top: 3px;
    padding: 6px 0;
    overflow: hidden;
  }
</style>
