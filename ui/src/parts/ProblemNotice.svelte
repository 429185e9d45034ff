<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Problem } from "../bindings";
  import { say } from "../i18n";
  import Notice from "./Notice.svelte";

  let { problem, tone, children }: { problem: Problem; tone?: "bad" | "warning"; children?: Snippet } = $props();
</script>

<Notice {tone} cause={say(problem.cause)} next={say(problem.next)} {children} />
