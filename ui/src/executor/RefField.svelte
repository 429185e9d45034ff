<!-- @component The refs that the program really has, or a text field where it could not be asked. -->
<script lang="ts">
  import { t } from "../i18n";
  import Field from "../parts/Field.svelte";
  import type { Editor } from "./editor.svelte";
  import type { Kind } from "./kinds";
  import TextField from "./TextField.svelte";

  let { editor, kind, label }: { editor: Editor; kind: Kind; label: string } = $props();
  const { mapping } = $derived(editor.draft);
  const found = $derived(editor.installations[kind.id]);
  const refs = $derived(found?.refs ?? []);
  const chosen = $derived(refs.find(({ name }) => name === mapping.ref));
  const required = $derived(editor.required.includes("ref"));
  const hint = $derived(required && chosen?.workspace ? t("field.works_in", { path: chosen.workspace }) : undefined);

  $effect(() => {
    if (required && !mapping.ref && refs.length === 1) mapping.ref = refs[0]?.name;
  });
</script>

{#if found !== undefined && refs.length === 0}
  <TextField {editor} field="ref" {label} />
{:else}
  <Field id="ref" {label} {hint} error={editor.errorOf("ref")}>
    {#snippet children(control)}
      <select {...control} bind:value={() => mapping.ref ?? "", (name) => (mapping.ref = name)}>
        <option value="">{t(!found ? "executor.looking" : required ? "field.choose" : "field.default")}</option>
        {#if mapping.ref && !chosen}
          <option value={mapping.ref}>{found ? t("field.ref_unknown", { name: mapping.ref }) : mapping.ref}</option>
        {/if}
        {#each refs as { name } (name)}<option value={name}>{name}</option>{/each}
      </select>
    {/snippet}
  </Field>
{/if}
