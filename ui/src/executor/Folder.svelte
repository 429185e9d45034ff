<!-- @component The working folder, with an offer to create one that does not exist. -->
<script lang="ts">
  import { call } from "../backend";
  import { t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import Icon from "../parts/Icon.svelte";
  import type { Editor } from "./editor.svelte";
  import TextField from "./TextField.svelte";

  let { editor, field, hint }: { editor: Editor; field: "cwd" | "workspace"; hint: string } = $props();

  async function create() {
    await call("create_folder", { form: editor.form });
    await editor.check();
    // The button goes, and Enter in the field sends the form.
    document.getElementById(field)?.focus();
  }
</script>

<div class="stack tight">
  <TextField {editor} {field} label={t("field.folder")} {hint} picks="folder" />
  {#if editor.flaw?.creatable}
    <div class={["row", "offer", { pressing: editor.sent }]} role="status" data-blocks>
      <Icon name="folder" tone={editor.sent ? "warning" : "busy"} />
      <p class="grow" title={editor.flaw.creatable}>{t("folder.absent")}</p>
      <Action class="small" run={create}>{t("folder.create")}</Action>
    </div>
  {/if}
</div>

<style>
  .offer {
    padding: 5px 6px 5px 12px;
    border-radius: 8px;
    background: var(--busy-wash);
  }

  .pressing {
    background: var(--warning-wash);
  }
</style>
