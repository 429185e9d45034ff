<script lang="ts">
  import { t } from "../i18n";
  import type { Editor } from "./editor.svelte";
  import Limits from "./Limits.svelte";
  import TextField from "./TextField.svelte";

  let { editor }: { editor: Editor } = $props();
</script>

<TextField
  {editor}
  field="url"
  label={t("field.url")}
  hint={t("field.url_hint")}
  placeholder="http://127.0.0.1:8080/run-task"
/>
<div class="card"><Limits {editor} /></div>
