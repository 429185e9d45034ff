<!-- @component The fields of any program that speaks the Agent Client Protocol. -->
<script lang="ts">
  import { t } from "../i18n";
  import AgentFields from "./AgentFields.svelte";
  import type { Editor } from "./editor.svelte";
  import type { Kind } from "./kinds";
  import Lists from "./Lists.svelte";
  import TextField from "./TextField.svelte";

  let { editor, kind }: { editor: Editor; kind: Kind } = $props();
</script>

{#if editor.absent.length > 0}
  <p class="hint">
    {t("acp.absent")}
    {#each editor.absent as absent (absent.id)}
      <button type="button" class="link" onclick={() => editor.choose(absent)}>{absent.name()}</button>
    {/each}
  </p>
{/if}
<TextField {editor} field="program" label={t("field.program")} hint={t("acp.program_hint")} picks="file" />
<Lists {editor} only="args" />
<AgentFields {editor} {kind} />

<style>
  p {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 10px;
  }
</style>
