<script lang="ts">
  import { app } from "../app.svelte";
  import { asProblem, call } from "../backend";
  import type { AgentView } from "../bindings";
  import { since } from "../clock";
  import { duration, say, t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import Copy from "../parts/Copy.svelte";
  import Rooms from "./Rooms.svelte";

  let { agent, removable }: { agent: AgentView; removable: boolean } = $props();
  const { status } = $derived(agent);
  const { ready } = $derived(status.executor);

  async function remove() {
    const { profile } = status;
    const title = t("agent.remove_title", { name: say(agent.title) });
    if (!(await app.confirm(title, t("agent.remove_message"), t("agent.remove")))) return;
    const warning = await call("remove_agent", { agent: profile, force: false }).catch(async (error) => {
      const problem = asProblem(error);
      if (problem.code !== "profile_busy") throw problem;
      const insists = await app.confirm(title, `${say(problem.cause)} ${say(problem.next)}`, t("agent.remove_anyway"));
      return insists ? call("remove_agent", { agent: profile, force: true }) : null;
    });
    app.toast = warning ?? undefined;
  }
</script>

<dl class="facts">
  {#if status.api_base}
    <dt>{t("agent.heartbeat")}</dt>
    <dd>
      {status.heartbeat.last_ok ? t("time.ago", { time: duration(since(status.heartbeat.last_ok)) }) : t("agent.never")}
    </dd>
  {/if}
  <dt>{t("agent.executor")}</dt>
  <dd>{t(ready === null ? "agent.checking" : ready ? "agent.ready" : "agent.not_ready")}</dd>
  {#if status.api_base}
    <dt>{t("agent.platform")}</dt>
    <dd class="selectable">{status.api_base}</dd>
  {/if}
  <dt>Agent ID</dt>
  <dd><Copy text={status.agent_id} /></dd>
  <dt>Runtime ID</dt>
  <dd><Copy text={status.runtime_id} /></dd>
</dl>
<Rooms {agent} />
<div class="row">
  <button class="small" onclick={() => app.go({ screen: "diagnostics", agent: status.profile })}>
    {t("diagnostics.run")}
  </button>
  <span class="grow"></span>
  {#if removable}<Action class="small quiet bad" run={remove}>{t("agent.remove")}…</Action>{/if}
</div>
