<!-- @component A part of the page. With `text` it offers to copy that, and to show it as it was written. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { t } from "../i18n";
  import Copy from "../parts/Copy.svelte";

  let { name, title, text, children }: { name: string; title: string; text?: string; children: Snippet<[boolean]> } =
    $props();
  let asWritten = $state(false);
</script>

<section id={name} aria-labelledby="{name}-title">
  <div class="row">
    <h2 id="{name}-title" class="grow">{title}</h2>
    {#if text}
      <button class="small quiet" aria-pressed={asWritten} onclick={() => (asWritten = !asWritten)}>
        {t("page.as_written")}
      </button>
      <Copy {text} label={t("common.copy")} class="small quiet" />
    {/if}
  </div>
  <div class="card divided">{@render children(asWritten)}</div>
</section>

<style>
  .row {
    gap: 0;
    min-height: 26px;
    margin-bottom: 3px;
    padding-left: 2px;
    color: var(--muted);
  }

  h2 {
    color: var(--text);
    font-size: 13px;
  }

  [aria-pressed="true"] {
    background-color: var(--accent-wash);
    color: var(--accent);
  }

  .card {
    overflow: hidden;
  }
</style>
