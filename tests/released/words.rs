//! The words that stand for enums in `--json` and in the user's files. `api` sees to it that no variant joins them.

use a2a_engine::checkup::Step;
use a2a_engine::executor::remote::FanOut;
use a2a_engine::executor::{Access, Isolation, Login};
use a2a_engine::history::Outcome;
use a2a_engine::profile::ExecutorOrigin;
use a2a_engine::settings::LanguageChoice;
use a2a_engine::snapshot::{AgentState, PullState};
use a2a_engine::token::TokenStore;
use a2a_engine::{Area, Language};
use serde_json::{from_value, json};

macro_rules! assert_words {
    ($type:ident: $($variant:ident $word:literal)+) => {
        $(assert_eq!(json!($type::$variant), $word);)+
    };
}

#[test]
fn every_enum_is_written_in_its_released_words() {
    assert_words!(AgentState: Stopped "stopped" Connecting "connecting" Online "online" Working "working"
        Paused "paused" Offline "offline" NeedsAttention "needs_attention");
    assert_words!(PullState: Inactive "inactive" Ok "ok" Busy "busy" Paused "paused" Blocked "blocked"
        Failing "failing");
    assert_words!(Area: Input "input" Profile "profile" Token "token" Network "network" Credential "credential"
        Executor "executor" Platform "platform" Storage "storage" Process "process");
    assert_words!(Step: Profile "profile" Token "token" Network "network" Credential "credential"
        Executor "executor" Runtime "runtime");
    assert_words!(ExecutorOrigin: Chosen "chosen" Default "default" Pending "pending");
    assert_words!(TokenStore: Keychain "keychain" File "file" Inline "inline");
    assert_words!(Login: LoggedIn "logged_in" LoggedOut "logged_out" Unknown "unknown");
    assert_words!(Access: Workspace "workspace" Shell "shell" Full "full");
    assert_words!(Isolation: Shared "shared" Folder "folder" Sandbox "sandbox");
    assert_words!(FanOut: First "first" All "all");
    assert_words!(Outcome: Completed "completed" Failed "failed" Unfinished "unfinished");
    assert_words!(Language: En "en" Zh "zh");
    assert_words!(LanguageChoice: System "system" En "en" Zh "zh");
}

#[test]
fn every_released_spelling_of_chinese_is_still_read() {
    for word in ["zh", "zh-CN", "zh_CN", "zh-cn"] {
        assert_eq!(from_value::<LanguageChoice>(json!(word)).unwrap(), LanguageChoice::Zh);
    }
}
