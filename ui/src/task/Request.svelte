<script lang="ts">
  import type { TaskChoice, TaskRequest } from "../bindings";
  import { size, t } from "../i18n";
  import Markdown from "../markdown/Markdown.svelte";
  import Code from "../parts/Code.svelte";
  import File from "./File.svelte";
  import Fold from "./Fold.svelte";
  import Section from "./Section.svelte";

  let { which, request }: { which: TaskChoice; request: TaskRequest } = $props();
  const { text, cut_from } = $derived(request.words);
</script>

<Section name="request" title={t("page.request")} {text}>
  {#snippet children(asWritten)}
    <div class="padded stack tight">
      {#if text.trim()}<Markdown {text} {asWritten} first={400} />{:else}<p class="muted">{t("page.no_words")}</p>{/if}
      {#if cut_from}<p class="hint">{t("page.cut", { size: size(cut_from) })}</p>{/if}
    </div>
    {#each request.files as file, index (index)}<File {which} {file} place={{ request: index }} />{/each}
    {#if request.context || request.fields}
      <Fold>
        {#snippet summary()}<span class="muted">{t("page.context")}</span>{/snippet}
        {#each [request.context, request.fields] as piece, index (index)}
          {#if piece}<Code text={piece.text} cutFrom={piece.cut_from} />{/if}
        {/each}
      </Fold>
    {/if}
  {/snippet}
</Section>
