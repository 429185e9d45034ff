<script lang="ts">
  import { t } from "../i18n";
  import Page from "../parts/Page.svelte";
  import General from "./General.svelte";
  import Notifications from "./Notifications.svelte";
  import Sharing from "./Sharing.svelte";
  import Support from "./Support.svelte";
  import Updates from "./Updates.svelte";

  /** A section is a component made of `Setting` rows. */
  const SECTIONS = [
    { title: "settings.general", Rows: General },
    { title: "settings.notifications", Rows: Notifications },
    { title: "settings.sharing", Rows: Sharing },
    { title: "settings.updates", Rows: Updates },
    { title: "settings.support", Rows: Support },
  ] as const;
</script>

<Page tab="settings">
  {#each SECTIONS as { title, Rows } (title)}
    <section class="stack tight">
      <h2 class="hint">{t(title)}</h2>
      <div class="card divided"><Rows /></div>
    </section>
  {/each}
</Page>

<style>
  h2 {
    padding-left: 16px;
  }
</style>
