<script lang="ts">
  import Problems from "../agents/Problems.svelte";
  import Status from "../agents/Status.svelte";
  import { app } from "../app.svelte";
  import type { AgentView } from "../bindings";
  import { t } from "../i18n";
  import Sheet from "../parts/Sheet.svelte";
  import Autostart from "../settings/Autostart.svelte";

  let { agent }: { agent: AgentView } = $props();
  const well = $derived(agent.status.problems.length === 0);
</script>

<Sheet
  title={t(well ? "ready.title" : "ready.almost")}
  lead={t(app.view.has_tray ? "ready.lead" : "settings.no_tray")}
  step="online"
  onsubmit={app.home}
  onescape={app.home}
>
  <div class="card padded stack">
    <Status {agent} />
    <Problems {agent} />
  </div>
  <div class="card"><Autostart /></div>

  {#snippet buttons()}
    <button class="primary" data-start>{t("common.done")}</button>
  {/snippet}
</Sheet>
