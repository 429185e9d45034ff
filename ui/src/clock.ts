import { createSubscriber } from "svelte/reactivity";

const everySecond = createSubscriber((update) => {
  const timer = setInterval(update, 1000);
  return () => clearInterval(timer);
});

/** Milliseconds since `time`. Whatever shows this is redrawn each second; nothing ticks otherwise. */
export function since(time: string | number): number {
  everySecond();
  return Math.max(0, Date.now() - new Date(time).getTime());
}
