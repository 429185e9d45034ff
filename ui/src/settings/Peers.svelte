<!-- @component Who may call the shared agent. A new peer's token is shown until it is dismissed, and never again. -->
<script lang="ts">
  import { onMount } from "svelte";
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import { t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import Copy from "../parts/Copy.svelte";
  import Notice from "../parts/Notice.svelte";
  import Setting from "./Setting.svelte";

  let { agent }: { agent: string } = $props();
  let peers = $state<string[]>([]);
  let name = $state("");
  let added = $state<{ name: string; token: string }>();

  onMount(refresh);

  async function refresh() {
    peers = (await app.attempt(call("list_peers", { agent }))) ?? [];
  }

  async function add(event: SubmitEvent) {
    event.preventDefault();
    const token = await app.attempt(call("add_peer", { agent, name }));
    if (token === undefined) return;
    [added, name] = [{ name: name.trim(), token }, ""];
    await refresh();
  }

  async function remove(name: string) {
    const message = t(peers.length > 1 ? "peers.remove_message" : "peers.remove_last");
    if (!(await app.confirm(t("peers.remove_title", { name }), message, t("peers.remove")))) return;
    await call("remove_peer", { agent, name });
    if (added?.name === name) added = undefined;
    await refresh();
  }
</script>

<svelte:window onfocus={refresh} />

<Setting id="peer-name" label={t("peers.title")} hint={t(peers.length ? "peers.need_tokens" : "peers.none")}>
  <form class="row" onsubmit={add}>
    <input id="peer-name" placeholder={t("peers.name")} bind:value={name} />
    <button disabled={!name.trim()}>{t("peers.add")}</button>
  </form>
</Setting>
{#if added}
  <div class="padded" {@attach (notice) => notice.scrollIntoView({ block: "nearest" })}>
    <Notice tone="busy" cause={t("peers.token_for", { name: added.name })} next={t("peers.token_once")}>
      <code id="peer-token">{added.token}</code>
      <Copy text={added.token} label={t("common.copy")} />
      <button type="button" onclick={() => (added = undefined)}>{t("common.done")}</button>
    </Notice>
  </div>
{/if}
{#each peers as peer (peer)}
  <Setting label={peer}><Action class="small quiet bad" run={() => remove(peer)}>{t("peers.remove")}…</Action></Setting>
{/each}

<style>
  form {
    width: 180px;
  }

  code {
    flex-basis: 100%;
  }
</style>
