<script lang="ts">
  import { onMount, untrack } from "svelte";
  import Mend from "../agents/Mend.svelte";
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import type { DiagnosticReport } from "../bindings";
  import { say, t } from "../i18n";
  import { latestOnly } from "../latest";
  import Action from "../parts/Action.svelte";
  import Copy from "../parts/Copy.svelte";
  import Empty from "../parts/Empty.svelte";
  import Icon from "../parts/Icon.svelte";
  import ProblemNotice from "../parts/ProblemNotice.svelte";
  import Sheet from "../parts/Sheet.svelte";

  let props: { agent: string | null } = $props();
  let agent = $state(untrack(() => props.agent));
  let diagnosis = $state<DiagnosticReport>();
  const rootCause = $derived(diagnosis?.checks.find((check) => check.problem)?.problem);
  const inTurn = latestOnly();

  function run() {
    inTurn(async () => {
      diagnosis = undefined;
      diagnosis = await app.attempt(call("diagnose", { agent }));
    });
  }

  onMount(run);

  const leave = () => (app.previous?.screen === "settings" ? app.go(app.previous) : app.home());
</script>

<Sheet
  title={t("diagnostics.title")}
  lead={t(!diagnosis ? "diagnostics.lead" : rootCause ? "diagnostics.unwell" : "diagnostics.well")}
  onsubmit={leave}
  onescape={leave}
>
  {#if app.view.agents.length > 1}
    <select aria-label="Agent" bind:value={agent} onchange={run}>
      {#each app.view.agents as { status, title } (status.profile)}
        <option value={status.profile}>{say(title)}</option>
      {/each}
    </select>
  {/if}

  {#if diagnosis}
    <ol class="card divided">
      {#each diagnosis.checks as { step, title, finding, problem, warnings } (step)}
        <li class="stack tight">
          <p class="row">
            <Icon
              name={problem ? "failed" : finding ? "done" : "skipped"}
              tone={problem ? "bad" : finding ? "good" : "muted"}
            />
            <strong>{say(title)}</strong>
            <span class="grow muted one-line selectable">
              {finding ? say(finding) : t(problem ? "diagnostics.failed" : "diagnostics.skipped")}
            </span>
          </p>
          {#each problem ? [problem, ...warnings] : warnings as shown, index (index)}
            <ProblemNotice problem={shown} tone={shown === problem ? "bad" : "warning"}>
              {#if agent}
                <Mend {agent} remedy={diagnosis.remedies[shown.code]} primary={shown === rootCause} ontaken={run} />
              {:else if shown.code === "not_paired"}
                <button class="small primary">{t("pair.title")}</button>
              {:else}
                <Action class="small" run={() => call("reveal", { place: "home" })}>{t("mend.open_home")}</Action>
              {/if}
            </ProblemNotice>
          {/each}
        </li>
      {/each}
    </ol>
    <p class="hint">{t("diagnostics.report_hint")}</p>
  {:else}
    <Empty icon="spinner" title={t("agent.checking")} />
  {/if}

  {#snippet buttons()}
    {#if diagnosis}<Copy text={diagnosis.report} label={t("diagnostics.copy")} />{/if}
    <span class="grow"></span>
    <button type="button" disabled={!diagnosis} onclick={run}>{t("diagnostics.again")}</button>
    <button class={{ primary: !rootCause }}>{t("common.done")}</button>
  {/snippet}
</Sheet>

<style>
  li {
    padding: 10px 16px;
  }

  strong {
    flex: none;
  }

  span {
    text-align: end;
  }
</style>
