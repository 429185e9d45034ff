<script lang="ts">
  import Agents from "./agents/Agents.svelte";
  import { app } from "./app.svelte";
  import Approvals from "./approvals/Approvals.svelte";
  import Executor from "./executor/Executor.svelte";
  import History from "./history/History.svelte";
  import { locale, t } from "./i18n";
  import Pair from "./pairing/Pair.svelte";
  import Ready from "./pairing/Ready.svelte";
  import Confirm from "./parts/Confirm.svelte";
  import Empty from "./parts/Empty.svelte";
  import Toast from "./parts/Toast.svelte";
  import Diagnostics from "./settings/Diagnostics.svelte";
  import Settings from "./settings/Settings.svelte";
  import TaskPage from "./task/TaskPage.svelte";

  const route = $derived(app.route);
  const unpaired = $derived(app.ready && app.view.agents.length === 0 && app.view.problems.length === 0);
  const agent = $derived(app.ready && "agent" in route ? app.agent(route.agent) : undefined);

  $effect(() => {
    if (app.ready) document.documentElement.lang = locale();
  });

  // Pairing is a route of its own, so that it stays on screen while the new agent appears.
  $effect.pre(() => {
    if (unpaired && route.screen === "agents") app.route = { screen: "pair", agent: null };
  });
</script>

{#if app.ready && app.view.quitting}
  <Empty icon="spinner" title={t("app.quitting")} message={t("app.quitting_hint")} />
{:else if app.ready}
  {#key route}
    {#if route.screen === "pair"}
      <Pair again={agent} />
    {:else if route.screen === "executor" && agent}
      <Executor {agent} />
    {:else if route.screen === "ready" && agent}
      <Ready {agent} />
    {:else if route.screen === "history"}
      <History />
    {:else if route.screen === "task" && agent}
      <TaskPage which={{ agent: route.agent, task: route.task, at: route.at ?? null }} />
    {:else if route.screen === "settings"}
      <Settings />
    {:else if route.screen === "diagnostics"}
      <Diagnostics agent={route.agent} />
    {:else}
      <Agents />
    {/if}
  {/key}
  <Toast />
  <Confirm />
  <Approvals />
{/if}
