<script lang="ts">
  import { app } from "../app.svelte";
  import { t } from "../i18n";
  import Icon from "./Icon.svelte";

  /** With a `label` it is a button of its own; without one it shows the text, and an icon after it. */
  let { text, label, class: look }: { text: string; label?: string; class?: string } = $props();
  let copied = $state(false);

  async function copy() {
    await navigator.clipboard.writeText(text);
    copied = true;
    setTimeout(() => (copied = false), 1500);
  }

  const onclick = () => app.attempt(copy());
</script>

{#snippet icon()}
  <Icon name={copied ? "check" : "copy"} tone={copied ? "good" : undefined} size={14} />
  <span class="unseen" role="status">{copied ? t("common.copied") : ""}</span>
{/snippet}

{#if label}
  <button type="button" class={look} {onclick}>{@render icon()}{label}</button>
{:else}
  <span class="copyable">
    <code>{text}</code>
    <button type="button" class="icon" title={t("common.copy")} aria-label="{t('common.copy')} {text}" {onclick}>
      {@render icon()}
    </button>
  </span>
{/if}

<style>
  .copyable {
    display: flex;
    align-items: center;
    gap: 4px;
  }

  button {
    position: relative;
  }

  .icon {
    margin-block: -3px;
  }
</style>
