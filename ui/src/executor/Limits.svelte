<script lang="ts">
  import { untrack } from "svelte";
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import { say, t } from "../i18n";
  import { dollars } from "../i18n/format";
  import Field from "../parts/Field.svelte";
  import Notice from "../parts/Notice.svelte";
  import type { Editor } from "./editor.svelte";
  import Section from "./Section.svelte";
  import TextField from "./TextField.svelte";

  const NUMBERS = [
    "concurrency",
    "daily_task_cap",
    "daily_cost_cap",
    "daily_token_cap",
    "task_cost_cap",
    "task_token_cap",
  ] as const;

  let { editor }: { editor: Editor } = $props();
  const { mapping } = $derived(editor.draft);
  const unenforced = $derived(call("unenforced_caps", { form: editor.form }));
  const otherCaps = $derived(
    NUMBERS.filter((field) => field.endsWith("_cap") && field !== "daily_cost_cap" && mapping[field]).length,
  );
  const gist = $derived([
    mapping.hours || t("limit.all_day"),
    mapping.daily_cost_cap ? t("limit.a_day", { amount: dollars(mapping.daily_cost_cap) }) : null,
    otherCaps > 0 && t(mapping.daily_cost_cap ? "limit.more_caps" : "limit.caps", { count: otherCaps }),
    !otherCaps && !mapping.daily_cost_cap && t("field.no_cap"),
  ]);
  // An owner who comes from a reached cap has come to raise it.
  let open = $state(untrack(() => NUMBERS.some((cap) => cap === app.agent(editor.agent)?.status.admission?.reason)));
</script>

<Section label={t("section.limits")} {gist} bind:open>
  <TextField
    {editor}
    field="hours"
    label={t("limit.hours")}
    hint={t("limit.hours_hint")}
    placeholder={t("limit.all_day")}
  />
  <div>
    {#each NUMBERS as field (field)}
      <Field id={field} label={t(`limit.${field}`)} error={editor.errorOf(field)}>
        {#snippet children(control)}
          <input
            {...control}
            type="number"
            min="0"
            step="any"
            placeholder={field === "concurrency" ? "1" : t("field.no_cap")}
            bind:value={mapping[field]}
          />
        {/snippet}
      </Field>
    {/each}
  </div>
  {#await unenforced then warnings}
    {#each warnings as warning, index (index)}
      <Notice tone="warning" cause={say(warning.cause)} next={say(warning.next)} />
    {/each}
  {/await}
</Section>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(150px, 1fr));
    gap: 8px;
  }
</style>
