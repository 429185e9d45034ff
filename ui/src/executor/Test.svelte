<script lang="ts">
  import { onDestroy } from "svelte";
  import { app } from "../app.svelte";
  import { asProblem, call } from "../backend";
  import type { Problem, Trial } from "../bindings";
  import { since } from "../clock";
  import { duration, say, t, took } from "../i18n";
  import { dollars } from "../i18n/format";
  import Action from "../parts/Action.svelte";
  import Field from "../parts/Field.svelte";
  import Icon from "../parts/Icon.svelte";
  import ProblemNotice from "../parts/ProblemNotice.svelte";
  import PromptBox from "../parts/PromptBox.svelte";
  import Result from "../parts/Result.svelte";
  import Sheet from "../parts/Sheet.svelte";
  import type { Editor } from "./editor.svelte";

  interface Props {
    editor: Editor;
    settingUp: boolean;
    onback: () => void;
    onsave: () => void;
  }

  let { editor, settingUp, onback, onsave }: Props = $props();
  let prompt = $state(t("test.prompt"));
  let began = $state<number>();
  let trial = $state<Trial>();
  let problem = $state<Problem>();
  const passed = $derived(trial?.failure === null);

  onDestroy(() => call("stop_test"));

  async function run() {
    if (began) return;
    [began, trial, problem] = [Date.now(), undefined, undefined];
    try {
      trial = await call("test_executor", { agent: editor.agent, form: editor.form, prompt });
    } catch (error) {
      problem = asProblem(error);
    }
    began = undefined;
  }

  function spent({ duration_ms, usage }: Trial) {
    return [took(duration_ms), usage.cost_usd && dollars(usage.cost_usd)].filter(Boolean).join(" · ");
  }
</script>

<Sheet
  title={t("test.title", { name: editor.kind?.name() ?? "" })}
  lead={t("test.lead")}
  step={settingUp ? "test" : undefined}
  onsubmit={run}
  onescape={onback}
>
  <Field id="prompt" label={t("test.label")}>
    {#snippet children(control)}<PromptBox {...control} rows={3} data-start bind:value={prompt} />{/snippet}
  </Field>

  {#if began}
    <div class="card padded row" role="status">
      <Icon name="spinner" tone="busy" />
      <span class="grow one-line">{app.view.test_step ? say(app.view.test_step) : t("task.running")}</span>
      <span class="muted" aria-hidden="true">{duration(since(began))}</span>
      <Action class="small" run={() => call("stop_test")}>{t("test.stop")}</Action>
    </div>
  {:else if trial}
    <div class="card padded"><Result reply={trial} aside={spent(trial)} /></div>
  {:else if problem}
    <ProblemNotice {problem}>
      <button type="button" class="small" onclick={onback}>{t("mend.edit_executor")}</button>
    </ProblemNotice>
  {/if}

  {#snippet buttons()}
    <button type="button" onclick={onback}>{t("common.back")}</button>
    <span class="grow"></span>
    {#if passed}
      <button>{t("test.again")}</button>
      <button type="button" class="primary" onclick={onsave} {@attach (button) => button.focus()}>
        {t(settingUp ? "test.go_online" : "common.save")}
      </button>
    {:else}
      <button type="button" onclick={onsave}>{t(settingUp ? "test.skip" : "common.save")}</button>
      <button class="primary" disabled={!!began}>{t("test.run")}</button>
    {/if}
  {/snippet}
</Sheet>
