<!-- @component Radio buttons, drawn as one control. -->
<script lang="ts" generics="Value extends string">
  interface Props {
    name: string;
    label: string;
    options: { value: Value; label: string }[];
    value: Value;
    hint?: string;
  }

  let { name, label, options, value = $bindable(), hint }: Props = $props();
</script>

<div role="radiogroup" aria-labelledby="{name}-label" aria-describedby="{name}-note">
  <strong id="{name}-label">{label}</strong>
  <div class="track">
    {#each options as option (option.value)}
      <label class={{ chosen: option.value === value }}>
        <input class="unseen" type="radio" {name} value={option.value} bind:group={value} />
        {option.label}
      </label>
    {/each}
  </div>
  {#if hint}<p id="{name}-note" class="hint">{hint}</p>{/if}
</div>

<style>
  strong {
    display: block;
    margin-bottom: 4px;
  }

  .track {
    display: flex;
    padding: 2px;
    border-radius: 8px;
    background: var(--sunken);
  }

  label {
    position: relative;
    flex: auto;
    padding: 3px 8px;
    border-radius: 6px;
    color: var(--muted);
    text-align: center;
  }

  .chosen {
    background: var(--raised);
    box-shadow: 0 1px 2px rgb(0 0 0 / 15%);
    color: var(--text);
  }

  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }

  p {
    margin-top: 5px;
  }
</style>
