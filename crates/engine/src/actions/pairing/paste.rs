//! Finds the code and the API base in whatever was pasted: a bare code, a command line, a whole instruction.

use a2a_base::{Problem, problem};
use regex::Regex;
use serde::Serialize;
use ts_rs::TS;

use crate::config::ApiBase;

const CODE: &str = r"([A-Za-z0-9][A-Za-z0-9_.+/=-]{2,}[A-Za-z0-9_=-])";
const URL: &str = r"(https?://[A-Za-z0-9._~:/\[\]%-]+)";
const PLACEHOLDERS: [&str; 5] = ["code", "pairing_code", "pairing_token", "pairing-code", "a2a-runtime"];

#[derive(Debug, Default, PartialEq, Serialize, TS)]
pub struct Pasted {
    pub codes: Vec<String>,
    #[ts(type = "string[]")]
    pub api_bases: Vec<ApiBase>,
}

impl Pasted {
    pub fn read(pasted: &str) -> Self {
        let text = plain(pasted);
        let mut api_bases = named_bases(&text);
        let mut codes = named_codes(&text);
        if codes.is_empty() {
            let rest = without_options(&text);
            let (addresses, words): (Vec<&str>, Vec<&str>) =
                rest.split_whitespace().partition(|word| word.contains("://"));
            codes.extend(bare_code(&words));
            api_bases.extend(addresses.into_iter().filter(|_| !codes.is_empty()).filter_map(base_of));
        }
        if api_bases.is_empty() {
            // A link to the guide is no API, and must not be sent the code.
            let is_api = |url: &&str| url.contains("://api.") || url.contains("/agent-runtimes/");
            api_bases.extend(captures(URL, &text).into_iter().filter(is_api).filter_map(base_of));
        }
        Self { codes: distinct(codes), api_bases: distinct(api_bases) }
    }

    pub fn code(&self) -> Result<String, Problem> {
        match &self.codes[..] {
            [code] => Ok(code.clone()),
            [] => Err(problem!(Input, "code_missing")),
            several => Err(problem!(Input, "code_ambiguous", count = several.len())),
        }
    }

    /// The pasted base or the `chosen` one, which must agree; production if there is neither.
    pub fn api_base(&self, chosen: Option<&ApiBase>) -> Result<ApiBase, Problem> {
        match (&self.api_bases[..], chosen) {
            ([], None) => ApiBase::parse(ApiBase::PRODUCTION),
            ([only], None) => Ok(only.clone()),
            (pasted, Some(chosen)) if pasted.is_empty() || pasted.contains(chosen) => Ok(chosen.clone()),
            (pasted, chosen) => {
                let all: Vec<&str> = pasted.iter().chain(chosen).map(ApiBase::as_str).collect();
                Err(problem!(Input, "api_base_ambiguous", choices = all.join(", ")))
            }
        }
    }
}

/// Full-width forms become ASCII; quotes, brackets and markup become spaces; invisible characters go.
fn plain(pasted: &str) -> String {
    let convert = |c: char| match c {
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => None,
        '！'..='～' => char::from_u32(c as u32 - 0xfee0),
        '—' | '–' => Some('-'),
        _ => Some(c),
    };
    let blank = |c: char| {
        if c != '\n' && (c.is_whitespace() || "\"'`“”‘’「」『』【】《》<>*\\。".contains(c)) {
            ' '
        } else {
            c
        }
    };
    pasted.chars().filter_map(convert).map(blank).collect()
}

fn named_codes(text: &str) -> Vec<String> {
    let label = r"(?i)(?:pairing[ _-]?(?:code|token)|connect(?:ion)? code|配对码|连接码)";
    let commands = without_options(text);
    let mut codes =
        captures(&format!(r"(?m)(?:(?:a2a-runtime|cli\.js)\S* +pair|--pair|^\s*pair)[ =]+{CODE}"), &commands);
    codes
        .extend(captures(&format!(r"{label} *(?:[(][^)\n]*[)])? *(?:(?:是|为|is|如下)? *[:=|]|是|为)\s*{CODE}"), text));
    // With nothing between label and word, only a digit tells a code from prose.
    let unmarked = captures(&format!(r"{label}\s*(?:is )?{CODE}"), text);
    codes.extend(unmarked.into_iter().filter(|word| word.contains(|c: char| c.is_ascii_digit())));
    codes.retain(|code| !PLACEHOLDERS.contains(&code.to_lowercase().as_str()));
    codes.into_iter().map(Into::into).collect()
}

fn named_bases(text: &str) -> Vec<ApiBase> {
    let labelled = captures(&format!(r"(?i)api[ _-]?(?:base(?:[ _-]?url)?|url|地址|根)?[\s:=|是为]+{URL}"), text);
    let environments = captures(r"--env[ =]+(dev|prod)", text).into_iter();
    let of_environment = |name| if name == "dev" { ApiBase::DEVELOPMENT } else { ApiBase::PRODUCTION };
    // An address that is spelled out overrides `--env`, as it does on the platform's own command line.
    let addresses = if labelled.is_empty() { environments.map(of_environment).collect() } else { labelled };
    addresses.into_iter().filter_map(base_of).collect()
}

/// Spaces inside a code come from its display in groups, or from a wrapped line.
fn bare_code(words: &[&str]) -> Option<String> {
    let code = words.concat();
    let is_prose = words.len() > 1
        && words.iter().any(|word| word.len() > 1 && word.chars().all(|c| c.is_ascii_lowercase()))
        && !words.iter().all(|word| word.len() == words[0].len());
    let fits = !code.is_empty()
        && code.chars().all(|c| c.is_ascii_graphic())
        && !PLACEHOLDERS.contains(&&*code.to_lowercase());
    (fits && !is_prose).then_some(code)
}

fn without_options(text: &str) -> String {
    pattern(r"--(?:api-base|env|agent-name|device-name|token-store)[ =]+\S+").replace_all(text, " ").into_owned()
}

fn base_of(url: &str) -> Option<ApiBase> {
    let url = url.split("/agent-runtimes/").next().unwrap_or(url);
    ApiBase::parse(url.trim_end_matches(['.', ':'])).ok()
}

fn captures<'a>(expression: &str, text: &'a str) -> Vec<&'a str> {
    pattern(expression).captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str())).collect()
}

fn pattern(expression: &str) -> Regex {
    Regex::new(expression).expect("the patterns are constant, and each is run by the tests")
}

fn distinct<T: PartialEq>(items: Vec<T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut kept, item| {
        if !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> (String, String) {
        let pasted = Pasted::read(text);
        (pasted.code().unwrap_or_else(|_| panic!("{text}: {pasted:?}")), pasted.api_base(None).unwrap().to_string())
    }

    #[test]
    fn a_bare_code_is_freed_of_spaces_quotes_and_line_ends() {
        for text in [
            " AB12-cd34\r\n",
            "\u{3000}AB12-cd34\u{3000}",
            "“AB12-cd34”",
            "'AB12-\ncd34'",
            "ＡＢ１２－ｃｄ３４",
            "\u{feff}`AB12-cd34`\u{200b}",
            "连接码：AB12-cd34。",
        ] {
            assert_eq!(read(text), ("AB12-cd34".into(), ApiBase::PRODUCTION.into()));
        }
        assert_eq!(read("123 456").0, "123456");
        assert_eq!(read("pair_abcdef").0, "pair_abcdef");
    }

    #[test]
    fn a_command_line_or_an_instruction_gives_code_and_api_base() {
        for text in [
            "a2a-runtime pair AB12-cd34 --api-base https://api.example/",
            "$ pnpm exec a2a-runtime pair --api-base=\"https://api.example\" \"AB12-cd34\" --agent-name x",
            "node packages/a2a-runtime/src/cli.js pair AB12-cd34 \\\n  --api-base https://api.example",
            "pnpm a2a:claude -- --env dev --api-base https://api.example --pair AB12-cd34",
            "AB12-cd34 https://api.example",
            "请阅读 https://docs.example/guide.md 并接入。\nPLATFORM_API_BASE_URL=https://api.example\nPAIRING_CODE=AB12-cd34\n运行 a2a-runtime pair <PAIRING_CODE>",
            "请接入平台，API 地址：https://api.example，配对码是AB12-cd34，十分钟内有效。",
            "- **Pairing code**: `AB12-cd34`\n- **API base**: https://api.example.\nPlease pair this computer; the pairing code expires soon.",
            "curl -X POST https://api.example/agent-runtimes/runtime/attach-via-pairing -d '{\"pairing_token\":\"AB12-cd34\"}'",
        ] {
            assert_eq!(read(text), ("AB12-cd34".into(), "https://api.example".into()), "{text}");
        }
        assert_eq!(read("pnpm a2a:claude -- --env dev --pair AB12-cd34").1, ApiBase::DEVELOPMENT);
    }

    #[test]
    fn a_link_to_the_guide_is_not_taken_for_the_api() {
        assert_eq!(read("见 https://docs.example/guide.md\n配对码：AB12-cd34").1, ApiBase::PRODUCTION);
    }

    #[test]
    fn what_is_ambiguous_or_missing_is_not_guessed() {
        assert!(Pasted::read("配对码：AAAA-1111\n配对码：BBBB-2222").code().unwrap_err().is("code_ambiguous"));
        for text in ["", "请帮我连接", "please connect my agent", "a2a-runtime pair <PAIRING_CODE>", "<PAIRING_CODE>"]
        {
            assert!(Pasted::read(text).code().unwrap_err().is("code_missing"), "{text}");
        }
        let both = Pasted::read("--pair AB12 --env prod\n--pair AB12 --env dev");
        assert!(both.api_base(None).unwrap_err().is("api_base_ambiguous"));
        assert_eq!(both.api_base(Some(&both.api_bases[1])).unwrap().as_str(), ApiBase::DEVELOPMENT);
        let other = ApiBase::parse("https://api.other.example").unwrap();
        assert!(Pasted::read("AB12 https://api.example").api_base(Some(&other)).unwrap_err().is("api_base_ambiguous"));
    }
}
