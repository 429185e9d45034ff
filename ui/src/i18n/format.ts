import type { Language } from "../bindings";
import { en } from "./en";
import { zh } from "./zh";

export type Key = keyof typeof en;
export type Values = Record<string, string | number>;

export const LOCALES = { en: "en", zh: "zh-CN" } as const;
const MESSAGES = { en, zh };

/** A message with two forms, `one|other`, chooses by `count`. */
export function message(language: Language, key: Key, values: Values = {}): string {
  const [one = "", other = one] = MESSAGES[language][key].split("|");
  return (values.count === 1 ? one : other).replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
}

export function duration(language: Language, milliseconds: number): string {
  const seconds = Math.floor(milliseconds / 1000);
  const values = { h: Math.floor(seconds / 3600), m: Math.floor(seconds / 60) % 60, s: seconds % 60 };
  if (values.h >= 48) return message(language, "time.days", { d: Math.floor(values.h / 24) });
  return message(language, values.h ? "time.hours" : values.m ? "time.minutes" : "time.seconds", values);
}

/** As short as is unambiguous: the date only if it is not today's, the year only if it is not this one. */
export function moment(language: Language, time: Date, now: Date): string {
  const options: Intl.DateTimeFormatOptions = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  if (time.toDateString() !== now.toDateString()) Object.assign(options, { month: "short", day: "numeric" });
  if (time.getFullYear() !== now.getFullYear()) options.year = "numeric";
  return time.toLocaleString(LOCALES[language], options);
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}`;
}

export function size(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  const [amount, unit] = bytes < 999_500 ? [bytes / 1000, "kB"] : [bytes / 1_000_000, "MB"];
  return `${amount.toFixed(amount < 9.95 ? 1 : 0)} ${unit}`;
}
