/// A client for loopback. It keeps no connection, since tests restart their servers.
pub fn http() -> reqwest::Client {
    #[cfg(target_os = "linux")]
    #[expect(deprecated, reason = "it is the provider that the engine uses")]
    rustls::crypto::ring::default_provider().install_default().ok();
    reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build().expect("an HTTP client")
}
