//! What each issuer's keys look like.

use std::ops::RangeInclusive;

use crate::scan::{is_base64, is_base64_url};

pub struct Format {
    pub prefix: &'static str,
    pub alphabet: fn(u8) -> bool,
    /// Of what follows the prefix.
    pub length: RangeInclusive<usize>,
    pub prefix_is: Prefix,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Prefix {
    /// Only keys start this way.
    Unique,
    /// Names in code start this way too, so the rest must look random.
    Common,
    /// An address, which stays readable.
    Address,
}

const ANY: usize = usize::MAX;

pub static FORMATS: &[Format] = &[
    // OpenAI, Anthropic, OpenRouter, DeepSeek, Moonshot, DashScope, SiliconFlow and most that copy OpenAI's API.
    common("sk-", is_base64_url, 20..=ANY),
    // Other model providers: Google, Groq, xAI, Perplexity, Hugging Face, Replicate, NVIDIA, Tavily, Baidu.
    unique("AIza", is_base64_url, 35..=35),
    unique("gsk_", is_alphanumeric, 40..=ANY),
    unique("xai-", is_alphanumeric, 40..=ANY),
    unique("pplx-", is_alphanumeric, 40..=ANY),
    common("hf_", is_alphanumeric, 30..=40),
    common("r8_", is_alphanumeric, 37..=40),
    common("nvapi-", is_base64_url, 40..=ANY),
    common("tvly-", is_base64_url, 30..=ANY),
    unique("bce-v3/ALTAK", is_path, 30..=ANY),
    // Clouds: AWS, Aliyun, Tencent Cloud, Volcengine, Google, DigitalOcean, Vault.
    unique("AKIA", is_capital_or_digit, 16..=16),
    common("ASIA", is_capital_or_digit, 16..=16),
    unique("LTAI", is_alphanumeric, 12..=22),
    unique("AKID", is_alphanumeric, 32..=32),
    unique("AKLT", is_alphanumeric, 38..=48),
    unique("GOCSPX-", is_base64_url, 24..=ANY),
    unique("ya29.", is_dotted, 30..=ANY),
    unique("dop_v1_", is_alphanumeric, 64..=64),
    common("hvs.", is_base64_url, 24..=ANY),
    // Code hosts and registries: GitHub, GitLab, npm, PyPI, Docker Hub.
    unique("ghp_", is_alphanumeric, 20..=ANY),
    unique("gho_", is_alphanumeric, 20..=ANY),
    unique("ghu_", is_alphanumeric, 20..=ANY),
    unique("ghs_", is_alphanumeric, 20..=ANY),
    unique("ghr_", is_alphanumeric, 20..=ANY),
    unique("github_pat_", is_base64_url, 40..=ANY),
    unique("glpat-", is_dotted, 20..=ANY),
    common("npm_", is_alphanumeric, 36..=36),
    unique("pypi-AgE", is_base64_url, 40..=ANY),
    unique("dckr_pat_", is_base64_url, 20..=ANY),
    // Services: Slack, Stripe, SendGrid, Shopify, Notion, Linear.
    unique("xoxb-", is_base64_url, 20..=ANY),
    unique("xoxp-", is_base64_url, 20..=ANY),
    unique("xoxa-", is_base64_url, 20..=ANY),
    unique("xoxs-", is_base64_url, 20..=ANY),
    unique("xapp-1-", is_base64_url, 20..=ANY),
    unique("sk_live_", is_alphanumeric, 16..=ANY),
    unique("sk_test_", is_alphanumeric, 16..=ANY),
    unique("rk_live_", is_alphanumeric, 16..=ANY),
    unique("whsec_", is_base64, 24..=ANY),
    common("SG.", is_dotted, 66..=66),
    unique("shpat_", is_alphanumeric, 32..=32),
    common("ntn_", is_alphanumeric, 40..=ANY),
    unique("lin_api_", is_alphanumeric, 40..=40),
    // Chat robots: Feishu, Lark, DingTalk and its signing secret, WeCom, Slack, Discord.
    address("open.feishu.cn/open-apis/bot/v2/hook/", is_base64_url),
    address("open.larksuite.com/open-apis/bot/v2/hook/", is_base64_url),
    address("oapi.dingtalk.com/robot/send?access_token=", is_base64_url),
    unique("SEC", |byte| byte.is_ascii_hexdigit(), 64..=64),
    address("qyapi.weixin.qq.com/cgi-bin/webhook/send?key=", is_base64_url),
    address("hooks.slack.com/services/", is_path),
    address("discord.com/api/webhooks/", is_path),
    // Private keys without PEM's markers: age, and PEM files in base64 as Kubernetes keeps them (PKCS #8, RSA, EC, SSH).
    unique("AGE-SECRET-KEY-1", is_capital_or_digit, 58..=58),
    unique("LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0t", is_padded_base64, 40..=ANY),
    unique("LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBL", is_padded_base64, 40..=ANY),
    unique("LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtF", is_padded_base64, 40..=ANY),
    unique("LS0tLS1CRUdJTiBPUEVOU1NIIFBSSVZB", is_padded_base64, 40..=ANY),
];

const fn unique(prefix: &'static str, alphabet: fn(u8) -> bool, length: RangeInclusive<usize>) -> Format {
    Format { prefix, alphabet, length, prefix_is: Prefix::Unique }
}

const fn common(prefix: &'static str, alphabet: fn(u8) -> bool, length: RangeInclusive<usize>) -> Format {
    Format { prefix, alphabet, length, prefix_is: Prefix::Common }
}

const fn address(prefix: &'static str, alphabet: fn(u8) -> bool) -> Format {
    Format { prefix, alphabet, length: 20..=ANY, prefix_is: Prefix::Address }
}

fn is_alphanumeric(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
}

fn is_capital_or_digit(byte: u8) -> bool {
    byte.is_ascii_uppercase() || byte.is_ascii_digit()
}

fn is_dotted(byte: u8) -> bool {
    is_base64_url(byte) || byte == b'.'
}

fn is_path(byte: u8) -> bool {
    is_base64_url(byte) || byte == b'/'
}

fn is_padded_base64(byte: u8) -> bool {
    is_base64(byte) || byte == b'='
}
