<!-- @component One of a mapping's text fields, with a native picker if it is a path. -->
<script lang="ts">
  import { call } from "../backend";
  import type { Pick } from "../bindings";
  import { t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import Field from "../parts/Field.svelte";
  import type { Editor } from "./editor.svelte";

  interface Props {
    editor: Editor;
    field: "cwd" | "workspace" | "instruction_file" | "program" | "model" | "ref" | "url" | "hours";
    label: string;
    hint?: string;
    placeholder?: string;
    picks?: Pick;
    onchange?: () => void;
  }

  let { editor, field, label, hint, placeholder, picks, onchange }: Props = $props();
  const { mapping } = $derived(editor.draft);

  async function pick(what: Pick) {
    const path = await call("pick", { what, near: mapping.cwd ?? mapping.workspace ?? null });
    if (path === null) return;
    mapping[field] = path;
    onchange?.();
  }
</script>

<Field id={field} {label} {hint} error={editor.errorOf(field)}>
  {#snippet children(control)}
    <input {...control} {placeholder} bind:value={mapping[field]} {onchange} />
    {#if picks}<Action run={() => pick(picks)}>{t("field.browse")}</Action>{/if}
  {/snippet}
</Field>
