<script lang="ts">
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import type { TaskChoice, TaskFailure } from "../bindings";
  import { t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import Notice from "../parts/Notice.svelte";

  let { which, failure }: { which: TaskChoice; failure: TaskFailure } = $props();
  const { agent } = $derived(which);
  const { fault, reason, told } = $derived(failure);
  const editExecutor = () => app.go({ screen: "executor", agent });
</script>

<Notice cause={reason} next={told ? t("page.told", { told }) : undefined}>
  {#if fault === "delivery"}
    <Action class="small" run={() => call("reveal", { place: { task: which } })}>{t("kept.open")}</Action>
  {:else if fault !== "stopped"}
    <button class="small" onclick={editExecutor}>
      {t(fault === "limit" ? "page.edit_limits" : "mend.edit_executor")}
    </button>
  {/if}
  {#if fault === "model" || fault === "other" || fault === "delivery"}
    <button class="small" onclick={() => app.go({ screen: "diagnostics", agent })}>{t("diagnostics.run")}</button>
  {/if}
</Notice>
