<!-- @component What the task is, how it stands, and what it took. -->
<script lang="ts">
  import { app } from "../app.svelte";
  import type { RunningTask, TaskChoice, TaskOverview } from "../bindings";
  import { since } from "../clock";
  import { count, duration, moment, say, t, took } from "../i18n";
  import { dollars } from "../i18n/format";
  import Icon from "../parts/Icon.svelte";
  import { isLive, LOOKS } from "./looks";

  let { which, task, running }: { which: TaskChoice; task: TaskOverview; running?: RunningTask } = $props();
  const { icon, tone, label } = $derived(LOOKS[task.state]);
  const title = $derived(task.request?.title || t("task.untitled"));
  const agent = $derived(app.agent(which.agent));
  const when = $derived(task.received_at ?? task.ended_at);
  const origin = $derived([
    task.requester ? t("page.from", { name: task.requester }) : task.request?.is_from_peer && t("page.from_here"),
    agent && say(agent.title),
    when && moment(when),
  ]);
  const spent = $derived.by(() => {
    if (running)
      return [running.started_at && duration(since(running.started_at)), running.progress && say(running.progress)];
    if (task.duration_ms === null) return [];
    const { input_tokens: input, output_tokens: output, cost_usd: cost } = task.usage;
    return [
      took(task.duration_ms),
      (input ?? output) !== undefined && t("page.tokens", { input: count(input ?? 0), output: count(output ?? 0) }),
      cost === undefined ? t("cost.unknown") : dollars(cost),
    ];
  });
</script>

<header class="stack tight">
  <h1 class="selectable" {title}>{title}</h1>
  <div>
    <p class="muted selectable">{origin.filter(Boolean).join(" · ")}</p>
    <p class="row standing">
      <Icon name={task.state === "running" ? "spinner" : icon} {tone} size={14} />
      <strong class={tone} role="status">{t(label)}</strong>
      <span class={["muted", { "one-line": isLive(task.state) }]}>
        {spent.flatMap((fact) => (fact ? `· ${fact}` : [])).join(" ")}
      </span>
    </p>
  </div>
  {#if task.attempts.length > 1 || task.attempts.some(({ is_open }) => !is_open)}
    <div class="row">
      {#each task.attempts as { number, at, is_open } (number)}
        <button class="small" aria-current={is_open} onclick={() => app.go({ screen: "task", ...which, at })}>
          {t("page.attempt", { number })}
        </button>
      {/each}
    </div>
  {/if}
</header>

<style>
  h1 {
    display: -webkit-box;
    overflow: hidden;
    font-size: 17px;
    line-height: 1.45;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }

  .standing {
    gap: 5px;
    margin-top: 2px;
  }

  strong {
    flex: none;
  }

  [aria-current="true"] {
    border-color: transparent;
    background-color: var(--accent-wash);
    color: var(--accent);
    font-weight: 600;
  }
</style>
