<!-- @component The fields of a kind that is a program on this computer. All but its folder and its access is folded. -->
<script lang="ts">
  import { call } from "../backend";
  import type { Enforcement } from "../bindings";
  import { say, t } from "../i18n";
  import Segments from "../parts/Segments.svelte";
  import Allowances from "./Allowances.svelte";
  import Asking from "./Asking.svelte";
  import type { Editor } from "./editor.svelte";
  import Equipment from "./Equipment.svelte";
  import Folder from "./Folder.svelte";
  import InstallationNotice from "./InstallationNotice.svelte";
  import Isolation from "./Isolation.svelte";
  import type { Kind } from "./kinds";
  import Limits from "./Limits.svelte";
  import Lists from "./Lists.svelte";
  import RefField from "./RefField.svelte";
  import Section from "./Section.svelte";
  import TextField from "./TextField.svelte";

  let { editor, kind }: { editor: Editor; kind: Kind } = $props();
  const { mapping, env } = $derived(editor.draft);
  const hasCommand = $derived(editor.required.includes("program"));
  const access = $derived(mapping.access ?? "workspace");
  let levels = $state<Enforcement[]>([]);
  const level = $derived(levels.find((level) => level.access === access));
  const isolation = $derived(mapping.isolation ?? "shared");

  $effect(() => void call("enforcement", { kind: kind.id, isolation }).then((described) => (levels = described)));
</script>

<InstallationNotice {editor} {kind} />
{#if kind.refs}<RefField {editor} {kind} label={t(kind.refs)} />{/if}
{#if editor.folder}<Folder {editor} field={editor.folder} hint={t("field.folder_hint")} />{/if}
<Segments
  name="access"
  label={t("field.access")}
  options={levels.map(({ access }) => ({ value: access, label: t(`access.${access}`) }))}
  hint={level && say(level.words)}
  bind:value={() => access, (chosen) => (mapping.access = chosen)}
/>

<div class="card divided">
  <Section label={t("section.safety")} gist={[t(`isolation.${isolation}`), mapping.ask && t("section.asks")]}>
    <Isolation {editor} />
    <Asking {editor} />
    <Allowances {editor} />
  </Section>
  <Section label={t("section.equipment")} gist={[mapping.instruction_file, ...(mapping.mcp ?? [])]}>
    <TextField
      {editor}
      field="instruction_file"
      label={t("field.instructions")}
      hint={t("field.instructions_hint")}
      picks="file"
    />
    <Equipment {editor} />
  </Section>
  <Limits {editor} />
  <Section label={t("field.more")} gist={[mapping.model, ...env.map(({ name }) => name)]}>
    {#if !editor.folder}<Folder {editor} field="cwd" hint={t("field.folder_optional")} />{/if}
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
    <Lists {editor} only={hasCommand ? "env" : undefined} />
  </Section>
</div>
