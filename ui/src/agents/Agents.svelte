<script lang="ts">
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import { t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import Icon from "../parts/Icon.svelte";
  import Notice from "../parts/Notice.svelte";
  import Page from "../parts/Page.svelte";
  import ProblemNotice from "../parts/ProblemNotice.svelte";
  import UpdateOffer from "../parts/UpdateOffer.svelte";
  import AgentCard from "./AgentCard.svelte";
</script>

<Page tab="agents">
  {#if app.view.finishing}
    <Notice tone="busy" cause={t("app.finishing")}>
      <Action class="small" run={() => call("keep_running")}>{t("app.keep_running")}</Action>
    </Notice>
  {/if}
  <UpdateOffer />
  {#each app.view.problems as problem, index (index)}
    <ProblemNotice {problem}>
      <Action class="small" run={() => call("reveal", { place: "home" })}>{t("mend.open_home")}</Action>
    </ProblemNotice>
  {/each}
  {#each app.view.agents as agent (agent.status.profile)}
    <AgentCard {agent} />
  {/each}
  <button class="quiet muted" onclick={() => app.go({ screen: "pair", agent: null })}>
    <Icon name="add" size={14} />{t("agents.add")}
  </button>
</Page>

<style>
  button {
    align-self: center;
  }
</style>
