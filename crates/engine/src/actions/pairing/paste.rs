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
        let is_guide = pasted.to_lowercase().contains("<pairing_code>");
        let (mut codes, mut beside_code) = (named_codes(&text), Vec::new());
        if codes.is_empty() {
            (codes, beside_code) = unnamed_codes(&without_options(&text), is_guide);
        }
        if codes.is_empty() && is_guide {
            codes = codes_in_sentences(&without_options(&text));
        }
        // A guide names production as its example, whichever platform has issued the code.
        let is_example = |line: &str, base: &ApiBase| {
            is_guide && base.as_str() == ApiBase::PRODUCTION && !codes.iter().any(|code| line.contains(code))
        };
        let meant = |find: fn(&str) -> Vec<ApiBase>| -> Vec<_> {
            text.lines().flat_map(|line| find(line).into_iter().filter(move |base| !is_example(line, base))).collect()
        };
        // An address that is spelled out overrides `--env`, as it does on the platform's own command line.
        let mut api_bases = labelled_bases(&text);
        if api_bases.is_empty() {
            api_bases = meant(environments);
        }
        api_bases.extend(beside_code);
        if api_bases.is_empty() {
            api_bases = meant(api_addresses);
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
    codes.extend(captures(&format!(r"{label} *(?:[(][^)\n]*[)])? *(?:(?:是|为|is|如下)? *[:=]|是|为)\s*{CODE}"), text));
    // In a table, a cell that only ends in the label is about something else.
    codes.extend(captures(&format!(r"(?m)(?:^|\|) *{label} *(?:[(][^)\n]*[)])? *\| *{CODE}"), text));
    // With nothing more between label and word, only a digit tells a code from prose.
    let unmarked = captures(&format!(r"{label}[\s|]*(?:is )?{CODE}"), text);
    codes.extend(unmarked.into_iter().filter(|word| word.contains(|c: char| c.is_ascii_digit())));
    codes.retain(|code| !PLACEHOLDERS.contains(&code.to_lowercase().as_str()));
    codes.into_iter().map(Into::into).collect()
}

/// Codes with no label, and the addresses beside them: the whole text, or a word that stands apart from a guide.
fn unnamed_codes(text: &str, is_guide: bool) -> (Vec<String>, Vec<ApiBase>) {
    let read = |text: &str| {
        let (addresses, words): (Vec<&str>, Vec<&str>) = text.split_whitespace().partition(|word| word.contains("://"));
        let code = bare_code(&words).filter(|code| !is_guide || (words.len() == 1 && stands_out(code)))?;
        Some((code, addresses.into_iter().filter_map(base_of).collect::<Vec<_>>()))
    };
    let ends = [text.split_whitespace().next(), text.split_whitespace().next_back()].into_iter().flatten();
    let places: Vec<_> = if is_guide { text.lines().chain(ends).collect() } else { vec![text] };
    let (codes, addresses): (Vec<_>, Vec<_>) = places.into_iter().filter_map(read).unzip();
    (codes, addresses.concat())
}

/// Whether a word is unlike any in prose or in a command.
fn stands_out(word: &str) -> bool {
    word.len() >= 6
        && word.starts_with(|c: char| c.is_ascii_alphanumeric())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        && (word.contains(|c: char| c.is_ascii_digit()) || (word.contains('-') && word == word.to_uppercase()))
}

/// Among a guide's own terms, such as `base64` and `JSON-RPC`, a code must also look made up by a machine.
fn codes_in_sentences(text: &str) -> Vec<String> {
    let is_made_up = |word: &str| {
        let groups: Vec<_> = word.split(['-', '_']).collect();
        let kinds: Vec<_> = groups.concat().bytes().map(|byte| byte.is_ascii_digit()).collect();
        let is_mixed = kinds.windows(2).filter(|pair| pair[0] != pair[1]).count() >= 2;
        let is_number = groups.len() == 1 && kinds.iter().filter(|is_digit| **is_digit).count() >= 6;
        let is_in_even_groups = groups.len() > 1 && groups.iter().all(|group| group.len() == groups[0].len());
        (is_mixed || is_number || is_in_even_groups) && !groups.iter().any(|group| group.eq_ignore_ascii_case("a2a"))
    };
    let text = pattern(r"https?://[!-~]+").replace_all(text, " ");
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_./".contains(c));
    let words = words.map(|word| word.trim_end_matches('.'));
    words.filter(|word| stands_out(word) && is_made_up(word)).map(Into::into).collect()
}

fn labelled_bases(text: &str) -> Vec<ApiBase> {
    let labelled = captures(&format!(r"(?i)api[ _-]?(?:base(?:[ _-]?url)?|url|地址|根)?[\s:=|是为]+{URL}"), text);
    labelled.into_iter().filter_map(base_of).collect()
}

fn environments(line: &str) -> Vec<ApiBase> {
    let words: Vec<_> = line.split([' ', '=']).filter(|word| !word.is_empty()).collect();
    // `dev|prod` offers a choice, and makes none.
    let names =
        words.windows(2).filter(|pair| pair[0].ends_with("--env") && !pair[1].contains('|')).map(|pair| pair[1]);
    let known = [("dev", ApiBase::DEVELOPMENT), ("prod", ApiBase::PRODUCTION)];
    names.filter_map(|name| base_of(known.iter().find(|(short, _)| name.starts_with(short))?.1)).collect()
}

/// A link to the guide is no API, and must not be sent the code.
fn api_addresses(line: &str) -> Vec<ApiBase> {
    let is_api = |url: &str| url.contains("://api.") || url.contains("/agent-runtimes/");
    if !is_api(line) {
        return Vec::new();
    }
    captures(URL, line).into_iter().filter(|url| is_api(url)).filter_map(base_of).collect()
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
    fn a_guides_examples_are_no_code_and_no_platform_but_what_the_user_adds_is() {
        let guide = "# Guide\n| 网页生成配对码 | POST | /new |\nrun --env prod --pair <PAIRING_CODE>\n\
                     check --env <dev|prod>\nThe root, such as https://api.ysee.tech.\nStep-2 follows";
        assert_eq!(Pasted::read(guide), Pasted::default());
        let with = |added: &str| {
            let Pasted { codes, api_bases } = Pasted::read(&added.replace("GUIDE", guide));
            (codes.join(" "), api_bases.iter().map(ApiBase::as_str).collect::<Vec<_>>().join(" "))
        };
        for (added, base) in [
            ("AB12-cd34 GUIDE", ""),
            ("GUIDE AB12-cd34", ""),
            ("请用AB12-cd34帮我接入。\nGUIDE", ""),
            ("GUIDE\nThe site gave me AB12-cd34, so use that. Thanks", ""),
            ("你的配对码 | AB12-cd34\nGUIDE", ""),
            ("配对码：AB12-cd34\n用 --env dev\nGUIDE", ApiBase::DEVELOPMENT),
            ("GUIDE\nrun --env prod --pair AB12-cd34", ApiBase::PRODUCTION),
            ("AB12-cd34 https://other.example\nGUIDE", "https://other.example"),
        ] {
            assert_eq!(with(added), ("AB12-cd34".into(), base.into()), "{added}");
        }
        assert_eq!(with("| 配对码 | ABCDEF |\nGUIDE").0, "ABCDEF");
        for code in ["482913", "WDJB-MJHT", "0123A2A456789BCD", "pair_x7Kq92"] {
            assert_eq!(with(&format!("GUIDE\n网页给的是 {code}，请接入")).0, code);
        }
        let jargon = "Send base64 over JSON-RPC to a2a-main-project by 2026-05-01, as in A2A_GUIDE_V1 or https://x.example/?v=a1b2c3.";
        assert_eq!(with(&format!("GUIDE\n{jargon}")).0, "");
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
