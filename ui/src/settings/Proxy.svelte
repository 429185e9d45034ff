<script lang="ts">
  import { app } from "../app.svelte";
  import { t } from "../i18n";
  import Setting from "./Setting.svelte";
  import { store } from "./store";

  const WORDS = ["system", "none"];

  const { proxy } = $derived(app.view.settings);
  // An address is stored only once it has been typed.
  let choice = $derived(WORDS.includes(proxy) ? proxy : "address");

  function choose(chosen: string) {
    choice = chosen;
    if (WORDS.includes(chosen)) void app.attempt(store("proxy", chosen));
  }
</script>

<Setting id="proxy" label={t("settings.proxy")}>
  <select id="proxy" bind:value={() => choice, choose}>
    <option value="system">{t("settings.proxy_system")}</option>
    <option value="none">{t("settings.proxy_none")}</option>
    <option value="address">{t("settings.proxy_address")}</option>
  </select>
</Setting>
{#if choice === "address"}
  <Setting id="proxy-address" label={t("settings.proxy_where")} hint={t("settings.proxy_hint")}>
    <input
      id="proxy-address"
      type="text"
      placeholder="127.0.0.1:7890"
      spellcheck="false"
      value={WORDS.includes(proxy) ? "" : proxy}
      onchange={({ currentTarget }) => app.attempt(store("proxy", currentTarget.value))}
    />
  </Setting>
{/if}

<style>
  select {
    width: 132px;
  }

  input {
    width: 220px;
  }
</style>
