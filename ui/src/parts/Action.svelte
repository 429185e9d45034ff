<!-- @component A button for a command: it spins while that runs, and a failure becomes a toast. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { ClassValue } from "svelte/elements";
  import { app } from "../app.svelte";
  import Icon from "./Icon.svelte";

  /** A quicker command would only make the spinner flash. */
  const PATIENCE_MS = 200;

  interface Props {
    run: () => Promise<unknown>;
    class?: ClassValue;
    disabled?: boolean;
    children: Snippet;
  }

  let { run, children, ...attributes }: Props = $props();
  let running = false;
  let slow = $state(false);

  async function onclick() {
    if (running) return;
    running = true;
    const timer = setTimeout(() => (slow = true), PATIENCE_MS);
    await app.attempt(run());
    clearTimeout(timer);
    running = slow = false;
  }
</script>

<button type="button" aria-busy={slow} {onclick} {...attributes}>
  {#if slow && !app.question}<Icon name="spinner" size={13} />{/if}
  {@render children()}
</button>
