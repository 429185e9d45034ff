<script lang="ts">
  import type { AgentView } from "../bindings";
  import ProblemNotice from "../parts/ProblemNotice.svelte";
  import Mend from "./Mend.svelte";

  let { agent }: { agent: AgentView } = $props();
  const { problems, warnings, profile } = $derived(agent.status);
</script>

{#each [...problems, ...warnings] as problem, index (index)}
  {const blocks = $derived(index < problems.length)}
  <!-- An outage mends itself, so it is no alarm. -->
  <ProblemNotice {problem} tone={blocks && problem.area !== "network" ? "bad" : "warning"}>
    <Mend agent={profile} remedy={agent.remedies[problem.code]} primary={blocks && index === 0} />
  </ProblemNotice>
{/each}
