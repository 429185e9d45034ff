import MarkdownIt, { type Token } from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";

/** The only elements that someone else's Markdown can ask for. */
const TAGS = ["p", "ul", "ol", "li", "blockquote", "table", "thead", "tbody", "tr", "th", "td", "strong", "em", "s"];
const DEEPEST = 20;
const LONGEST_PATH = 100;

export type Node =
  | { type: "text" | "code" | "block"; text: string }
  | { type: "br" | "hr" }
  | { type: "element"; tag: string; start?: number; align?: string; children: Node[] }
  | { type: "link"; address: Address; isImage: boolean; children: Node[] };

export interface Address {
  shown: string;
  /** Only a web address is opened. */
  opens?: string;
}

// Without the plugin, `**结论：**可行` is not bold.
const parser = new MarkdownIt({ html: false, linkify: true }).use(cjkFriendly);
// `README.md` is no address.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

export const parse = (markdown: string): Node[] => nest(parser.parse(markdown, {}));

/** The words alone, on one line. */
export function plain(markdown: string): string {
  const words = (node: Node): string => {
    if ("text" in node) return node.text;
    if (!("children" in node)) return " ";
    const inner = node.children.map(words).join("");
    if (node.type === "link") return inner || node.address.shown;
    return ["strong", "em", "s"].includes(node.tag) ? inner : ` ${inner} `;
  };
  return parse(markdown).map(words).join(" ").replace(/\s+/g, " ").trim();
}

function nest(tokens: Token[]): Node[] {
  const root: Node[] = [];
  const open = [root];
  for (const token of tokens) {
    const siblings = open.at(-1) ?? root;
    if (token.hidden) continue;
    if (token.nesting < 0) open.pop();
    else if (token.nesting === 0) for (const leaf of leaves(token)) siblings.push(leaf);
    else if (open.length > DEEPEST) open.push(siblings);
    else {
      const children: Node[] = [];
      siblings.push(branch(token, children));
      open.push(children);
    }
  }
  return root;
}

function branch(token: Token, children: Node[]): Node {
  if (token.type === "link_open") {
    // A bare address is its own text.
    return { type: "link", address: addressOf(token, "href"), isImage: false, children: token.info ? [] : children };
  }
  // The page's own headings rank above these.
  const heading = token.type === "heading_open" && `h${Math.min(6, Number(token.tag[1]) + 2)}`;
  return {
    type: "element",
    tag: heading || (TAGS.includes(token.tag) ? token.tag : "span"),
    start: Number(token.attrGet("start") ?? NaN) || undefined,
    align: /center|right/.exec(String(token.attrGet("style")))?.[0],
    children,
  };
}

function leaves(token: Token): Node[] {
  switch (token.type) {
    case "inline":
      return nest(token.children ?? []);
    case "image":
      return [{ type: "link", address: addressOf(token, "src"), isImage: true, children: nest(token.children ?? []) }];
    case "code_inline":
      return [{ type: "code", text: token.content }];
    case "fence":
    case "code_block":
      return [{ type: "block", text: token.content.replace(/\n$/, "") }];
    case "softbreak":
    case "hardbreak":
      return [{ type: "br" }];
    case "hr":
      return [{ type: "hr" }];
    default:
      return token.content ? [{ type: "text", text: token.content }] : [];
  }
}

/** The host is shown as a browser would ask for it, and whole: neither look-alike letters nor a user name can hide it. */
function addressOf(token: Token, attribute: string): Address {
  const written = String(token.attrGet(attribute) ?? "");
  const readable = (path: string) => {
    const characters = [...parser.normalizeLinkText(path)];
    return characters.slice(0, LONGEST_PATH).join("") + (characters.length > LONGEST_PATH ? "…" : "");
  };
  try {
    const { protocol, origin, pathname, search, hash } = new URL(written);
    const rest = pathname + search + hash;
    if (/^https?:$/.test(protocol))
      return { shown: origin + (rest === "/" ? "" : readable(rest)), opens: origin + rest };
  } catch {
    // A relative address leads nowhere from here.
  }
  return { shown: readable(written) };
}
