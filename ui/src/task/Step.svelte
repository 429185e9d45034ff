<script lang="ts">
  import type { TaskStep, ToolCall } from "../bindings";
  import { duration, size, t } from "../i18n";
  import Markdown from "../markdown/Markdown.svelte";
  import Code from "../parts/Code.svelte";
  import Icon from "../parts/Icon.svelte";
  import Fold from "./Fold.svelte";

  let { step, isLive, onopen }: { step: TaskStep; isLive: boolean; onopen: () => void } = $props();
</script>

{#snippet name({ tool, gist }: ToolCall)}
  <strong class="one-line tool">{tool}</strong>
  <span class="one-line muted grow" title={gist}>{gist}</span>
{/snippet}

{#snippet given(call: ToolCall)}
  {#each call.arguments as { name, value }, index (index)}
    <p class="hint">{name}</p>
    <Code text={value.text} cutFrom={value.cut_from} />
  {/each}
{/snippet}

{#if step.type === "said"}
  <div class="words">
    <Markdown text={step.words.text} first={500} />
    {#if step.words.cut_from}<p class="hint">{t("page.cut", { size: size(step.words.cut_from) })}</p>{/if}
  </div>
{:else if step.type === "note"}
  <p class="words hint verbatim">{step.text}</p>
{:else if step.type === "call"}
  <Fold {onopen}>
    {#snippet summary()}
      <span class="hint fixed">{step.number}</span>
      {@render name(step.call)}
      {#if step.is_error}<span class="hint bad fixed">{t("outcome.failed")}</span>{/if}
      {#if !step.result && isLive}
        <Icon name="spinner" tone="busy" size={13} />
      {:else if step.duration_ms && step.duration_ms >= 1000}
        <span class="hint fixed">{duration(step.duration_ms)}</span>
      {/if}
    {/snippet}
    {@render given(step.call)}
    {#if step.result?.text}
      <p class={["hint", { bad: step.is_error }]}>{t(step.is_error ? "steps.error" : "steps.result")}</p>
      <Code text={step.result.text} cutFrom={step.result.cut_from} />
    {:else if step.result || !isLive}
      <p class="hint">{t(step.result ? "steps.empty_result" : "steps.no_result")}</p>
    {/if}
  </Fold>
{:else}
  {const { decision } = $derived(step)}
  <Fold {onopen}>
    {#snippet summary()}
      <Icon name="info" tone="warning" size={13} />
      {@render name(step.call)}
      <span class={["hint fixed", decision ? { bad: !decision.is_allowed } : "warning"]}>
        {t(
          decision
            ? decision.is_allowed
              ? "steps.allowed"
              : "steps.denied"
            : isLive
              ? "steps.asking"
              : "steps.unanswered",
        )}
      </span>
    {/snippet}
    {@render given(step.call)}
    {#if decision}<p class="hint">{decision.how}</p>{/if}
  </Fold>
{/if}

<style>
  .words {
    padding: 4px 16px;
  }

  .fixed,
  .tool {
    flex: none;
  }

  .tool {
    max-width: 45%;
  }
</style>
