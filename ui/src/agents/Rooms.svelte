<!-- @component The folders that an agent's conversations have of their own. Nothing, if there are none. -->
<script lang="ts">
  import { call } from "../backend";
  import type { AgentView, StoredRoom } from "../bindings";
  import { since } from "../clock";
  import { duration, t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import Disclosure from "../parts/Disclosure.svelte";

  const PAGE = 10;

  let { agent }: { agent: AgentView } = $props();
  const profile = $derived(agent.status.profile);
  const running = $derived(agent.status.running_tasks.length);
  let rooms = $state.raw<StoredRoom[]>([]);
  let shown = $state(PAGE);

  $effect(() => {
    // Only a task makes a room.
    void running;
    void call("list_rooms", { agent: profile }).then(
      (found) => (rooms = found),
      () => (rooms = []),
    );
  });
</script>

{#if rooms.length > 0}
  <Disclosure label={t("rooms.title", { count: rooms.length })}>
    <div class="stack tight">
      {#each rooms.slice(0, shown) as room (room.key)}
        <div class="row">
          <span class="grow one-line selectable">{room.conversation_id}</span>
          <span class="hint">{t("time.ago", { time: duration(since(room.last_used)) })}</span>
          <Action class="small" run={() => call("open_room", { agent: profile, key: room.key })}>
            {t("rooms.open")}
          </Action>
        </div>
      {/each}
      {#if rooms.length > shown}
        <div><button type="button" class="link" onclick={() => (shown += PAGE)}>{t("rooms.more")}</button></div>
      {/if}
    </div>
  </Disclosure>
{/if}
