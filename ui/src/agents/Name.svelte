<!-- @component An agent's name, which turns into a field to change it. -->
<script lang="ts">
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import type { AgentView } from "../bindings";
  import { say, t } from "../i18n";
  import Icon from "../parts/Icon.svelte";

  let { agent }: { agent: AgentView } = $props();
  const title = $derived(say(agent.title));
  let draft = $state<string>();
  let hasEdited = false;

  function edit() {
    draft = title === agent.status.agent_name ? title : "";
    hasEdited = true;
  }

  async function save() {
    const renamed = await app.attempt(call("rename_agent", { agent: agent.status.profile, name: draft ?? "" }));
    if (renamed !== undefined) draft = undefined;
  }

  // The name also stands inside a sheet, whose own Enter and Esc must not follow.
  function onkeydown(event: KeyboardEvent) {
    if (event.isComposing || event.keyCode === 229 || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Enter") void save();
    else draft = undefined;
  }

  function start(field: HTMLInputElement) {
    field.focus();
    queueMicrotask(() => field.select());
  }
</script>

<div class="row">
  {#if draft === undefined}
    <h2 class="one-line" {title}>{title}</h2>
    <button
      type="button"
      class="icon"
      title={t("agent.rename")}
      aria-label={t("agent.rename")}
      onclick={edit}
      {@attach (button) => void (hasEdited && button.focus())}
    >
      <Icon name="edit" size={13} />
    </button>
  {:else}
    <input
      id="agent-name"
      aria-label={t("pair.name")}
      placeholder={t("agent.name_placeholder")}
      bind:value={draft}
      {onkeydown}
      {@attach start}
    />
    <button type="button" class="icon" title={t("common.save")} aria-label={t("common.save")} onclick={save}>
      <Icon name="check" size={14} />
    </button>
    <button
      type="button"
      class="icon"
      title={t("common.cancel")}
      aria-label={t("common.cancel")}
      onclick={() => (draft = undefined)}
    >
      <Icon name="close" size={14} />
    </button>
  {/if}
</div>

<style>
  div {
    gap: 2px;
  }

  h2 {
    font-size: 15px;
    line-height: 1.4;
  }

  div input#agent-name {
    min-height: 24px;
    padding-block: 0;
  }
</style>
