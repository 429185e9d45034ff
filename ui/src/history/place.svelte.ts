import type { HistoryFilter, Tasks, Totals } from "../bindings";

export const everything = (): HistoryFilter => ({
  agent: null,
  outcome: null,
  search: "",
  period: "all",
  conversation: null,
});

/** Where the reader is in History. It outlives the screen, so that coming back from a task finds all as it was. */
export class Place {
  filter = $state(everything());
  /** The cursors that led here. The newest page, which has none, is the one that updates live. */
  cursors = $state.raw<unknown[]>([]);
  tasks = $state.raw<Tasks>();
  totals = $state.raw<Totals>();
  /** The filters that `tasks` and `totals` answer. A search through a long ledger takes a while. */
  listed = $state("");
  totalled = $state("");
  left?: { key: string; scrolled: number };
}

let latest = new Place();

export const place = (isReturning: boolean) => (isReturning ? latest : (latest = new Place()));
