<!-- @component A folded part of the executor form, which tells in a line what is set in it. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Icon from "../parts/Icon.svelte";

  interface Props {
    label: string;
    /** Those that are empty are left out. */
    gist: (string | false | null | undefined)[];
    open?: boolean;
    children: Snippet;
  }

  let { label, gist, open = $bindable(false), children }: Props = $props();
</script>

<details bind:open>
  <summary class="row">
    <span class={["arrow", "muted", { open }]}><Icon name="next" size={12} /></span>
    <strong>{label}</strong>
    <span class="grow one-line hint">{gist.filter(Boolean).join(" · ")}</span>
  </summary>
  <div class="stack">{@render children()}</div>
</details>

<style>
  summary {
    padding: 7px 12px;
    border-radius: 9px;
    outline-offset: -2px;
  }

  .arrow {
    display: flex;
    flex: none;
  }

  .open {
    rotate: 90deg;
  }

  strong {
    flex: none;
  }

  details:has(:global([aria-invalid="true"], [role="alert"])) strong {
    color: var(--bad);
  }

  .hint {
    text-align: end;
  }

  div {
    padding: 6px 14px 14px;
  }
</style>
