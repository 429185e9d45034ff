<!-- @component An agent's name, state and executor, at a glance. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { app } from "../app.svelte";
  import type { AgentState, AgentView } from "../bindings";
  import { kindName } from "../executor/kinds";
  import { say, t } from "../i18n";
  import Icon, { type IconName, type Tone } from "../parts/Icon.svelte";
  import Name from "./Name.svelte";

  const LOOKS: Record<AgentState, [IconName, Tone]> = {
    stopped: ["offline", "muted"],
    connecting: ["spinner", "muted"],
    online: ["done", "good"],
    working: ["working", "busy"],
    paused: ["paused", "warning"],
    offline: ["offline", "muted"],
    needs_attention: ["alert", "bad"],
  };

  let { agent, children }: { agent: AgentView; children?: Snippet } = $props();
  const { status } = $derived(agent);
  const [icon, tone] = $derived(LOOKS[status.state]);
  const executor = $derived.by(() => {
    const { type, location } = status.executor;
    if (location && location === app.view.demo?.echo.mapping.url) return t("demo.echo");
    return type && [kindName(type), location].filter(Boolean).join(" · ");
  });
</script>

<header>
  <Icon name={icon} {tone} size={28} />
  <div class="grow">
    <Name {agent} />
    <p class="one-line muted" title={executor}>
      <span class={["state", tone]}>{say(agent.state_label)}</span>
      {executor && `· ${executor}`}
    </p>
  </div>
  {@render children?.()}
</header>

<style>
  header {
    display: flex;
    align-items: center;
    gap: 12px;
  }

  .state {
    font-weight: 600;
  }
</style>
