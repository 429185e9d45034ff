<!-- @component Where tasks work. A new mapping gets the strongest mode that this computer can keep. -->
<script lang="ts">
  import { onMount } from "svelte";
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import type { IsolationMode } from "../bindings";
  import { say, t } from "../i18n";
  import ProblemNotice from "../parts/ProblemNotice.svelte";
  import Segments from "../parts/Segments.svelte";
  import type { Editor } from "./editor.svelte";

  let { editor }: { editor: Editor } = $props();
  const { mapping } = $derived(editor.draft);
  let modes = $state.raw<IsolationMode[]>([]);
  const isolation = $derived(mapping.isolation ?? "shared");
  const chosen = $derived(modes.find((mode) => mode.isolation === isolation));
  const best = $derived(modes.find((mode) => mode.is_recommended));

  onMount(() => {
    const draft = mapping;
    const isNew = editor.loaded?.mapping.type !== draft.type;
    editor.defaults = app.attempt(call("isolation_modes")).then((found) => {
      modes = found ?? [];
      if (isNew) draft.isolation ??= found?.find((mode) => mode.is_recommended)?.isolation;
    });
  });

  function explain(mode: IsolationMode): string {
    if (mode.is_recommended) return t("isolation.strongest", { words: say(mode.words) });
    if (!best || mode.problem) return say(mode.words);
    return t("isolation.weaker", { words: say(mode.words), best: t(`isolation.${best.isolation}`) });
  }
</script>

{#if chosen}
  <Segments
    name="isolation"
    label={t("field.isolation")}
    options={modes.map(({ isolation }) => ({ value: isolation, label: t(`isolation.${isolation}`) }))}
    hint={explain(chosen)}
    bind:value={() => isolation, (mode) => (mapping.isolation = mode)}
  />
  {#if chosen.problem}
    <div {@attach (notice) => notice.closest("details")?.setAttribute("open", "")}>
      <ProblemNotice problem={chosen.problem}>
        <button type="button" class="small" onclick={() => (mapping.isolation = "folder")}>
          {t("isolation.use_folder")}
        </button>
      </ProblemNotice>
    </div>
  {:else if editor.errorOf("isolation")}
    <p class="bad" role="alert">{editor.errorOf("isolation")}</p>
  {/if}
{/if}
