<script lang="ts">
  import { t } from "../i18n";
  import Copy from "../parts/Copy.svelte";
  import Notice from "../parts/Notice.svelte";
  import ProblemNotice from "../parts/ProblemNotice.svelte";
  import type { Editor } from "./editor.svelte";
  import type { Kind } from "./kinds";

  let { editor, kind }: { editor: Editor; kind: Kind } = $props();
  const found = $derived(editor.installations[kind.id]);
</script>

{#snippet buttons(command?: string)}
  {#if command}<span class="grow"><Copy text={command} /></span>{/if}
  <button type="button" class="small" onclick={() => editor.inspect(kind)}>{t("executor.look_again")}</button>
{/snippet}

{#if found && !found.program}
  <Notice tone="warning" cause={t("executor.missing", { name: found.name })} next={t("executor.missing_next")}>
    {@render buttons(found.install_command)}
  </Notice>
{:else if found?.problem}
  <ProblemNotice tone="warning" problem={found.problem}>{@render buttons()}</ProblemNotice>
{:else if found?.login === "logged_out"}
  <Notice tone="warning" cause={t("executor.logged_out", { name: found.name })} next={t("executor.logged_out_next")}>
    {@render buttons(found.login_command)}
  </Notice>
{/if}
