import { expect, test } from "vitest";
import { en } from "./en";
import { dollars, duration, message, moment, size } from "./format";
import { zh } from "./zh";

const placeholders = (messages: Record<string, string>) =>
  Object.fromEntries(Object.entries(messages).map(([key, words]) => [key, new Set(words.match(/\{\w+\}/g))]));

test("neither language lacks a key or a placeholder", () => {
  expect(placeholders(zh)).toEqual(placeholders(en));
});

test("every message is used", () => {
  const sources = import.meta.glob<string>(["../**/*.{svelte,ts}", "!./{en,zh}.ts", "!../**/*.test.ts"], {
    query: "?raw",
    import: "default",
    eager: true,
  });
  const code = Object.values(sources).join("\n");
  const isUsed = (key: string) => code.includes(`"${key}"`) || code.includes(`\`${key.replace(/\w+$/, "")}\${`);
  expect(Object.keys(en).filter((key) => !isUsed(key))).toEqual([]);
});

test("a value stays text even when it looks like a placeholder or a second form", () => {
  expect(message("en", "agent.remove_title", { name: "{name}|$&" })).toBe("Remove {name}|$&?");
});

test("English counts one thing in the singular", () => {
  expect([1, 2].map((count) => message("en", "history.files", { count }))).toEqual(["1 file", "2 files"]);
});

test("a duration uses its two largest units", () => {
  expect([999, 61_000, 3_725_000].map((time) => duration("en", time))).toEqual(["0 s", "1 min 1 s", "1 h 2 min"]);
  expect(duration("zh", 72 * 3_600_000)).toBe("3 天");
});

test("a time shows its date only when that is not today", () => {
  const now = new Date(2026, 2, 9, 18, 0);
  expect(moment("zh", new Date(2026, 2, 9, 8, 5), now)).toBe("08:05");
  expect(moment("zh", new Date(2026, 2, 8, 8, 5), now)).toBe("3月8日 08:05");
  expect(moment("zh", new Date(2025, 2, 9, 8, 5), now)).toBe("2025年3月9日 08:05");
});

test("a small cost does not round to nothing", () => {
  expect([0, 0.0012, 1.5].map(dollars)).toEqual(["$0.00", "$0.0012", "$1.50"]);
});

test("a size has two or three digits", () => {
  expect([999, 1234, 9990, 999_600, 25_000_000].map(size)).toEqual(["999 B", "1.2 kB", "10 kB", "1.0 MB", "25 MB"]);
});
