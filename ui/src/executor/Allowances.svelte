<!-- @component What a sandboxed task may reach beyond its room. -->
<script lang="ts">
  import { call } from "../backend";
  import { t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import Icon from "../parts/Icon.svelte";
  import type { Editor } from "./editor.svelte";
  import { ALLOWANCES } from "./form";

  let { editor }: { editor: Editor } = $props();
  const { mapping } = $derived(editor.draft);

  async function pick(list: string[], index: number) {
    list[index] = (await call("pick", { what: "folder", near: list[index] || null })) ?? list[index] ?? "";
  }
</script>

{#if mapping.isolation === "sandbox"}
  {#each ALLOWANCES as field (field)}
    {const list = $derived(mapping[field] ?? [])}
    <div class="stack tight" role="group" aria-labelledby={field}>
      <strong id={field}>{t(`field.${field}`)}</strong>
      {#each list.keys() as index (index)}
        <div class="row">
          <input
            aria-label="{t(`field.${field}`)} {index + 1}"
            aria-invalid={!!editor.errorOf(field)}
            placeholder={t(field === "allow_host" ? "field.one_host" : "field.one_path")}
            bind:value={list[index]}
          />
          {#if field !== "allow_host"}<Action run={() => pick(list, index)}>{t("field.browse")}</Action>{/if}
          <button type="button" class="icon" aria-label={t("field.remove")} onclick={() => list.splice(index, 1)}>
            <Icon name="close" size={14} />
          </button>
        </div>
      {/each}
      {#if editor.errorOf(field)}<p class="bad" role="alert">{editor.errorOf(field)}</p>{/if}
      <div>
        <button type="button" class="link" onclick={() => (mapping[field] = [...list, ""])}>{t(`add.${field}`)}</button>
      </div>
    </div>
  {/each}
{/if}
