/**
 * Runs one piece of work at a time. Of those that come meanwhile only the last is run, so a slow command never piles
 * up, and an old reply never overwrites a newer one.
 */
export function latestOnly(): (work: () => Promise<unknown>) => void {
  let next: (() => Promise<unknown>) | undefined;
  let running = false;

  function runNext() {
    const work = next;
    next = undefined;
    running = work !== undefined;
    work?.().then(runNext, runNext);
  }

  return (work) => {
    next = work;
    if (!running) runNext();
  };
}
