<script lang="ts">
  import { call } from "../backend";
  import { say, t } from "../i18n";
  import Field from "../parts/Field.svelte";
  import Notice from "../parts/Notice.svelte";
  import type { Editor } from "./editor.svelte";
  import TextField from "./TextField.svelte";

  const NUMBERS = [
    "concurrency",
    "daily_task_cap",
    "daily_cost_cap",
    "daily_token_cap",
    "task_cost_cap",
    "task_token_cap",
  ] as const;

  let { editor }: { editor: Editor } = $props();
  const { mapping } = $derived(editor.draft);
  const unenforced = $derived(call("unenforced_caps", { form: editor.form }));
</script>

<TextField
  {editor}
  field="hours"
  label={t("limit.hours")}
  hint={t("limit.hours_hint")}
  placeholder={t("limit.all_day")}
/>
<div>
  {#each NUMBERS as field (field)}
    <Field id={field} label={t(`limit.${field}`)} error={editor.errorOf(field)}>
      {#snippet children(control)}
        <input
          {...control}
          type="number"
          min="0"
          step="any"
          placeholder={field === "concurrency" ? "1" : t("field.no_cap")}
          bind:value={mapping[field]}
        />
      {/snippet}
    </Field>
  {/each}
</div>
{#await unenforced then warnings}
  {#each warnings as warning, index (index)}
    <Notice tone="warning" cause={say(warning.cause)} next={say(warning.next)} />
  {/each}
{/await}

<style>
  div {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 8px;
  }
</style>
