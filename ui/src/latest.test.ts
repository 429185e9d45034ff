import { expect, test, vi } from "vitest";
import { latestOnly } from "./latest";

test("work that is overtaken while it waits is never run, and a failure stops nothing", async () => {
  const [run, started] = [latestOnly(), [] as number[]];
  for (const number of [1, 2, 3, 4]) {
    run(async () => {
      started.push(number);
      throw new Error("failed");
    });
  }
  await vi.waitFor(() => expect(started).toEqual([1, 4]));
});
