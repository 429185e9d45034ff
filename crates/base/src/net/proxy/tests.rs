use super::system::of_windows;
use super::*;

fn decided(setting: &str, variables: &[(&str, &str)], system: ProxyMode) -> Proxies {
    let variable = |name: &str| variables.iter().find(|(set, _)| *set == name).map(|(_, value)| value.to_string());
    Proxies::decide(ProxyChoice::try_from(setting.to_owned()).unwrap().0, variable, || system)
}

fn on_windows(server: &str, exceptions: &str) -> Proxies {
    decided("system", &[], of_windows(true, server, exceptions, ""))
}

fn route(proxies: &Proxies, url: &str) -> String {
    proxies.route(&url.parse().unwrap()).map(String::from).unwrap_or_default().trim_end_matches('/').to_owned()
}

#[test]
fn the_setting_comes_before_the_variables_and_they_before_the_system() {
    let (proxy, only_exceptions) = (&[("https_proxy", "b:2"), ("HTTPS_PROXY", "a:1")][..], &[("NO_PROXY", "x")][..]);
    for (setting, variables, expected) in [
        ("system", &[][..], "http://system:3"),
        ("system", only_exceptions, "http://system:3"),
        ("system", &[("HTTPS_PROXY", "")], "http://system:3"),
        ("system", proxy, "http://a:1"),
        (" None ", proxy, ""),
        ("127.0.0.1：7890", proxy, "http://127.0.0.1:7890"),
        ("socks5://me:word@own:4", proxy, "socks5h://me:word@own:4"),
        ("own:4", &[("no_proxy", ".test")], ""),
    ] {
        let proxies = decided(setting, variables, of_windows(true, "system:3", "", ""));
        assert_eq!(route(&proxies, "https://platform.test"), expected, "{setting} with {variables:?}");
        assert_eq!(route(&proxies, "https://localhost"), "");
    }
}

#[test]
fn what_is_no_address_is_refused() {
    for written in ["off", "7890", "ftp://proxy:21", "proxy:port", "http://"] {
        assert!(ProxyChoice::try_from(written.to_owned()).is_err(), "{written}");
    }
}

#[test]
fn windows_may_name_a_proxy_for_each_scheme_and_exceptions_with_wildcards() {
    let proxies = on_windows("http=a:1;https=b:2", "192.168.*;*.corp.test;<local>");
    let urls = ["http://x.test", "https://x.test", "https://192.168.1.9", "https://git.corp.test", "https://nas"];
    assert_eq!(urls.map(|url| route(&proxies, url)), ["http://a:1", "http://b:2", "", "", ""]);
    assert_eq!(of_windows(false, "a:1", "", ""), ProxyMode::Direct);
}

#[test]
fn a_script_counts_only_where_no_proxy_is_set() {
    let with_script = |is_on| decided("system", &[], of_windows(is_on, "a:1", "", "http://localhost:9/pac"));
    assert_eq!([false, true].map(|is_on| with_script(is_on).is_scripted()), [true, false]);
    assert_eq!([false, true].map(|is_on| route(&with_script(is_on), "https://x.test")), ["", "http://a:1"]);
}

#[test]
fn an_agent_gets_variables_only_where_its_own_do_not_decide() {
    let variables = on_windows("http=a:1;https=b:2", "localhost;10.*;*.corp.test;<local>").as_variables().unwrap();
    let capitals: Vec<_> = variables.iter().step_by(2).map(|(name, value)| format!("{name}={value}")).collect();
    assert_eq!(
        capitals,
        ["HTTP_PROXY=http://a:1", "HTTPS_PROXY=http://b:2", "NO_PROXY=localhost,127.0.0.1,::1,.corp.test"]
    );

    let own = [("HTTPS_PROXY", "a:1")];
    assert_eq!(decided("system", &own, ProxyMode::Direct).as_variables(), None);
    assert_eq!(decided("system", &[], ProxyMode::Direct).as_variables(), None);
    assert_eq!(decided("none", &own, ProxyMode::Direct).as_variables(), Some(Vec::new()));
}
