<script lang="ts">
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import { t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import UpdateOffer from "../parts/UpdateOffer.svelte";
  import Setting from "./Setting.svelte";
  import { store } from "./store";

  const NAMED: Record<number, "update.daily" | "update.weekly" | "update.never" | undefined> = {
    24: "update.daily",
    168: "update.weekly",
    0: "update.never",
  };

  const { settings, update, version, updates_are_on } = $derived(app.view);
  const standing = $derived(update.checked_at && !update.version ? t("update.latest") : undefined);
</script>

{#if updates_are_on}
  <Setting id="update-check" label={t("update.check")}>
    <select
      id="update-check"
      bind:value={() => settings.update_check_hours, (hours) => app.attempt(store("update_check_hours", hours))}
    >
      {#each [...new Set([24, 168, 0, settings.update_check_hours])] as count (count)}
        <option value={count}>{t(NAMED[count] ?? "update.hours", { count })}</option>
      {/each}
    </select>
  </Setting>
  <Setting label={t("update.version", { version })} hint={standing}>
    <Action run={() => call("check_for_update")}>{t("update.check_now")}</Action>
  </Setting>
  {#if update.version}
    <div class="padded" {@attach (offer) => offer.scrollIntoView({ block: "nearest" })}><UpdateOffer /></div>
  {/if}
{:else}
  <Setting label={t("update.version", { version })} hint={t("update.off")} />
{/if}

<style>
  select {
    width: 132px;
  }
</style>
