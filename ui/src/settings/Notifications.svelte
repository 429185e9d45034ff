<script lang="ts">
  import { app } from "../app.svelte";
  import { t } from "../i18n";
  import { store } from "./store";
  import Switch from "./Switch.svelte";

  const { settings } = $derived(app.view);
</script>

<Switch
  id="notifications"
  label={t("settings.notify")}
  hint={t("settings.notify_hint")}
  checked={settings.notifications}
  set={(wanted) => store("notifications", wanted)}
/>
<Switch
  id="notify-finished"
  label={t("settings.notify_finished")}
  checked={settings.notifications && settings.notify_finished}
  disabled={!settings.notifications}
  set={(wanted) => store("notify_finished", wanted)}
/>
