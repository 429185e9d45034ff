<script lang="ts" module>
  const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5z";
  const PATHS = {
    add: "M8 3v10M3 8h10",
    alert: "M8 2 14.5 13.5h-13zM8 6.5v3M8 11.5v.01",
    back: "M10 3.5 5.5 8l4.5 4.5",
    check: "m3 8.5 3.2 3.2L13 4.8",
    close: "m4 4 8 8M12 4l-8 8",
    copy: "M5.5 5.5h8v8h-8zM3 10.5h-.5v-8h8V3",
    done: `${RING}M5.3 8.2l1.9 1.9 3.5-3.9`,
    edit: "m2.5 13.5.7-3.2 7.8-7.8 2.5 2.5-7.8 7.8zM9.5 4 12 6.5",
    failed: `${RING}M5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4`,
    file: "M3.5 1.75H9l3.5 3.5v9h-9zM9 1.75v3.5h3.5",
    folder: "M1.75 3h4.5l1.5 2h6.5v8H1.75z",
    info: `${RING}M8 7.5V11M8 5v.01`,
    next: "m6 3.5 4.5 4.5L6 12.5",
    offline: `${RING}M3.6 3.6l8.8 8.8`,
    paused: `${RING}M6.4 5.8v4.4M9.6 5.8v4.4`,
    search: "M7 2.25a4.75 4.75 0 1 0 0 9.5 4.75 4.75 0 0 0 0-9.5zM10.5 10.5 14 14",
    skipped: `${RING}M5.5 8h5`,
    spinner: "M8 1.75A6.25 6.25 0 1 1 1.75 8",
    waiting: `${RING}M8 4.5V8l2.3 1.5`,
    working: `${RING}M6.7 5.6 10.5 8l-3.8 2.4z`,
  };

  export type IconName = keyof typeof PATHS;
  export type Tone = "good" | "busy" | "warning" | "bad" | "muted";
</script>

<script lang="ts">
  let { name, tone, size = 16 }: { name: IconName; tone?: Tone; size?: number } = $props();
</script>

<svg class={[tone, { spins: name === "spinner" }]} width={size} height={size} viewBox="0 0 16 16" aria-hidden="true">
  <path d={PATHS[name]} stroke-width={size > 24 ? 1 : 1.4} />
</svg>

<style>
  svg {
    flex: none;
    fill: none;
    stroke: currentColor;
    stroke-linecap: round;
    stroke-linejoin: round;
  }

  /* In steps, because without a GPU every frame costs CPU. */
  .spins {
    animation: spin 1s steps(12) infinite;
  }

  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
</style>
