<script lang="ts">
  import { app } from "../app.svelte";
  import { t } from "../i18n";
  import Autostart from "./Autostart.svelte";
  import Proxy from "./Proxy.svelte";
  import Setting from "./Setting.svelte";
  import { store } from "./store";
  import Switch from "./Switch.svelte";

  const { settings } = $derived(app.view);
  const spans = $derived([1, 7, 30, 90].filter((days) => days !== settings.keep_files_days));
</script>

<Autostart />
<Switch
  id="keep-awake"
  label={t("settings.keep_awake")}
  checked={settings.keep_awake}
  set={(wanted) => store("keep_awake", wanted)}
/>
<Setting id="keep-files" label={t("settings.keep_files")}>
  <select
    id="keep-files"
    bind:value={() => settings.keep_files_days, (days) => app.attempt(store("keep_files_days", days))}
  >
    {#each [...spans, settings.keep_files_days].sort((one, other) => one - other) as count (count)}
      <option value={count}>{t("settings.days", { count })}</option>
    {/each}
  </select>
</Setting>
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
