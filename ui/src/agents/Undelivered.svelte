<!-- @component The newest result that was not delivered, or may not have been. The others follow as each is dealt with. -->
<script lang="ts">
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import type { AgentSnapshot } from "../bindings";
  import { moment, t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import Notice from "../parts/Notice.svelte";

  let { status, list }: { status: AgentSnapshot; list: "undelivered" | "unconfirmed" } = $props();
  const newest = $derived(status[list].at(-1));
  const isInDoubt = $derived(list === "unconfirmed");

  async function discard(which: { agent: string; task: string }) {
    if (
      await app.confirm(
        t("kept.discard_title"),
        t(isInDoubt ? "kept.discard_unconfirmed" : "kept.discard_message"),
        t("kept.discard"),
      )
    ) {
      await call("discard_result", which);
    }
  }
</script>

{#if newest}
  {const which = $derived({ agent: status.profile, task: newest.task_run_id })}
  <Notice
    tone="warning"
    cause={t(isInDoubt ? "kept.unconfirmed" : "kept.refused", { count: status[list].length })}
    next="{moment(newest.at)} · {newest.reason}"
  >
    <Action class="small" run={() => call("reveal", { place: { task: which } })}>{t("kept.open")}</Action>
    <Action class="small" run={() => discard(which)}>{t("kept.discard")}…</Action>
  </Notice>
{/if}
