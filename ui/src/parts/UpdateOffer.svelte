<!-- @component A newer version, with the button that installs it, and then how that goes. -->
<script lang="ts">
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import { t } from "../i18n";
  import Action from "./Action.svelte";
  import Code from "./Code.svelte";
  import Copy from "./Copy.svelte";
  import Notice from "./Notice.svelte";
  import ProblemNotice from "./ProblemNotice.svelte";

  const { stage, version, problem } = $derived(app.view.update);
  const install = () => call("install_update");
</script>

{#if version && (stage === "downloading" || stage === "installing")}
  <Notice
    tone="busy"
    cause={t(`update.${stage}`, { version })}
    next={stage === "installing" ? t("update.waits") : undefined}
  >
    <Action class="small" run={() => call("call_off_update")}>{t("update.not_now")}</Action>
  </Notice>
{:else if problem}
  <ProblemNotice {problem} tone={problem.command ? "warning" : "bad"}>
    {#if problem.command}
      <div class="command"><Code text={problem.command} /></div>
      <Copy class="small" text={problem.command} label={t("common.copy")} />
    {:else}
      <Action class="small" run={install}>{t("update.again")}</Action>
    {/if}
  </ProblemNotice>
{:else if version}
  <Notice tone="busy" cause={t("update.available", { version })} next={t("update.hint")}>
    <Action class="small" run={install}>{t("update.install")}</Action>
  </Notice>
{/if}

<style>
  .command {
    flex-basis: 100%;
    min-width: 0;
  }
</style>
