<script lang="ts" module>
  import { latestOnly } from "../latest";

  /** Shared by all pages, so that one which is gone cannot take the controller's attention from the next. */
  const inTurn = latestOnly();
</script>

<script lang="ts">
  import { onDestroy } from "svelte";
  import { app } from "../app.svelte";
  import { asProblem, call } from "../backend";
  import type { Problem, TaskChoice, TaskOverview } from "../bindings";
  import { t } from "../i18n";
  import Icon from "../parts/Icon.svelte";
  import ProblemNotice from "../parts/ProblemNotice.svelte";
  import Answer from "./Answer.svelte";
  import Cancel from "./Cancel.svelte";
  import Conversation from "./Conversation.svelte";
  import Delivery from "./Delivery.svelte";
  import Details from "./Details.svelte";
  import Failure from "./Failure.svelte";
  import Heading from "./Heading.svelte";
  import { isLive } from "./looks";
  import Request from "./Request.svelte";
  import Steps from "./Steps.svelte";
  import TryAgain from "./TryAgain.svelte";

  let { which }: { which: TaskChoice } = $props();
  let task = $state.raw<TaskOverview>();
  let problem = $state<Problem>();
  let again = $state<TryAgain>();
  const changes = $derived(app.view.task_changes.overview);
  const running = $derived(
    task && isLive(task.state)
      ? app.agent(which.agent)?.status.running_tasks.find(({ task_run_id }) => task_run_id === which.task)
      : undefined,
  );

  $effect(() => {
    void changes;
    const asked = { which };
    inTurn(async () => {
      try {
        [task, problem] = [await call("follow_task", asked), undefined];
      } catch (error) {
        [task, problem] = [undefined, asProblem(error)];
      }
    });
  });

  onDestroy(() => inTurn(() => call("leave_task")));

  const back = () => app.go(app.list);

  function onkeydown(event: KeyboardEvent) {
    if (event.key === "Escape" && !document.querySelector("dialog[open]")) back();
  }
</script>

<svelte:window {onkeydown} />

<nav class="row">
  <button class="quiet back" onclick={back}><Icon name="back" size={13} />{t(`tab.${app.list.screen}`)}</button>
  <span class="grow"></span>
  {#if running}
    <Cancel agent={which.agent} task={which.task} label="{t('task.cancel_yes')}…" />
  {:else if task?.request && !isLive(task.state)}
    <button class="small" title={t("again.hint")} onclick={() => again?.run()}>{t("again.run")}</button>
  {/if}
</nav>
<!-- It has the focus at first, so that the arrow keys scroll it. -->
<main tabindex="-1" {@attach (main) => main.focus()}>
  <div class="stack">
    {#if problem}
      <ProblemNotice {problem} />
    {:else if task}
      <Heading {which} {task} {running} />
      <TryAgain {which} {task} bind:this={again} />
      {#if task.failure}<Failure {which} failure={task.failure} />{/if}
      <Delivery {which} state={task.state} />
      {#if task.request}
        <Request {which} request={task.request} />
        <Steps {which} isLive={isLive(task.state)} />
      {:else}
        <p class="muted">{t("page.no_transcript")}</p>
      {/if}
      <Answer {which} {task} />
      {#if task.conversation_id}<Conversation {which} conversation={task.conversation_id} />{/if}
      <Details {which} {task} />
    {/if}
  </div>
</main>

<style>
  nav {
    padding: 8px 20px 8px 10px;
    border-bottom: 1px solid var(--line);
    background: var(--card);
  }

  .back {
    gap: 4px;
    padding: 0 10px 0 7px;
    outline-offset: -1px;
    color: var(--accent);
  }

  main {
    flex: 1;
    overflow-y: auto;
    scroll-padding: 24px;
  }

  .stack {
    gap: 16px;
    max-width: 760px;
    margin: 0 auto;
    padding: 18px 20px 24px;
  }
</style>
