<script lang="ts">
  import { app } from "../app.svelte";
  import { call } from "../backend";
  import { t } from "../i18n";
  import Action from "../parts/Action.svelte";

  interface Props {
    agent: string;
    task: string;
    label?: string;
    cancelled?: boolean;
  }

  let { agent, task, label, cancelled = $bindable(false) }: Props = $props();

  async function cancel() {
    const which = { agent, task };
    if (!(await app.confirm(t("task.cancel_title"), t("task.cancel_message"), t("task.cancel_yes")))) return;
    await call("cancel_task", which);
    cancelled = true;
  }
</script>

<Action class="small" disabled={cancelled} run={cancel}>{label ?? t("common.cancel")}</Action>
