<!-- @component One row of a settings section. `id` is that of the control which the label names. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  let { id, label, hint, children }: { id?: string; label: string; hint?: string; children?: Snippet } = $props();
</script>

<div class="setting">
  <label class="grow" for={id}>
    {label}
    {#if hint}<span class="hint">{hint}</span>{/if}
  </label>
  <div class="row">{@render children?.()}</div>
</div>

<style>
  .setting {
    display: flex;
    align-items: center;
    gap: 16px;
    min-height: 44px;
    padding: 7px 16px;
  }

  .hint {
    display: block;
  }
</style>
