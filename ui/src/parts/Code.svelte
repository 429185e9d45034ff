<!-- @component Text in which every space counts. -->
<script lang="ts">
  import { size, t } from "../i18n";
  import { focusableIfScrolling } from "./scrolling";

  /** `cutFrom` is the size of the whole, if `text` is only its start. */
  let { text, cutFrom }: { text: string; cutFrom?: number } = $props();
</script>

<div class="code">
  <pre {@attach focusableIfScrolling}><code>{text}</code></pre>
  {#if cutFrom}<p class="hint">{t("page.cut", { size: size(cutFrom) })}</p>{/if}
</div>

<style>
  pre {
    max-height: 320px;
    margin: 0;
    padding: 7px 10px;
    overflow-y: auto;
    border-radius: 6px;
    outline-offset: -2px;
    background: var(--page);
    line-height: 1.45;
    tab-size: 4;
    white-space: pre-wrap;
  }

  p {
    margin-top: 3px;
  }
</style>
