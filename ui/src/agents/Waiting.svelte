<!-- @component The results that wait for the platform. The oldest that is stuck can be given up. -->
<script lang="ts">
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import type { AgentSnapshot } from "../bindings";
  import { say, t } from "../i18n";
  import Action from "../parts/Action.svelte";

  let { status }: { status: AgentSnapshot } = $props();
  const stuck = $derived(status.waiting_results.find((result) => result.error));

  async function giveUp(task: string, isFailure: boolean) {
    const message = t(isFailure ? "waiting.give_up_failure" : "waiting.give_up_answer");
    if (await app.confirm(t("waiting.give_up_title"), message, t("waiting.give_up"))) {
      await call("cancel_task", { agent: status.profile, task });
    }
  }
</script>

{#if status.awaiting_delivery > 0}
  <div class="row">
    <p class="muted grow">
      {t("agent.awaiting", { count: status.awaiting_delivery })}
      {#if stuck?.error}<span class="hint selectable">{stuck.task_run_id} · {say(stuck.error)}</span>{/if}
    </p>
    {#if stuck}
      <Action class="small" run={() => giveUp(stuck.task_run_id, stuck.is_failure)}>{t("waiting.give_up")}…</Action>
    {/if}
  </div>
{/if}

<style>
  span {
    display: block;
    overflow-wrap: anywhere;
  }
</style>
