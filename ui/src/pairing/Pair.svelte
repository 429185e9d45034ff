<script lang="ts">
  import { untrack } from "svelte";
  import { app } from "../app.svelte";
  import { asProblem, call } from "../backend";
  import type { AgentView, PairForm, Paired, Problem } from "../bindings";
  import { say, t } from "../i18n";
  import { latestOnly } from "../latest";
  import Action from "../parts/Action.svelte";
  import Field from "../parts/Field.svelte";
  import Icon from "../parts/Icon.svelte";
  import ProblemNotice from "../parts/ProblemNotice.svelte";
  import PromptBox from "../parts/PromptBox.svelte";
  import Segments from "../parts/Segments.svelte";
  import Sheet from "../parts/Sheet.svelte";

  const ENVIRONMENTS = ["production", "development", "custom"] as const;
  const ABOUT_THE_ADDRESS = ["api_base_invalid", "api_base_ambiguous", "plain_http", "not_the_platform"];

  let props: { again: AgentView | undefined } = $props();
  // Pairing replaces the agent's profile while this screen still shows.
  const again = untrack(() => props.again);
  const first = untrack(() => app.view.agents.length === 0);

  const form: PairForm = $state({
    pasted: "",
    site: again?.site ?? { environment: "production", address: "" },
    name: "",
    token_in_file: false,
    allow_http: false,
  });
  let problem = $state<Problem>();
  let pairing = $state(false);
  let paired = $state<Paired>();
  let siteRead = Promise.resolve();
  const aboutAddress = $derived(ABOUT_THE_ADDRESS.includes(problem?.code ?? ""));
  const inTurn = latestOnly();

  function readSite() {
    problem = undefined;
    siteRead = new Promise((done) =>
      inTurn(async () => {
        form.site = (await call("site_in", { pasted: form.pasted }).finally(done)) ?? form.site;
      }),
    );
  }

  async function pair(choice: Partial<PairForm> = {}) {
    if (pairing) return;
    [pairing, problem] = [true, undefined];
    Object.assign(form, choice);
    try {
      await siteRead;
      paired = await call("pair", { form });
    } catch (error) {
      [pairing, problem] = [false, asProblem(error)];
    }
  }

  function goOn({ agent, replaced, needs_executor, warnings }: Paired) {
    const news = again && !replaced ? t("pair.other_agent") : replaced ? t("pair.paired_again") : undefined;
    app.go(needs_executor ? { screen: "executor", agent } : { screen: "agents" }, warnings[0] ?? news);
  }

  // The next screen needs the agent, which may arrive in the view after the command's reply.
  $effect(() => {
    if (paired && app.agent(paired.agent)) goOn(paired);
    else if (first && !pairing && app.view.agents.length > 0) app.home();
  });
</script>

{#snippet failure(problem: Problem)}
  <ProblemNotice {problem}>
    {#if problem.code === "cannot_store_token"}
      <button type="button" class="small" onclick={() => pair({ token_in_file: true })}>{t("pair.use_file")}</button>
    {:else if problem.code === "plain_http"}
      <button type="button" class="small" onclick={() => pair({ allow_http: true })}>{t("mend.allow_http")}</button>
    {/if}
  </ProblemNotice>
{/snippet}

<Sheet
  title={again ? t("pair.again_title", { name: say(again.title) }) : t(first ? "pair.title" : "agents.add")}
  lead={t(again ? "pair.again_lead" : "pair.lead")}
  step={again ? undefined : "pair"}
  onsubmit={pair}
  onescape={first ? undefined : app.home}
>
  <div class="stack tight">
    <Field id="code" label={t("pair.code")}>
      {#snippet children(control)}
        <PromptBox
          {...control}
          aria-invalid={problem?.area === "input" && !aboutAddress}
          rows={3}
          placeholder={t("pair.code_placeholder")}
          data-start
          bind:value={form.pasted}
          oninput={readSite}
        />
      {/snippet}
    </Field>
    {#if problem && !aboutAddress}{@render failure(problem)}{/if}
  </div>

  <div class="stack tight" oninput={() => (form.allow_http = false)}>
    <Segments
      name="environment"
      label={t("pair.environment")}
      options={ENVIRONMENTS.map((value) => ({ value, label: t(`environment.${value}`) }))}
      bind:value={form.site.environment}
    />
    {#if form.site.environment === "custom"}
      <input
        id="address"
        aria-label={t("pair.address")}
        aria-invalid={aboutAddress}
        placeholder={t("pair.address")}
        bind:value={form.site.address}
      />
    {/if}
    {#if problem && aboutAddress}{@render failure(problem)}{/if}
  </div>

  {#if !again}<Field id="name" label={t("pair.name")} hint={t("pair.name_hint")}>
      {#snippet children(control)}<input {...control} bind:value={form.name} />{/snippet}
    </Field>{/if}

  {#snippet buttons()}
    {#if !again && !app.view.demo}
      <Action class="link" run={() => call("start_demo").then(app.home)}>{t("demo.start")}</Action>
    {/if}
    <span class="grow"></span>
    {#if first}
      <button type="button" onclick={() => app.go({ screen: "settings" })}>{t("tab.settings")}</button>
    {:else}
      <button type="button" onclick={app.home}>{t("common.cancel")}</button>
    {/if}
    <button class="primary" aria-busy={pairing}>
      {#if pairing}<Icon name="spinner" size={13} />{/if}{t("pair.submit")}
    </button>
  {/snippet}
</Sheet>
