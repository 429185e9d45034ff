<!-- @component A screen with one job: a form that fills the window, with its buttons at the foot. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { app } from "../app.svelte";
  import { t } from "../i18n";
  import Icon from "./Icon.svelte";

  const STEPS = ["pair", "executor", "test", "online"] as const;

  interface Props {
    title: string;
    lead?: string;
    /** Shows how far the setting up of a new agent has come. */
    step?: (typeof STEPS)[number];
    onsubmit: () => void;
    onescape?: () => void;
    children: Snippet;
    buttons: Snippet;
  }

  let { title, lead, step, onsubmit, onescape, children, buttons }: Props = $props();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    onsubmit();
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key === "Escape" && !event.isComposing && !app.question) onescape?.();
  }

  function focusStart(form: HTMLElement) {
    (form.querySelector<HTMLElement>("[data-start]") ?? form.querySelector("h1"))?.focus();
  }
</script>

<svelte:window {onkeydown} />

<form novalidate autocomplete="off" spellcheck="false" onsubmit={submit} {@attach focusStart}>
  {#if step}
    <ol>
      {#each STEPS as name, index (name)}
        {const passed = $derived(index < STEPS.indexOf(step))}
        <li class="row" aria-current={name === step ? "step" : undefined}>
          <span class={["number", { passed }]}>
            {#if passed}<Icon name="check" size={12} />{:else}{index + 1}{/if}
          </span>
          {t(`step.${name}`)}
        </li>
      {/each}
    </ol>
  {/if}
  <main>
    <div class="stack">
      <header class="stack tight">
        <h1 tabindex="-1">{title}</h1>
        {#if lead}<p class="muted">{lead}</p>{/if}
      </header>
      {@render children()}
    </div>
  </main>
  <footer class="row">{@render buttons()}</footer>
</form>

<style>
  form {
    display: flex;
    flex-direction: column;
    height: 100%;
  }

  ol {
    display: flex;
    justify-content: center;
    gap: 26px;
    padding: 13px 0;
    border-bottom: 1px solid var(--line);
    background: var(--card);
    color: var(--muted);
  }

  [aria-current] {
    color: var(--text);
    font-weight: 600;
  }

  .number {
    display: grid;
    place-items: center;
    width: 20px;
    height: 20px;
    border-radius: 50%;
    background: var(--line);
    font-size: 11px;
    line-height: 1;
  }

  .passed {
    background: var(--accent-wash);
    color: var(--accent);
  }

  [aria-current] .number {
    background: var(--accent);
    color: var(--on-accent);
  }

  main {
    flex: 1;
    overflow-y: auto;
    scroll-padding: 48px;
  }

  main > .stack {
    gap: 16px;
    max-width: 680px;
    margin: 0 auto;
    padding: 22px 28px;
  }

  footer {
    justify-content: flex-end;
    padding: 12px 28px;
    border-top: 1px solid var(--line);
    background: var(--card);
  }
</style>
