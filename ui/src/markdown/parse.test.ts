import { expect, test } from "vitest";
import { parse, plain, type Node } from "./parse";

const all = (nodes: Node[]): Node[] =>
  nodes.flatMap((node) => [node, ...("children" in node ? all(node.children) : [])]);
const tags = (markdown: string) => all(parse(markdown)).flatMap((node) => ("tag" in node ? node.tag : []));
const addresses = (markdown: string) => all(parse(markdown)).flatMap((node) => ("address" in node ? node.address : []));

test("raw HTML stays text", () => {
  const html = `<script>alert(1)</script> <img src=x onerror="alert(1)"> <!-- note --> <b>bold</b>`;
  expect([tags(html), plain(html)]).toEqual([["p"], html]);
});

test("tables, lists and code keep their shape", () => {
  expect(tags("| a | b |\n|---|--:|\n| 1 | 2 |").join(" ")).toBe("table thead tr th th tbody tr td td");
  expect(all(parse("| a |\n|--:|\n| 1 |")).filter((node) => "align" in node && node.align === "right")).toHaveLength(2);
  expect(parse("3. a\n4. b")).toMatchObject([{ tag: "ol", start: 3, children: [{ tag: "li" }, { tag: "li" }] }]);
  expect(parse("```html\n<b>**a**</b>\n```")).toEqual([{ type: "block", text: "<b>**a**</b>" }]);
});

test("bold text may end in Chinese punctuation", () => {
  expect(tags("**结论：**可行")).toEqual(["p", "strong"]);
});

test("a link shows where it really leads", () => {
  expect(addresses("[https://bank.example](https://bank.example@evil.example/报告?a=1)")).toEqual([
    { shown: "https://evil.example/报告?a=1", opens: "https://evil.example/%E6%8A%A5%E5%91%8A?a=1" },
  ]);
  expect(addresses("<https://аpple.example>")[0]?.shown).toBe("https://xn--pple-43d.example");
  expect(plain("见 https://a.example/b，以及 README.md")).toBe("见 https://a.example/b，以及 README.md");
  expect(addresses("见https://a.example/b，以及 README.md").map(({ opens }) => opens)).toEqual(["https://a.example/b"]);
});

test("only a web address can be opened, and an image is a link", () => {
  const others = "[a](javascript:alert(1)) [b](file:///etc/passwd) [c](ms-msdt:x) [d](../e.md) [f](//g.example)";
  expect(addresses(others)).toEqual([{ shown: "ms-msdt:x" }, { shown: "../e.md" }, { shown: "//g.example" }]);
  expect(all(parse("![chart](https://a.example/c.png)"))[1]).toMatchObject({ type: "link", isImage: true });
});

test("a summary loses its marks and keeps its words", () => {
  expect(plain("## 报告\n\n- **一**项 &amp; `two`\n- [three](https://a.example)")).toBe("报告 一项 & two three");
});

test("endless nesting gives a tree that can be drawn", () => {
  const depth = (nodes: Node[]): number =>
    nodes.reduce((most, node) => Math.max(most, "children" in node ? 1 + depth(node.children) : 0), 0);
  for (const markdown of [">".repeat(20_000) + " a", "*".repeat(20_000) + "a" + "*".repeat(20_000)]) {
    expect(depth(parse(markdown))).toBeLessThan(50);
  }
});
