<script lang="ts">
  import { onMount, tick, untrack } from "svelte";
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import type { AgentView } from "../bindings";
  import { say, t } from "../i18n";
  import Notice from "../parts/Notice.svelte";
  import ProblemNotice from "../parts/ProblemNotice.svelte";
  import Sheet from "../parts/Sheet.svelte";
  import { Editor } from "./editor.svelte";
  import { isSame } from "./form";
  import KindCards from "./KindCards.svelte";
  import { KINDS } from "./kinds";
  import Test from "./Test.svelte";

  const TYPING_PAUSE_MS = 400;

  let { agent }: { agent: AgentView } = $props();
  const editor = untrack(() => new Editor(agent.status.profile, agent.executor));
  const settingUp = untrack(() => agent.status.executor.origin === "pending");
  let testing = $state(false);
  let saving = $state(false);
  const changedElsewhere = $derived(!saving && !isSame(agent.executor, editor.loaded));

  onMount(() => KINDS.filter((kind) => !kind.caption).forEach((kind) => editor.inspect(kind)));

  $effect(() => {
    if (changedElsewhere && !untrack(() => editor.edited)) editor.load(agent.executor);
  });

  $effect(() => {
    const { kind, suggested } = editor;
    if (!kind && suggested) untrack(() => editor.choose(suggested));
  });

  $effect(() => {
    void editor.form;
    const timer = setTimeout(() => app.attempt(editor.check()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  });

  async function isSound() {
    editor.sent = true;
    if (await app.attempt(editor.check())) return true;
    await tick();
    const culprit = document.querySelector<HTMLElement>("[aria-invalid=true], [data-blocks] button, main [role=alert]");
    culprit?.closest("details")?.setAttribute("open", "");
    culprit?.focus();
    culprit?.scrollIntoView({ block: "nearest" });
    return false;
  }

  async function test() {
    testing = await isSound();
  }

  async function save() {
    if (saving || !(await isSound())) return;
    saving = true;
    if ((await app.attempt(call("save_executor", { agent: editor.agent, form: editor.form }))) === undefined) {
      saving = false;
    } else if (settingUp) {
      app.go({ screen: "ready", agent: editor.agent });
    } else {
      app.go({ screen: "agents" }, t("executor.saved"));
    }
  }
</script>

{#if testing}
  <Test {editor} {settingUp} onback={() => (testing = false)} onsave={save} />
{:else}
  <Sheet
    title={t("executor.title")}
    lead={t("executor.lead", { name: say(agent.title) })}
    step={settingUp ? "executor" : undefined}
    onsubmit={settingUp ? test : save}
    onescape={editor.edited ? undefined : app.home}
  >
    {#if changedElsewhere}
      <Notice tone="warning" cause={t("executor.changed")} next={t("executor.changed_next")}>
        <button type="button" class="small" onclick={() => editor.load(agent.executor)}>{t("executor.load")}</button>
      </Notice>
    {/if}
    <KindCards {editor} />
    {#if editor.flaw && !editor.flaw.field}<ProblemNotice problem={editor.flaw.problem} />{/if}
    {#if editor.kind}
      {#key editor.kind}<editor.kind.Fields {editor} kind={editor.kind} />{/key}
    {/if}

    {#snippet buttons()}
      {#if !settingUp}
        <button type="button" disabled={!editor.kind} onclick={test}>{t("step.test")}…</button>
      {/if}
      <span class="grow"></span>
      <button type="button" onclick={app.home}>{t(settingUp ? "common.later" : "common.cancel")}</button>
      <button class="primary" disabled={!editor.kind}>{t(settingUp ? "common.next" : "common.save")}</button>
    {/snippet}
  </Sheet>
{/if}
