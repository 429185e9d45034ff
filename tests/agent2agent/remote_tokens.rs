use std::fs;

use a2a_tests::Relay;
use agent2agent::stand_in::Options;

use crate::hermes;

const TOKEN: &str = "gateway-pass-7c1f09d2";

fn guarded() -> Options {
    Options { token: Some(TOKEN.into()), ..Options::default() }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_token_lives_in_the_keychain_alone_is_never_reported_and_goes_with_its_mapping_or_profile() {
    let (_hermes, url) = hermes(guarded()).await;
    let relay = Relay::paired().await;
    let with_token = ["--url", &url, "--with-token"];
    relay.map(&with_token, TOKEN).await.fails().says("--token-store file");
    assert!(relay.sandbox.files_containing(TOKEN).is_empty());

    let keyring = a2a_tests::Keyring::start(&relay.sandbox).await;
    relay.map(&["--url", &url], "").await.ok().says("--with-token");
    relay.map(&with_token, "an-older-token-0000").await.ok().says("wants a valid bearer token");
    relay.map(&with_token, &format!("{TOKEN}\r\n")).await.ok();
    relay.map(&["--url", &url, "--concurrency", "2"], "").await.ok();
    assert_eq!(keyring.secrets().await, [TOKEN]);

    let mut runtime = relay.start();
    let text = relay.ask(&format!("say {TOKEN}")).await.text();
    assert!(text.starts_with("echo: say") && !text.contains(TOKEN), "{text}");
    assert!(!runtime.terminate().wait().await.ok().stderr.contains(TOKEN));
    assert!(relay.sandbox.files_containing(TOKEN).is_empty());

    relay.sandbox.run(["executor", "set", "http", "--url", &url]).await.ok();
    assert!(keyring.secrets().await.is_empty());
    relay.map(&with_token, TOKEN).await.ok();
    relay.sandbox.run(["profiles", "remove", "ag_relay"]).await.ok();
    assert!(keyring.secrets().await.is_empty());
}

#[tokio::test]
async fn a_token_does_not_follow_an_edited_address_or_a_card_to_another_origin() {
    let (other, other_url) = hermes(guarded()).await;
    let (own, url) = hermes(Options { public_url: Some(other_url.clone()), ..guarded() }).await;
    let relay = Relay::paired().await;
    relay.map(&["--url", &url, "--with-token", "--token-store", "file"], TOKEN).await.ok();
    relay.sandbox.run(["executor", "test", "ping"]).await.ok().says("echo: ping");

    let profiles = relay.sandbox.a2a_home().join("runtime.json");
    fs::write(&profiles, fs::read_to_string(&profiles).unwrap().replace(&url, &other_url)).unwrap();

    relay.sandbox.run(["executor", "test", "ping"]).await.fails().says("is not sent there");
    assert_eq!((own.runs().len(), other.calls().len()), (1, 0));
    relay.map(&["--url", &url], "").await.ok();
    assert!(relay.sandbox.files_containing(TOKEN).is_empty());
}
