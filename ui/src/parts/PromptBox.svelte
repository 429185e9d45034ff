<!-- @component Several lines of text, where Enter sends and Shift+Enter breaks the line. -->
<script lang="ts">
  import type { HTMLTextareaAttributes } from "svelte/elements";

  let { value = $bindable(), ...attributes }: HTMLTextareaAttributes & { value: string } = $props();

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }) {
    // WebKit ends an input method's composition before this event, and marks its Enter only by the key code.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }
</script>

<textarea bind:value {onkeydown} {...attributes}></textarea>
