<!-- @component Whether a step beyond the access level waits for the owner. Absent where nothing could be asked. -->
<script lang="ts">
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import { duration, t } from "../i18n";
  import type { Editor } from "./editor.svelte";

  let { editor }: { editor: Editor } = $props();
  const { mapping } = $derived(editor.draft);
  const error = $derived(editor.errorOf("ask"));
  const seconds = $derived(app.view.settings.approval_timeout_seconds);
  const time = $derived(seconds % 60 ? duration(seconds * 1000) : t("time.whole_minutes", { m: seconds / 60 }));
  let canAsk = $state(false);

  $effect(() => void call("can_ask", { kind: mapping.type }).then((can) => (canAsk = can)));
</script>

<!-- A hand-written mapping may have it on where it cannot be, and must be able to turn it off. -->
{#if canAsk ? mapping.access !== "full" : mapping.ask}
  <div class="row">
    <label class="grow" for="ask">
      <strong>{t("field.ask")}</strong>
      <span class={["hint", { bad: error }]}>{error ?? t("field.ask_hint", { time })}</span>
    </label>
    <input
      id="ask"
      type="checkbox"
      role="switch"
      bind:checked={() => mapping.ask ?? false, (wanted) => (mapping.ask = wanted || undefined)}
    />
  </div>
{/if}

<style>
  span {
    display: block;
  }
</style>
