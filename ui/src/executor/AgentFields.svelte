<!-- @component The fields of a kind that is a program on this computer. -->
<script lang="ts">
  import { call } from "../backend";
  import type { Enforcement } from "../bindings";
  import { say, t } from "../i18n";
  import Disclosure from "../parts/Disclosure.svelte";
  import Segments from "../parts/Segments.svelte";
  import Allowances from "./Allowances.svelte";
  import Asking from "./Asking.svelte";
  import type { Editor } from "./editor.svelte";
  import Equipment from "./Equipment.svelte";
  import InstallationNotice from "./InstallationNotice.svelte";
  import Isolation from "./Isolation.svelte";
  import type { Kind } from "./kinds";
  import Limits from "./Limits.svelte";
  import Lists from "./Lists.svelte";
  import RefField from "./RefField.svelte";
  import TextField from "./TextField.svelte";

  let { editor, kind }: { editor: Editor; kind: Kind } = $props();
  const { mapping } = $derived(editor.draft);
  const folder = $derived(editor.required.find((field) => field === "cwd" || field === "workspace"));
  const hasCommand = $derived(editor.required.includes("program"));
  const access = $derived(mapping.access ?? "workspace");
  let levels = $state<Enforcement[]>([]);
  const level = $derived(levels.find((level) => level.access === access));
  const isolation = $derived(mapping.isolation ?? "shared");

  $effect(() => void call("enforcement", { kind: kind.id, isolation }).then((described) => (levels = described)));
</script>

<InstallationNotice {editor} {kind} />
{#if kind.refs}<RefField {editor} {kind} label={t(kind.refs)} />{/if}
{#if folder}
  <TextField {editor} field={folder} label={t("field.folder")} hint={t("field.folder_hint")} picks="folder" />
{/if}
<Isolation {editor} />
<Segments
  name="access"
  label={t("field.access")}
  options={levels.map(({ access }) => ({ value: access, label: t(`access.${access}`) }))}
  hint={level && say(level.words)}
  bind:value={() => access, (chosen) => (mapping.access = chosen)}
/>
<Asking {editor} />
<Equipment {editor} />

<Disclosure label={t("field.more")}>
  <Allowances {editor} />
  {#if !folder}
    <TextField {editor} field="cwd" label={t("field.folder")} hint={t("field.folder_optional")} picks="folder" />
  {/if}
  <TextField
    {editor}
    field="instruction_file"
    label={t("field.instructions")}
    hint={t("field.instructions_hint")}
    picks="file"
  />
  <TextField {editor} field="model" label={t("field.model")} placeholder={t("field.default")} />
  {#if !hasCommand}
    <TextField
      {editor}
      field="program"
      label={t("field.program")}
      placeholder={editor.installations[kind.id]?.program ?? t("field.program_placeholder")}
      picks="file"
      onchange={() => editor.inspect(kind)}
    />
  {/if}
  {#if !kind.refs}<TextField {editor} field="ref" label={t("field.label")} hint={t("field.label_hint")} />{/if}
  <Limits {editor} />
  <Lists {editor} only={hasCommand ? "env" : undefined} />
</Disclosure>
