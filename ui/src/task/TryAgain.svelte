<!-- @component Runs the request through the executor's test, and shows what came of it. -->
<script lang="ts">
  import { onDestroy } from "svelte";
  import { app } from "../app.svelte";
  import { asProblem, call } from "../backend";
  import type { Problem, TaskChoice, TaskOverview, Trial } from "../bindings";
  import { since } from "../clock";
  import { duration, say, t, took } from "../i18n";
  import { dollars } from "../i18n/format";
  import Action from "../parts/Action.svelte";
  import Icon from "../parts/Icon.svelte";
  import ProblemNotice from "../parts/ProblemNotice.svelte";
  import Result from "../parts/Result.svelte";
  import Section from "./Section.svelte";

  let { which, task }: { which: TaskChoice; task: TaskOverview } = $props();
  let began = $state<number>();
  let trial = $state<Trial>();
  let problem = $state<Problem>();
  const { agent } = $derived(which);
  const isPartial = $derived(task.request?.words.cut_from || task.request?.files.some(({ copy }) => copy !== "whole"));

  onDestroy(() => began && call("stop_test"));

  export async function run() {
    document.querySelector("main")?.scrollTo(0, 0);
    if (began) return;
    [began, trial, problem] = [Date.now(), undefined, undefined];
    try {
      trial = await call("try_again", { which });
    } catch (error) {
      problem = asProblem(error);
    }
    began = undefined;
  }
</script>

{#if problem}
  <ProblemNotice {problem}>
    <button class="small" onclick={() => app.go({ screen: "executor", agent })}>{t("mend.edit_executor")}</button>
  </ProblemNotice>
{:else if began || trial}
  <Section name="again" title={t("again.title")}>
    {#if began}
      <div class="padded row" role="status">
        <Icon name="spinner" tone="busy" />
        <span class="grow one-line">{app.view.test_step ? say(app.view.test_step) : t("task.running")}</span>
        <span class="muted" aria-hidden="true">{duration(since(began))}</span>
        <Action class="small" run={() => call("stop_test")}>{t("test.stop")}</Action>
      </div>
    {:else if trial}
      {const { duration_ms, usage } = $derived(trial)}
      <div class="padded stack tight">
        <Result
          reply={trial}
          aside={[took(duration_ms), usage.cost_usd && dollars(usage.cost_usd)].filter(Boolean).join(" · ")}
        />
        {#each trial.notes as note, index (index)}<p class="hint selectable">{note}</p>{/each}
        {#if trial.files.length}
          <p class="hint">
            <Action class="link" run={() => call("reveal", { place: { trial: { agent } } })}>{t("file.show")}</Action>
          </p>
        {/if}
      </div>
    {/if}
    <p class="hint foot">{t("again.hint")} {isPartial ? t("again.partial") : ""}</p>
  </Section>
{/if}

<style>
  .foot {
    padding: 8px 16px;
  }
</style>
