<!-- @component One step, whole and as plain text, beside the request that led to it. -->
<script lang="ts">
  import { onMount } from "svelte";
  import type { ApprovalSpan, Decision, ShownApproval } from "../bindings";
  import { since } from "../clock";
  import { duration, say, t } from "../i18n";
  import Action from "../parts/Action.svelte";
  import Notice from "../parts/Notice.svelte";

  /** A click that was meant for whatever stood here before must not allow this. */
  const ARMING_MS = 800;

  interface Props {
    shown: ShownApproval;
    others: number;
    answer: (decision: Decision) => Promise<void>;
    later: () => void;
  }

  let { shown, others, answer, later }: Props = $props();
  const { approval, agent, fields, request } = $derived(shown);
  const allowedMs = $derived(Date.parse(approval.expires_at) - Date.parse(approval.asked_at));
  let isArmed = $state(false);
  let isEndSeen = $state<boolean>();
  const disabled = $derived(!isArmed || !isEndSeen);

  onMount(() => {
    const timer = setTimeout(() => (isArmed = true), ARMING_MS);
    return () => clearTimeout(timer);
  });

  function show(dialog: HTMLDialogElement) {
    dialog.showModal();
    dialog.querySelector<HTMLElement>("button.primary")?.focus();
  }

  function watchEnd(end: HTMLElement) {
    const observer = new IntersectionObserver((seen) => (isEndSeen ||= seen.some((entry) => entry.isIntersecting)));
    observer.observe(end);
    return () => observer.disconnect();
  }

  // The screen beneath has its own use for Escape.
  const onkeydown = (event: KeyboardEvent) => event.stopPropagation();
</script>

{#snippet marked(spans: ApprovalSpan[])}
  {#each spans as { text, is_mark }, at (at)}{#if is_mark}<mark>{text}</mark>{:else}{text}{/if}{/each}
{/snippet}

<dialog class="card stack" aria-labelledby="approval" onclose={later} {onkeydown} {@attach show}>
  <header class="stack tight">
    <h2 id="approval">
      {t("approval.title", { agent: agent ? say(agent) : t("approval.test"), tool: approval.tool })}
    </h2>
    <p class="hint">
      {t("approval.left", { time: duration(Math.max(0, allowedMs - since(approval.asked_at))) })}
      {#if others}{t("approval.others", { count: others })}{/if}
    </p>
  </header>

  <div class="sides">
    <section class="stack tight">
      <h3 id="approval-step">{t("approval.step")}</h3>
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div class="box step" role="region" aria-labelledby="approval-step" tabindex="0">
        <dl>
          {#each fields as { name, value }, index (index)}
            <dt class="hint">{name}</dt>
            <dd><code class="verbatim">{@render marked(value)}</code></dd>
          {/each}
        </dl>
        <div class="end" {@attach watchEnd}></div>
      </div>
    </section>
    <section class="stack tight">
      <h3 id="approval-request">{t("approval.request")}</h3>
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div class="box" role="region" aria-labelledby="approval-request" tabindex="0">
        <p class="verbatim">{@render marked(request)}{approval.is_request_cut ? "…" : ""}</p>
      </div>
    </section>
  </div>

  {#if isEndSeen === false}<Notice tone="busy" cause={t("approval.scroll")} />{/if}
  {#if fields.some(({ value }) => value.some((span) => span.is_mark))}
    <Notice tone="warning" cause={t("approval.marks")} />
  {/if}
  {#if approval.is_unconfined}<Notice tone="warning" cause={t("approval.unconfined")} />{/if}

  <footer class="stack tight">
    <div class="row">
      <button type="button" class="quiet" onclick={later}>{t("approval.later")}</button>
      <span class="grow"></span>
      <Action {disabled} run={() => answer("allow_for_task")}>{t("approval.allow_for_task")}</Action>
      <Action {disabled} run={() => answer("allow")}>{t("approval.allow")}</Action>
      <Action class="primary destructive" run={() => answer("deny")}>{t("approval.deny")}</Action>
    </div>
    <p class="hint">{t(`approval.scope.${approval.scope}`)}</p>
  </footer>
</dialog>

<style>
  dialog {
    gap: 10px;
    width: 860px;
    max-width: calc(100vw - 24px);
    max-height: calc(100vh - 24px);
    padding: 18px 20px;
    box-shadow: var(--shadow);
    color: inherit;
  }

  dialog::backdrop {
    background: rgb(0 0 0 / 35%);
  }

  h3 {
    margin: 0;
    font-size: 12px;
  }

  .sides {
    display: grid;
    grid-template: minmax(0, 1fr) / 2fr 1fr;
    gap: 12px;
    min-height: 130px;
  }

  section {
    min-height: 0;
  }

  .box {
    flex: 1 1 auto;
    min-height: 0;
    padding: 8px 10px;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--page);
  }

  /* Characters stand in the order in which they are run, whatever their script, and blanks take up room. */
  .step :is(dt, dd, code, mark) {
    direction: ltr;
    unicode-bidi: bidi-override;
    font-variant-ligatures: none;
    white-space: break-spaces;
  }

  dd + dt {
    margin-top: 8px;
  }

  mark {
    border-radius: 3px;
    background: var(--bad-wash);
    color: var(--bad);
  }

  .end {
    height: 1px;
  }

  footer .row {
    flex-wrap: wrap;
    justify-content: flex-end;
  }

  footer p {
    text-align: end;
  }
</style>
