<!-- @component The buttons that mend a problem. -->
<script lang="ts">
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import type { Remedy, RemedyStep } from "../bindings";
  import { t } from "../i18n";
  import Action from "../parts/Action.svelte";

  /** A retry only wakes the agent, and a button that springs back at once would look dead. */
  const RETRY_SHOWS_MS = 1200;

  interface Props {
    agent: string;
    remedy: Remedy | undefined;
    primary?: boolean;
    ontaken?: () => void;
  }

  let { agent, remedy, primary = false, ontaken }: Props = $props();
  const look = $derived(["small", { primary }]);
  const editExecutor = () => app.go({ screen: "executor", agent });

  async function take(step: RemedyStep) {
    await call("take_step", { agent, step });
    if (step === "retry") await new Promise((shown) => setTimeout(shown, RETRY_SHOWS_MS));
    ontaken?.();
  }
</script>

{#if remedy === "pair_again"}
  <button type="button" class={look} onclick={() => app.go({ screen: "pair", agent })}>{t("mend.pair_again")}</button>
{:else if remedy === "choose_executor" || remedy === "edit_executor"}
  <button type="button" class={look} onclick={editExecutor}>{t(`mend.${remedy}`)}</button>
{:else if remedy === "retry_or_edit_executor"}
  <Action class={look} run={() => take("retry")}>{t("mend.retry")}</Action>
  <button type="button" class="small" onclick={editExecutor}>{t("mend.edit_executor")}</button>
{:else if remedy === "edit_sharing"}
  <button type="button" class={look} onclick={() => app.go({ screen: "settings" })}>{t("mend.edit_sharing")}</button>
{:else if remedy}
  <Action class={look} run={() => take(remedy)}>{t(`mend.${remedy}`)}</Action>
{/if}
