<script lang="ts">
  import { app } from "../app.svelte";
  import Setting from "./Setting.svelte";

  interface Props {
    id: string;
    label: string;
    hint?: string;
    checked: boolean;
    disabled?: boolean;
    set: (wanted: boolean) => Promise<unknown>;
  }

  let { id, label, hint, checked, disabled, set }: Props = $props();

  // It moves only when the view does, so that it shows the real state even after a failure.
  function onclick(event: MouseEvent) {
    event.preventDefault();
    void app.attempt(set(!checked));
  }
</script>

<Setting {id} {label} {hint}><input {id} type="checkbox" role="switch" {checked} {disabled} {onclick} /></Setting>
