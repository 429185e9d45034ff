<!-- @component What tasks will have of the owner's, and the choice among the owner's MCP servers. -->
<script lang="ts">
  import { call } from "../backend";
  import type { Equipment } from "../bindings";
  import { t } from "../i18n";
  import Disclosure from "../parts/Disclosure.svelte";
  import ProblemNotice from "../parts/ProblemNotice.svelte";
  import type { Editor } from "./editor.svelte";

  const TYPING_PAUSE_MS = 300;
  const LISTS = ["instructions", "skills", "subagents", "deny_rules"] as const;

  let { editor }: { editor: Editor } = $props();
  const { mapping } = $derived(editor.draft);
  let equipment = $state.raw<Equipment | null>(null);
  const chosen = $derived(mapping.mcp ?? []);
  // One that is chosen and has since gone stays in the list, to be unticked.
  const servers = $derived(
    [...new Set([...chosen, ...(equipment?.mcp ?? []), ...(equipment?.mcp_left_out ?? [])])].sort(),
  );

  $effect(() => {
    const { agent, form } = editor;
    let isCurrent = true;
    const look = async () => {
      // The form says by itself what is wrong with it.
      const found = await call("equipment", { agent, form }).catch(() => null);
      if (isCurrent) equipment = found;
    };
    const timer = setTimeout(look, TYPING_PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  });

  function choose(server: string, isChosen: boolean) {
    mapping.mcp = servers.filter((name) => (name === server ? isChosen : chosen.includes(name)));
  }
</script>

{#if servers.length > 0}
  <div class="stack tight" role="group" aria-labelledby="mcp" aria-describedby="mcp-note">
    <strong id="mcp">{t("field.mcp")}</strong>
    <div class="servers">
      {#each servers as server (server)}
        <label>
          <input
            type="checkbox"
            name="mcp"
            value={server}
            bind:checked={() => chosen.includes(server), (isChosen) => choose(server, isChosen)}
          />
          {server}
        </label>
      {/each}
    </div>
    <p id="mcp-note" class="hint">{t("field.mcp_hint")}</p>
  </div>
{/if}
{#if equipment}
  {#each equipment.warnings as problem, index (index)}<ProblemNotice tone="warning" {problem} />{/each}
  <Disclosure label={t("equipment.title")}>
    <dl class="facts">
      {#each LISTS as list (list)}
        <dt>{t(`equipment.${list}`)}</dt>
        <dd class="selectable">{equipment[list].join(", ") || t("equipment.none")}</dd>
      {/each}
    </dl>
  </Disclosure>
{/if}

<style>
  .servers {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 16px;
  }

  label {
    display: flex;
    align-items: center;
    gap: 6px;
  }

  dd,
  label {
    overflow-wrap: anywhere;
  }
</style>
