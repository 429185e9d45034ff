<script lang="ts">
  import type { Snippet } from "svelte";
  import Icon from "./Icon.svelte";

  let { label, open = $bindable(false), children }: { label: string; open?: boolean; children: Snippet } = $props();
</script>

<details bind:open>
  <summary class="muted"><span class={{ open }}><Icon name="next" size={12} /></span>{label}</summary>
  <div class="stack">{@render children()}</div>
</details>

<style>
  summary {
    display: flex;
    align-items: center;
    gap: 5px;
    width: fit-content;
    border-radius: 4px;
  }

  span {
    display: flex;
  }

  .open {
    rotate: 90deg;
  }

  div {
    margin-top: 10px;
  }
</style>
