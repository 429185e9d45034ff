<script lang="ts">
  import { app } from "../app.svelte";
  import { t } from "../i18n";
  import Icon from "./Icon.svelte";
  import ProblemNotice from "./ProblemNotice.svelte";

  const dismiss = () => (app.toast = undefined);

  // Good news leaves by itself; a problem stays until it has been read.
  $effect(() => {
    if (typeof app.toast !== "string") return;
    const timer = setTimeout(dismiss, 4000);
    return () => clearTimeout(timer);
  });
</script>

{#if app.toast}
  <div class="toast card">
    {#if typeof app.toast === "string"}
      <p class="row" role="status"><Icon name="done" tone="good" />{app.toast}</p>
    {:else}
      <ProblemNotice problem={app.toast}>
        <button class="small" onclick={dismiss}>{t("common.close")}</button>
      </ProblemNotice>
    {/if}
  </div>
{/if}

<style>
  .toast {
    position: fixed;
    inset: auto 0 68px;
    width: fit-content;
    max-width: min(480px, 90vw);
    margin: auto;
    box-shadow: var(--shadow);
  }

  p {
    padding: 9px 14px;
  }
</style>
