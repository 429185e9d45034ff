<script lang="ts">
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import type { TaskChoice, Tasks } from "../bindings";
  import Row from "../history/Row.svelte";
  import { t } from "../i18n";
  import { latestOnly } from "../latest";
  import Section from "./Section.svelte";

  let { which, conversation }: { which: TaskChoice; conversation: string } = $props();
  let tasks = $state.raw<Tasks>();
  let cursor = $state.raw<unknown>(null);
  const revision = $derived(app.agent(which.agent)?.status.ledger_revision);
  const others = $derived(tasks?.entries.filter(({ task }) => task.task_run_id !== which.task) ?? []);
  const inTurn = latestOnly();

  $effect(() => {
    void revision;
    const filter = { agent: which.agent, outcome: null, search: "", period: "all", conversation } as const;
    const asked = { filter, cursor };
    inTurn(async () => (tasks = await call("list_tasks", asked)));
  });
</script>

{#if others.length || cursor}
  <Section name="conversation" title={t("page.conversation")}>
    {#each others as entry (entry.key)}<div><Row {entry} brief /></div>{/each}
    {#if cursor || tasks?.next}
      <div class="row pages">
        {#if cursor}<button class="link" onclick={() => (cursor = null)}>{t("steps.latest")}</button>{/if}
        {#if tasks?.next}<button class="link" onclick={() => (cursor = tasks?.next)}>{t("steps.earlier")}</button>{/if}
      </div>
    {/if}
  </Section>
{/if}

<style>
  .pages {
    justify-content: center;
    gap: 20px;
    padding: 8px;
  }
</style>
