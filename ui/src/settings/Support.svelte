<script lang="ts">
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import { t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import Setting from "./Setting.svelte";

  const diagnose = () => app.go({ screen: "diagnostics", agent: app.view.agents[0]?.status.profile ?? null });
</script>

<Setting label={t("diagnostics.title")}>
  <Action run={() => call("reveal", { place: "logs" })}>{t("settings.logs")}</Action>
  <button onclick={diagnose}>{t("diagnostics.run")}</button>
</Setting>
<Setting label="A2A Runtime" hint={t(app.view.has_tray ? "settings.quit_hint" : "settings.no_tray")}>
  <Action run={() => call("quit")}>{t("settings.quit")}</Action>
</Setting>
