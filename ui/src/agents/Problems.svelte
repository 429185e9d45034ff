<script lang="ts">
  import type { AgentView } from "../bindings";
  import ProblemNotice from "../parts/ProblemNotice.svelte";
  import Mend from "./Mend.svelte";

  let { agent }: { agent: AgentView } = $props();
  const { problems, profile, admission } = $derived(agent.status);
  // The card's row of waiting results tells of a stuck one, with the button that gives it up.
  const warnings = $derived(agent.status.warnings.filter((warning) => warning.code !== "delivery_delayed"));
</script>

{#each [...problems, ...warnings] as problem, index (index)}
  {const blocks = $derived(index < problems.length)}
  <!-- An outage or a rest ends by itself, so it is no alarm. -->
  {const passes = $derived(problem.area === "network" || (admission?.until && admission.reason === problem.code))}
  <ProblemNotice {problem} tone={blocks && !passes ? "bad" : "warning"}>
    <Mend agent={profile} remedy={agent.remedies[problem.code]} primary={blocks && index === 0} />
  </ProblemNotice>
{/each}
