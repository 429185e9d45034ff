<script lang="ts">
  import Icon, { type IconName } from "./Icon.svelte";

  let { icon, title, message }: { icon: IconName; title: string; message?: string } = $props();
</script>

<div class="stack tight grow" role="status">
  <Icon name={icon} tone="muted" size={32} />
  <h2>{title}</h2>
  {#if message}<p class="muted">{message}</p>{/if}
</div>

<style>
  div {
    align-items: center;
    justify-content: center;
    padding: 32px;
    text-align: center;
  }
</style>
