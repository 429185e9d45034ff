//! Reads what one source file declares and names. It works on tokens, so that paths inside macros count too.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

pub type ItemPath = Vec<String>;

const ITEM_KEYWORDS: [&str; 7] = ["struct", "enum", "trait", "type", "fn", "const", "static"];

#[derive(Default)]
pub struct Source {
    /// Those that have files of their own.
    pub modules: Vec<String>,
    pub defined: BTreeSet<String>,
    /// What `use` lines bring in, by the name that they give it.
    pub aliases: BTreeMap<String, ItemPath>,
    pub globs: Vec<ItemPath>,
    /// All that the file itself uses. A `pub use` only passes an item on.
    pub named: Vec<ItemPath>,
}

impl Source {
    pub fn read(text: &str) -> Self {
        let mut source = Self::default();
        source.scan(text.parse().unwrap(), true);
        source
    }

    fn scan(&mut self, tokens: TokenStream, is_top_level: bool) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let word = |at: usize| match tokens.get(at) {
            Some(TokenTree::Group(_)) | None => String::new(),
            Some(token) => token.to_string(),
        };
        let (mut at, mut is_public) = (0, false);
        while at < tokens.len() {
            let ends_item = |at: &usize| word(*at) == ";" || is_block(&tokens[*at]);
            match (&tokens[at], word(at).as_str()) {
                (_, "#") if tokens.get(at + 1).is_some_and(is_for_tests) => {
                    at = (at..tokens.len()).find(ends_item).unwrap_or(tokens.len())
                }
                (_, "pub") => is_public = true,
                (_, "use") if word(at + 1) != "<" => {
                    let end = (at..).find(|at| word(*at) == ";").unwrap();
                    self.add_use(&tokens[at + 1..end], Vec::new(), is_public);
                    (at, is_public) = (end, false);
                }
                (_, "mod") if word(at + 2) == ";" => {
                    self.modules.push(word(at + 1));
                    (at, is_public) = (at + 2, false);
                }
                (_, keyword) if ITEM_KEYWORDS.contains(&keyword) && !ITEM_KEYWORDS.contains(&&*word(at + 1)) => {
                    self.defined.extend(is_top_level.then(|| word(at + 1)));
                    at += usize::from(matches!(tokens.get(at + 1), Some(TokenTree::Ident(_))));
                    is_public = false;
                }
                (TokenTree::Ident(_), _) => {
                    let (mut path, is_member) = (vec![word(at)], at > 0 && word(at - 1) == ".");
                    while word(at + 1) == ":"
                        && word(at + 2) == ":"
                        && matches!(tokens.get(at + 3), Some(TokenTree::Ident(_)))
                    {
                        at += 3;
                        path.push(word(at));
                    }
                    // A lone lower-case word is a variable, unless it is called.
                    let is_item = path.len() > 1
                        || path[0].starts_with(char::is_uppercase)
                        || tokens.get(at + 1).is_some_and(is_call);
                    self.named.extend((is_item && !is_member).then_some(path));
                }
                (TokenTree::Group(group), _) if !(is_public && word(at - 1) == "pub") => {
                    self.scan(group.stream(), false)
                }
                _ => {}
            }
            at += 1;
        }
    }

    fn add_use(&mut self, tokens: &[TokenTree], mut path: ItemPath, is_public: bool) {
        let mut alias = None;
        for (at, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => {
                    let inner: Vec<TokenTree> = group.stream().into_iter().collect();
                    let branches = inner.split(|token| token.to_string() == ",").filter(|branch| !branch.is_empty());
                    return branches.for_each(|branch| self.add_use(branch, path.clone(), is_public));
                }
                TokenTree::Punct(star) if star.as_char() == '*' => {
                    self.named.extend((!is_public).then(|| path.clone()));
                    return self.globs.push(path);
                }
                TokenTree::Ident(name) if name == "as" => {
                    alias = Some(tokens[at + 1].to_string());
                    break;
                }
                TokenTree::Ident(name) if name != "self" || path.is_empty() => path.push(name.to_string()),
                _ => {}
            }
        }
        self.named.extend((!is_public).then(|| path.clone()));
        self.aliases.insert(alias.unwrap_or_else(|| path.last().unwrap().clone()), path);
    }
}

fn is_for_tests(attribute: &TokenTree) -> bool {
    let text = attribute.to_string().replace(' ', "");
    ["[cfg(test)]", "[cfg(all(test,", "[cfg(any(test,"].iter().any(|start| text.starts_with(start))
}

fn is_block(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

fn is_call(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis)
}
