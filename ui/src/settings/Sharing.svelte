<script lang="ts">
  import { app } from "../app.svelte";
  import { say, t } from "../i18n";
  import Copy from "../parts/Copy.svelte";
  import ProblemNotice from "../parts/ProblemNotice.svelte";
  import Peers from "./Peers.svelte";
  import Setting from "./Setting.svelte";
  import { store } from "./store";
  import Switch from "./Switch.svelte";

  const HOSTS = { "127.0.0.1": "share.this_computer", "0.0.0.0": "share.network" } as const;

  const { settings, demo } = $derived(app.view);
  const agents = $derived(
    app.view.agents.map(({ status, title }) => ({ ...status, title })).filter(({ profile }) => profile !== demo?.agent),
  );
  const shared = $derived(agents.find(({ agent_id, profile }) => [agent_id, profile].includes(settings.share_agent)));

  async function setPort({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const stored = await app.attempt(store("share_port", input.valueAsNumber));
    if (stored === undefined) input.value = String(settings.share_port);
  }
</script>

<Switch
  id="share"
  label={t("share.switch")}
  hint={t(agents.length ? "share.hint" : "share.no_agent")}
  checked={!!shared}
  disabled={!agents.length}
  set={(wanted) => store("share_agent", (wanted && agents[0]?.agent_id) || "")}
/>
{#if shared}
  {#if agents.length > 1}
    <Setting id="share-agent" label={t("share.agent")}>
      <select id="share-agent" bind:value={() => shared.agent_id, (id) => app.attempt(store("share_agent", id))}>
        {#each agents as { profile, agent_id, title } (profile)}<option value={agent_id}>
            {say(title)}
          </option>{/each}
      </select>
    </Setting>
  {/if}
  <Setting id="share-host" label={t("share.reach")} hint={settings.share_host === "127.0.0.1" ? "" : t("share.no_tls")}>
    <select id="share-host" bind:value={() => settings.share_host, (host) => app.attempt(store("share_host", host))}>
      {#each Object.entries(HOSTS) as [host, label] (host)}<option value={host}>{t(label)}</option>{/each}
      {#if !(settings.share_host in HOSTS)}<option>{settings.share_host}</option>{/if}
    </select>
  </Setting>
  <Setting id="share-port" label={t("share.port")}>
    <input id="share-port" type="number" min="0" max="65535" value={settings.share_port} onchange={setPort} />
  </Setting>
  {#if shared.sharing?.problem}
    <div class="padded"><ProblemNotice problem={shared.sharing.problem} /></div>
  {:else if shared.sharing?.url}
    <Setting label={t("share.address")}><Copy text={settings.share_public_url || shared.sharing.url} /></Setting>
  {/if}
  {#key shared.profile}<Peers agent={shared.profile} />{/key}
{/if}

<style>
  select,
  #share-port {
    width: 180px;
  }
</style>
