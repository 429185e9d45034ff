<!-- @component Something to know, what to do about it, and the buttons that do it. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Icon from "./Icon.svelte";

  interface Props {
    tone?: "bad" | "warning" | "busy";
    cause: string;
    next?: string;
    children?: Snippet;
  }

  let { tone = "bad", cause, next, children }: Props = $props();
</script>

<div class="notice" data-tone={tone} role={tone === "bad" ? "alert" : "status"}>
  <span><Icon name={tone === "busy" ? "info" : "alert"} {tone} /></span>
  <div class="grow">
    <p class="selectable">{cause}</p>
    {#if next}<p class="selectable hint">{next}</p>{/if}
    <div class="row buttons">{@render children?.()}</div>
  </div>
</div>

<style>
  .notice {
    display: flex;
    gap: 9px;
    padding: 10px 12px;
    border-radius: 8px;
    background: var(--bad-wash);
  }

  [data-tone="warning"] {
    background: var(--warning-wash);
  }

  [data-tone="busy"] {
    background: var(--busy-wash);
  }

  span {
    display: flex;
    flex: none;
    padding-top: 2px;
  }

  .buttons {
    flex-wrap: wrap;
  }

  .buttons:has(:global(*)) {
    margin-top: 8px;
  }
</style>
