<script lang="ts">
  import { asProblem, call } from "../backend";
  import type { FileChoice, FilePreview, Problem, TaskChoice, TaskFile } from "../bindings";
  import { size, t } from "../i18n";
  import Markdown from "../markdown/Markdown.svelte";
  import Action from "../parts/Action.svelte";
  import Code from "../parts/Code.svelte";
  import Icon from "../parts/Icon.svelte";
  import ProblemNotice from "../parts/ProblemNotice.svelte";
  import Fold from "./Fold.svelte";

  let { which, file, place }: { which: TaskChoice; file: TaskFile; place: FileChoice } = $props();
  let preview = $state.raw<FilePreview>();
  let problem = $state<Problem>();
  const asked = $derived({ which, file: place });
  const remarks = $derived([file.is_unsent && t("file.unsent"), file.copy !== "whole" && t(`copy.${file.copy}`)]);

  async function load() {
    try {
      [preview, problem] = [await call("preview_file", asked), undefined];
    } catch (error) {
      problem = asProblem(error);
    }
  }
</script>

{#snippet summary()}
  <Icon name="file" tone="muted" size={14} />
  <bdi class="one-line" title={file.name}>{file.name}</bdi>
  <span class="hint fixed">{size(file.size)}</span>
  {#if remarks.some(Boolean)}<span class="hint warning fixed">{remarks.filter(Boolean).join(" · ")}</span>{/if}
{/snippet}

{#if file.is_kept}
  <Fold {summary} onopen={load}>
    {#snippet aside()}
      {#if file.can_open}<Action class="link" run={() => call("open_file", asked)}>{t("file.open")}</Action>{/if}
      <Action class="link" run={() => call("show_file", asked)}>{t("file.show")}</Action>
    {/snippet}
    {#if problem}
      <ProblemNotice {problem} />
    {:else if preview?.type === "image"}
      <img src={preview.address} alt={file.name} onerror={() => (preview = { type: "none" })} />
    {:else if preview?.type === "text"}
      {#if preview.is_markdown}
        <div class="sheet"><Markdown text={preview.text} first={4000} /></div>
      {:else}
        <Code text={preview.text} />
      {/if}
      {#if preview.is_cut}<p class="hint">{t("file.cut")}</p>{/if}
    {:else if preview}
      <p class="hint">{t("file.no_preview")}</p>
    {/if}
    {#if !file.can_open}<p class="hint">{t("file.never_run")}</p>{/if}
  </Fold>
{:else}
  <p class="row gone">{@render summary()}</p>
{/if}

<style>
  .fixed {
    flex: none;
  }

  .gone {
    gap: 7px;
    min-height: 36px;
    padding: 3px 16px 3px 32px;
  }

  .sheet {
    padding: 10px 12px;
    border: 1px solid var(--line);
    border-radius: 6px;
  }

  /* Most pictures with no ground of their own were made for a white one. */
  img {
    align-self: flex-start;
    max-width: 100%;
    max-height: 360px;
    border: 1px solid var(--line);
    border-radius: 6px;
    background: #fff;
    object-fit: contain;
  }
</style>
