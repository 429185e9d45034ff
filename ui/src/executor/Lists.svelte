<!-- @component A program's environment variables and extra arguments. -->
<script lang="ts">
  import { t } from "../i18n";
  import Icon from "../parts/Icon.svelte";
  import type { Editor } from "./editor.svelte";

  let { editor, only }: { editor: Editor; only?: "env" | "args" } = $props();
  const { env } = $derived(editor.draft);
  const args: (string | undefined)[] = $derived(editor.draft.mapping.args);
</script>

{#snippet remove(list: unknown[], index: number)}
  <button type="button" class="icon" aria-label={t("field.remove")} onclick={() => list.splice(index, 1)}>
    <Icon name="close" size={14} />
  </button>
{/snippet}

{#snippet foot(field: "env" | "args", add: () => void)}
  {#if editor.errorOf(field)}<p class="bad" role="alert">{editor.errorOf(field)}</p>{/if}
  <div><button type="button" class="link" onclick={add}>{t(`add.${field}`)}</button></div>
{/snippet}

{#if only !== "args"}
  <div class="stack tight" role="group" aria-labelledby="env">
    <strong id="env">{t("field.env")}</strong>
    {#each env as variable, index (variable)}
      <div class="row">
        <!-- A stored value is found by its name. -->
        <input
          aria-label={t("field.env_name")}
          aria-invalid={!!editor.errorOf("env")}
          placeholder={t("field.env_name")}
          readonly={variable.value === null}
          bind:value={variable.name}
        />
        <input
          type="password"
          aria-label={t("field.env_value")}
          placeholder={t(variable.value === null ? "field.env_kept" : "field.env_value")}
          bind:value={variable.value}
        />
        {@render remove(env, index)}
      </div>
    {/each}
    {@render foot("env", () => env.push({ name: "", value: "" }))}
  </div>
{/if}

{#if only !== "env"}
  <div class="stack tight" role="group" aria-labelledby="args">
    <strong id="args">{t("field.args")}</strong>
    {#each args.keys() as index (index)}
      <div class="row">
        <input
          aria-label="{t('field.args')} {index + 1}"
          placeholder={t("field.one_argument")}
          bind:value={args[index]}
        />
        {@render remove(args, index)}
      </div>
    {/each}
    {@render foot("args", () => args.push(undefined))}
  </div>
{/if}
