<!-- @component Someone else's Markdown, drawn from its tokens, or with `asWritten` letter for letter. -->
<script lang="ts">
  import { t } from "../i18n";
  import Nodes from "./Nodes.svelte";
  import { parse } from "./parse";

  /** An answer may have megabytes, which no page draws in one go. */
  const PORTION = 30_000;

  let { text, first = PORTION, asWritten = false }: { text: string; first?: number; asWritten?: boolean } = $props();
  let portions = $state(0);
  const shown = $derived.by(() => {
    const length = first + portions * PORTION;
    if (text.length <= length * 1.25) return text;
    const lineEnd = text.lastIndexOf("\n", length);
    return lineEnd > length * 0.75 ? text.slice(0, lineEnd) : text.slice(0, length).replace(/[\ud800-\udbff]?$/, "…");
  });
</script>

<div>
  {#if asWritten}
    <p class="verbatim">{shown}</p>
  {:else}
    <div class="markdown selectable"><Nodes nodes={parse(shown)} /></div>
  {/if}
  {#if shown !== text}<button class="link" onclick={() => portions++}>{t("markdown.more")}</button>{/if}
</div>

<style>
  button {
    margin-top: 6px;
  }

  .markdown {
    /* Stacked accents must not spill over the page's own words. */
    overflow: clip;
    overflow-clip-margin: 4px;
    line-height: 1.65;
  }

  .markdown :global {
    :is(p, ul, ol, blockquote, .wide, .code, hr, h3, h4, h5, h6) {
      margin: 0;
    }

    :is(p, ul, ol, blockquote, .wide, .code, hr):not(:first-child) {
      margin-top: 8px;
    }

    :is(h3, h4, h5, h6) {
      font-size: 13px;
      font-weight: 600;
      line-height: 1.4;
    }

    :is(h3, h4, h5, h6):not(:first-child) {
      margin-top: 14px;
    }

    h3 {
      font-size: 16px;
    }

    h4 {
      font-size: 14.5px;
    }

    ul {
      padding-left: 20px;
      list-style: disc;
    }

    ol {
      padding-left: 26px;
      list-style: decimal;
    }

    li + li,
    li > :is(ul, ol):is(*, :not(:first-child)) {
      margin-top: 2px;
    }

    li::marker {
      color: var(--muted);
    }

    blockquote {
      padding-left: 10px;
      border-left: 3px solid var(--line);
      color: var(--muted);
    }

    hr {
      border: 0;
      border-top: 1px solid var(--line);
    }

    :not(pre) > code {
      padding: 1px 4px;
      border-radius: 4px;
      background: var(--page);
    }

    .wide {
      overflow-x: auto;
      outline-offset: -2px;
    }

    table {
      border-collapse: collapse;
      overflow-wrap: normal;
    }

    :is(th, td) {
      min-width: 4.5em;
      padding: 4px 10px;
      border: 1px solid var(--line);
      text-align: start;
      vertical-align: top;
    }

    th {
      background: var(--page);
      font-weight: 600;
    }
  }
</style>
