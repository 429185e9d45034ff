import type { Sums } from "../bindings";
import { dollars } from "../i18n/format";

/** Nothing if no task has reported a cost, and a lower bound if only some have. */
export function costOf({ cost_usd, without_cost }: Sums): string | undefined {
  return cost_usd === null ? undefined : (without_cost ? "≥ " : "") + dollars(cost_usd);
}
