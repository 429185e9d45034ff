import { app } from "../app.svelte";
import type { Text } from "../bindings";
import * as format from "./format";
import type { Key, Values } from "./format";

export type { Key };
export { size } from "./format";

export const t = (key: Key, values?: Values) => format.message(app.view.language, key, values);
/** The engine's texts come in both languages. */
export const say = (text: Text) => text[app.view.language];
export const duration = (milliseconds: number) => format.duration(app.view.language, milliseconds);
/** The same, for work that is over, and cannot have taken no time. */
export const took = (milliseconds: number) => (milliseconds < 1000 ? `< ${duration(1000)}` : duration(milliseconds));
export const moment = (time: string) => format.moment(app.view.language, new Date(time), new Date());
export const locale = () => format.LOCALES[app.view.language];
export const count = (number: number) => number.toLocaleString(locale());
export const compact = (number: number) =>
  number.toLocaleString(locale(), { notation: "compact", maximumFractionDigits: 1 });
