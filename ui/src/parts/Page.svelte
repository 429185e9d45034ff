<!-- @component One of the three screens under the tabs. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { app, type Route } from "../app.svelte";
  import { t } from "../i18n";

  const TABS = [{ screen: "agents" }, { screen: "history" }, { screen: "settings" }] as const satisfies Route[];

  let { tab, children }: { tab: (typeof TABS)[number]["screen"]; children: Snippet } = $props();

  // Each screen has tabs of its own, so the focus is handed on. A window that has just opened shows no focus ring.
  const takeFocus = (tab: HTMLElement) => void (app.hasMoved && tab.focus());
</script>

<nav>
  {#each TABS as route (route.screen)}
    {const current = $derived(route.screen === tab)}
    <button
      class="quiet"
      aria-current={current ? "page" : undefined}
      onclick={() => app.go(route)}
      {@attach current && takeFocus}
    >
      {t(`tab.${route.screen}`)}
    </button>
  {/each}
</nav>
<main>
  <h1 class="unseen">{t(`tab.${tab}`)}</h1>
  <div class="stack">{@render children()}</div>
</main>

<style>
  nav {
    display: flex;
    justify-content: center;
    gap: 4px;
    padding: 8px;
    border-bottom: 1px solid var(--line);
    background: var(--card);
  }

  button {
    min-width: 88px;
    outline-offset: -1px;
    color: var(--muted);
  }

  button[aria-current] {
    background-color: var(--accent-wash);
    color: var(--accent);
    font-weight: 600;
  }

  main {
    flex: 1;
    overflow-y: auto;
  }

  .stack {
    max-width: 760px;
    min-height: 100%;
    margin: 0 auto;
    padding: 18px 20px;
  }
</style>
