<script lang="ts">
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import type { AgentView, DemoView } from "../bindings";
  import { t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import PromptBox from "../parts/PromptBox.svelte";
  import Result from "../parts/Result.svelte";

  let { demo, agent }: { demo: DemoView; agent: AgentView } = $props();
  let prompt = $state("");
  const echoes = $derived(agent.executor?.mapping.url === demo.echo.mapping.url);

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    await app.attempt(call("send_demo_task", { prompt: prompt.trim() || t("demo.example") }));
    prompt = "";
  }
</script>

<form class="stack" {onsubmit}>
  <label class="muted" for="demo-prompt">{t("demo.lead")}</label>
  <PromptBox id="demo-prompt" rows={2} placeholder={t("demo.example")} bind:value={prompt} />
  <div class="row">
    {#if echoes}
      <button type="button" class="link" onclick={() => app.go({ screen: "executor", agent: demo.agent })}>
        {t("demo.use_own")}
      </button>
    {:else}
      <Action class="link" run={() => call("save_executor", { agent: demo.agent, form: demo.echo })}>
        {t("demo.use_echo")}
      </Action>
    {/if}
    <span class="grow"></span>
    <button class="primary">{t("demo.send")}</button>
  </div>
</form>
{#if demo.last_task}
  <div class="card padded stack tight">
    <p class="one-line muted">{t("demo.sent", { prompt: demo.last_task.prompt })}</p>
    {#if demo.last_task.reply}<Result reply={demo.last_task.reply} />{/if}
  </div>
{/if}
