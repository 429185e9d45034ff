<script lang="ts">
  import { t } from "../i18n";
  import Field from "../parts/Field.svelte";
  import type { Editor } from "./editor.svelte";

  let { editor, costs = false }: { editor: Editor; costs?: boolean } = $props();
  const { mapping } = $derived(editor.draft);
  const fields = $derived((["concurrency", "daily_task_cap", "daily_cost_cap"] as const).slice(0, costs ? 3 : 2));
</script>

<div>
  {#each fields as field (field)}
    <Field id={field} label={t(`limit.${field}`)} error={editor.errorOf(field)}>
      {#snippet children(control)}
        <input
          {...control}
          type="number"
          min="0"
          placeholder={field === "concurrency" ? "1" : t("field.no_cap")}
          bind:value={mapping[field]}
        />
      {/snippet}
    </Field>
  {/each}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 8px;
  }
</style>
