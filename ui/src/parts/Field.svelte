<!-- @component A label, its control, and below them a hint or what is wrong. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    id: string;
    label: string;
    hint?: string;
    error?: string;
    /** Gets the attributes to spread on the control. */
    children: Snippet<[{ id: string; "aria-invalid": boolean; "aria-describedby": string }]>;
  }

  let { id, label, hint, error, children }: Props = $props();
</script>

<div class="field">
  <label for={id}>{label}</label>
  <div class="row">{@render children({ id, "aria-invalid": !!error, "aria-describedby": `${id}-note` })}</div>
  <p id="{id}-note" class={["hint", { bad: error }]} aria-live="polite">{error ?? hint}</p>
</div>

<style>
  label {
    display: block;
    margin-bottom: 4px;
    font-weight: 600;
  }

  p:not(:empty) {
    margin-top: 4px;
  }

  .bad {
    color: var(--bad);
  }
</style>
