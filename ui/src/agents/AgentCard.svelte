<script lang="ts">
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
  import Today from "./Today.svelte";
  import Undelivered from "./Undelivered.svelte";
  import Waiting from "./Waiting.svelte";

  let { agent }: { agent: AgentView } = $props();
  const { status } = $derived(agent);
  const { profile } = $derived(status);
  const demo = $derived(app.view.demo?.agent === profile ? app.view.demo : null);
</script>

<article class="card padded stack" aria-label={say(agent.title)}>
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

  <p role="status">{say(agent.outlook)}</p>
  <Problems {agent} />
  {#if agent.held_elsewhere && status.holder}
    <Notice tone="busy" cause={t("agent.held", { ...status.holder })} next={t("agent.held_next")} />
  {/if}
  {#each status.running_tasks as task (task.task_run_id)}
    <RunningTask agent={profile} {task} />
  {/each}
  {#if status.today && !demo}<Today today={status.today} caps={agent.executor?.mapping} />{/if}
  <Waiting {status} />
  <Undelivered {status} list="undelivered" />
  <Undelivered {status} list="unconfirmed" />
  {#if demo}<Demo {demo} {agent} />{/if}

  <Disclosure label={t("agent.details")}><Details {agent} removable={!demo} /></Disclosure>
</article>
