<!-- @component A row of a card that opens. What it hides is not drawn until then. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Icon from "../parts/Icon.svelte";

  interface Props {
    summary: Snippet;
    /** Buttons at the row's end. */
    aside?: Snippet;
    onopen?: () => void;
    children: Snippet;
  }

  let { summary, aside, onopen, children }: Props = $props();
  let open = $state(false);

  function toggle() {
    open = !open;
    if (open) onopen?.();
  }
</script>

<div>
  <div class="head">
    <button class="whole-row" aria-expanded={open} onclick={toggle}>
      <span class={["arrow", "muted", { open }]}><Icon name="next" size={11} /></span>
      {@render summary()}
    </button>
    {#if aside}<div class="row aside">{@render aside()}</div>{/if}
  </div>
  {#if open}<div class="stack tight body">{@render children()}</div>{/if}
</div>

<style>
  .head {
    display: flex;
  }

  button.whole-row {
    flex: 1;
    gap: 7px;
    min-height: var(--row, 36px);
    padding: 3px 16px 3px 14px;
  }

  .arrow {
    display: flex;
    flex: none;
  }

  .open {
    rotate: 90deg;
  }

  .aside {
    flex: none;
    gap: 14px;
    padding: 0 16px 0 8px;
    font-size: 12px;
  }

  .body {
    padding: 2px 16px 12px 32px;
  }
</style>
