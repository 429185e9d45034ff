<script lang="ts">
  import { call } from "../backend";
  import type { TaskChoice, TaskOverview } from "../bindings";
  import { size, t } from "../i18n";
  import Markdown from "../markdown/Markdown.svelte";
  import Action from "../parts/Action.svelte";
  import Code from "../parts/Code.svelte";
  import Icon from "../parts/Icon.svelte";
  import File from "./File.svelte";
  import Fold from "./Fold.svelte";
  import Section from "./Section.svelte";

  let { which, task }: { which: TaskChoice; task: TaskOverview } = $props();
  const text = $derived(task.answer?.text);
  const title = $derived(t(task.failure ? "page.answer_unsent" : task.request ? "page.answer" : "page.summary"));
  const unlisted = $derived(task.request ? 0 : task.artifact_ids.length);
</script>

{#if text || task.data || task.files.length || task.notes.length || unlisted}
  <Section name="answer" title={text || task.data ? title : t("page.files")} {text}>
    {#snippet children(asWritten)}
      {#if text}
        <div class="padded stack tight">
          <Markdown {text} {asWritten} />
          {#if task.answer?.cut_from}<p class="hint">{t("page.cut", { size: size(task.answer.cut_from) })}</p>{/if}
        </div>
      {/if}
      {#if task.data}
        <Fold>
          {#snippet summary()}<span class="muted">{t("page.data")}</span>{/snippet}
          <Code text={task.data} />
        </Fold>
      {/if}
      {#each task.files as file, index (index)}<File {which} {file} place={{ answer: index }} />{/each}
      {#if unlisted}
        <p class="row unlisted">
          <span class="grow">{t("history.files", { count: unlisted })}</span>
          <Action class="link" run={() => call("reveal", { place: { task: which } })}>{t("kept.open")}</Action>
        </p>
      {/if}
      {#if task.notes.length}
        <ul class="stack tight">
          {#each task.notes as note, index (index)}
            <li>
              <span><Icon name="info" tone="warning" size={14} /></span>
              <p class="selectable">{note}</p>
            </li>
          {/each}
        </ul>
      {/if}
    {/snippet}
  </Section>
{/if}

<style>
  .unlisted,
  ul {
    padding: 9px 16px;
  }

  ul {
    background: var(--warning-wash);
    font-size: 12px;
  }

  li {
    display: flex;
    gap: 7px;
  }

  li span {
    display: flex;
    flex: none;
    padding-top: 2px;
  }
</style>
