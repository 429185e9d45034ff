<!-- @component How a test or a demo task ended. -->
<script lang="ts">
  import type { Reply } from "../bindings";
  import { t } from "../i18n";
  import Markdown from "../markdown/Markdown.svelte";
  import Icon from "./Icon.svelte";

  let { reply, aside }: { reply: Reply; aside?: string } = $props();
  const failed = $derived(reply.failure !== null);
</script>

<div class="stack tight" role="status">
  <p class="row">
    <Icon name={failed ? "failed" : "done"} tone={failed ? "bad" : "good"} />
    <strong class="grow">{t(failed ? "outcome.failed" : "outcome.completed")}</strong>
    <span class="hint">{aside}</span>
  </p>
  <Markdown text={reply.failure ?? reply.answer} asWritten={failed} />
  {#each reply.files as file, index (index)}
    <p class="row hint"><Icon name="file" size={14} />{file}</p>
  {/each}
</div>
