<script lang="ts">
  import { app } from "../app.svelte";
  import { t } from "../i18n";

  function onclose({ currentTarget }: { currentTarget: HTMLDialogElement }) {
    app.question?.answer(currentTarget.returnValue === "yes");
    app.question = undefined;
  }
</script>

{#if app.question}
  <dialog class="card" aria-labelledby="question" {onclose} {@attach (dialog) => dialog.showModal()}>
    <form method="dialog" class="stack">
      <h2 id="question">{app.question.title}</h2>
      <p class="muted">{app.question.message}</p>
      <div class="row">
        <button>{t("common.keep")}</button>
        <button class="primary destructive" value="yes">{app.question.yes}</button>
      </div>
    </form>
  </dialog>
{/if}

<style>
  dialog {
    width: 380px;
    padding: 20px;
    box-shadow: var(--shadow);
    color: inherit;
  }

  dialog::backdrop {
    background: rgb(0 0 0 / 35%);
  }

  .row {
    justify-content: flex-end;
  }
</style>
