<script lang="ts">
  import { untrack } from "svelte";
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import type { AgentView } from "../bindings";
  import { say, t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import Disclosure from "../parts/Disclosure.svelte";
  import Notice from "../parts/Notice.svelte";
  import Demo from "./Demo.svelte";
  import Details from "./Details.svelte";
  import Problems from "./Problems.svelte";
  import RunningTask from "./RunningTask.svelte";
  import Status from "./Status.svelte";
  import Undelivered from "./Undelivered.svelte";
  import Waiting from "./Waiting.svelte";

  /** Reasons that the card shows in another way, or that pass in a moment. */
  const SHOWN_ELSEWHERE = ["paused", "busy", "connecting", "checking_executor", "stopping"];

  let { agent }: { agent: AgentView } = $props();
  const { status } = $derived(agent);
  const { profile } = $derived(status);
  const demo = $derived(app.view.demo?.agent === profile ? app.view.demo : null);
  const wait = $derived(
    !status.problems.length && !SHOWN_ELSEWHERE.includes(status.admission?.reason ?? "") && status.admission?.message,
  );
  let open = $state(untrack(() => app.view.agents.length === 1 && !demo));
</script>

<article class="card padded stack" aria-label={status.agent_name}>
  <Status {agent}>
    <div class="row">
      <button onclick={() => app.go({ screen: "executor", agent: profile })}>{t("agent.executor")}</button>
      {#if demo}
        <Action run={() => call("stop_demo")}>{t("demo.stop")}</Action>
      {/if}
      {#if !demo || status.paused}
        <Action run={() => call("take_step", { agent: profile, step: status.paused ? "resume" : "pause" })}>
          {t(status.paused ? "mend.resume" : "mend.pause")}
        </Action>
      {/if}
    </div>
  </Status>

  <Problems {agent} />
  {#if wait}<p class="muted">{say(wait)}</p>{/if}
  {#if agent.held_elsewhere && status.holder}
    <Notice tone="busy" cause={t("agent.held", { ...status.holder })} next={t("agent.held_next")} />
  {/if}
  {#each status.running_tasks as task (task.task_run_id)}
    <RunningTask agent={profile} {task} />
  {/each}
  <Waiting {status} />
  <Undelivered {status} list="undelivered" />
  <Undelivered {status} list="unconfirmed" />
  {#if demo}<Demo {demo} {agent} />{/if}

  <Disclosure label={t("agent.details")} bind:open><Details {agent} removable={!demo} /></Disclosure>
</article>
