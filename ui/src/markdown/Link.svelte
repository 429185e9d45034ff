<!-- @component It has no `href`, so the webview can neither follow nor prefetch it. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import { t } from "../i18n";
  import type { Address } from "./parse";

  interface Props {
    address: Address;
    isImage: boolean;
    hasText: boolean;
    children: Snippet;
  }

  let { address, isImage, hasText, children }: Props = $props();

  function open() {
    if (address.opens) void app.attempt(call("open_link", { address: address.opens }));
  }
</script>

<!-- The address is what is clicked, so no words can stand in for it. -->
{#if isImage}<span class="muted">{t("markdown.image")}</span>{/if}{@render children()}<bdi class={{ aside: hasText }}>
  {#if address.opens}<span
      role="link"
      tabindex="0"
      title={address.opens}
      onclick={open}
      onkeydown={({ key }) => key === "Enter" && open()}
    >
      {address.shown}
    </span>{:else}{address.shown}{/if}
</bdi>

<style>
  .aside {
    margin-inline: 0.3em 0.15em;
    color: var(--muted);
    font-size: 12px;
  }

  .aside::before {
    content: "(";
  }

  .aside::after {
    content: ")";
  }

  [role="link"] {
    border-radius: 3px;
    color: var(--accent);
    cursor: pointer;
  }

  [role="link"]:hover {
    text-decoration: underline;
  }
</style>
