<script lang="ts">
  import { app } from "../app.svelte";
  import { t } from "../i18n";
  import Autostart from "./Autostart.svelte";
  import Proxy from "./Proxy.svelte";
  import Setting from "./Setting.svelte";
  import { store } from "./store";
  import Switch from "./Switch.svelte";

  const { settings } = $derived(app.view);
</script>

{#snippet days(id: string, label: string, key: "keep_files_days" | "keep_rooms_days")}
  <Setting {id} {label}>
    <select {id} bind:value={() => settings[key], (count) => app.attempt(store(key, count))}>
      {#each [...new Set([1, 7, 30, 90, settings[key]])].sort((one, other) => one - other) as count (count)}
        <option value={count}>{t("settings.days", { count })}</option>
      {/each}
    </select>
  </Setting>
{/snippet}

<Autostart />
<Switch
  id="keep-awake"
  label={t("settings.keep_awake")}
  checked={settings.keep_awake}
  set={(wanted) => store("keep_awake", wanted)}
/>
{@render days("keep-files", t("settings.keep_files"), "keep_files_days")}
{@render days("keep-rooms", t("settings.keep_rooms"), "keep_rooms_days")}
<Proxy />
<Setting id="language" label={t("settings.language")}>
  <select id="language" bind:value={() => settings.language, (choice) => app.attempt(store("language", choice))}>
    <option value="system">{t("settings.system_language")}</option>
    <option value="zh" lang="zh-CN">简体中文</option>
    <option value="en" lang="en">English</option>
  </select>
</Setting>

<style>
  select {
    width: 132px;
  }
</style>
