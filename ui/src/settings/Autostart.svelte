<script lang="ts">
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import { t } from "../i18n";
  import Switch from "./Switch.svelte";
</script>

<Switch
  id="autostart"
  label={t("settings.autostart")}
  hint={t("settings.autostart_hint")}
  checked={app.view.autostart}
  set={(wanted) => call("set_autostart", { wanted })}
/>
