<!-- @component Floats above every screen while a step waits for the owner. -->
<script lang="ts">
  import { SvelteSet } from "svelte/reactivity";
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import type { Decision, ShownApproval } from "../bindings";
  import { t } from "../i18n";
  import { latestOnly } from "../latest";
  import Question from "./Question.svelte";

  let open = $state.raw<ShownApproval[]>([]);
  const putOff = new SvelteSet<string>();
  const inTurn = latestOnly();

  // An executor's test belongs to no agent, and shows its questions only in its progress.
  const news = $derived(JSON.stringify([app.view.agents.map(({ status }) => status.approvals), app.view.test_step]));
  const shown = $derived(
    open.find(({ approval }) => approval.id === app.approval) ?? open.find(({ approval }) => !putOff.has(approval.id)),
  );

  $effect(() => void (news && read()));

  function read() {
    inTurn(async () => (open = (await app.attempt(call("list_approvals"))) ?? open));
  }

  async function answer(id: string, decision: Decision) {
    await app.attempt(call("answer_approval", { id, decision }));
    read();
  }

  function later() {
    app.approval = undefined;
    open.forEach(({ approval }) => putOff.add(approval.id));
  }
</script>

{#if shown}
  {const id = $derived(shown.approval.id)}
  {#key id}
    <Question {shown} others={open.length - 1} answer={(decision) => answer(id, decision)} {later} />
  {/key}
{:else if open.length}
  <button type="button" class="primary" onclick={() => putOff.clear()}>
    {t("approval.waiting", { count: open.length })}
  </button>
{/if}

<style>
  button {
    position: fixed;
    bottom: 64px;
    left: 50%;
    box-shadow: var(--shadow);
    transform: translateX(-50%);
  }
</style>
