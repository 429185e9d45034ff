<script lang="ts">
  import { t } from "../i18n";
  import Icon from "../parts/Icon.svelte";
  import type { Editor } from "./editor.svelte";

  let { editor }: { editor: Editor } = $props();
</script>

<div role="radiogroup" aria-label={t("agent.executor")}>
  {#each editor.cards as kind (kind.id)}
    {const found = $derived(editor.installations[kind.id])}
    {const checked = $derived(kind === editor.kind)}
    <label class={["card", { checked }]}>
      <input class="unseen" type="radio" name="kind" value={kind.id} {checked} onchange={() => editor.choose(kind)} />
      <strong class="one-line">{kind.name()}</strong>
      <span class="hint">
        {#if kind.caption}
          {t(kind.caption)}
        {:else if found === undefined}
          <Icon name="spinner" size={12} />{t("executor.looking")}
        {:else if found?.program}
          {const sound = $derived(!found.problem && found.login !== "logged_out")}
          <Icon name={sound ? "check" : "alert"} tone={sound ? "good" : "warning"} size={12} />
          <span class="one-line">{found.version ?? t("executor.found")}</span>
        {:else}
          {t("executor.not_found")}
        {/if}
      </span>
    </label>
  {/each}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(124px, 1fr));
    gap: 8px;
  }

  label {
    position: relative;
    display: grid;
    padding: 7px 10px;
  }

  label:hover {
    border-color: var(--edge);
  }

  label.checked {
    border-color: var(--accent);
    background: var(--accent-wash);
  }

  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: 1px;
  }

  .hint {
    display: flex;
    align-items: center;
    gap: 4px;
  }
</style>
