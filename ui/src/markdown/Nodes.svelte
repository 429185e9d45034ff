<script lang="ts">
  import Code from "../parts/Code.svelte";
  import { focusableIfScrolling } from "../parts/scrolling";
  import Link from "./Link.svelte";
  import Nodes from "./Nodes.svelte";
  import type { Node } from "./parse";

  let { nodes }: { nodes: Node[] } = $props();
</script>

{#each nodes as node, index (index)}
  {#if node.type === "text"}
    {node.text}
  {:else if node.type === "code"}
    <code>{node.text}</code>
  {:else if node.type === "block"}
    <Code text={node.text} />
  {:else if node.type === "link"}
    <Link address={node.address} isImage={node.isImage} hasText={node.children.length > 0}>
      <Nodes nodes={node.children} />
    </Link>
  {:else if node.type === "element" && node.tag === "table"}
    <div class="wide" {@attach focusableIfScrolling}><table><Nodes nodes={node.children} /></table></div>
  {:else if node.type === "element"}
    <svelte:element this={node.tag} {...{ start: node.start }} style:text-align={node.align}>
      <Nodes nodes={node.children} />
    </svelte:element>
  {:else}
    <svelte:element this={node.type} />
  {/if}
{/each}
