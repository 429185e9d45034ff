//! A running process follows the proxy as it comes, changes and goes.

use a2a_local_platform::{Route, TaskState};
use a2a_tests::{Keyring, Running, Sandbox, TestProxy, eventually};

use crate::scene::{AGENT, Scene};

const TELLS_ITS_PROXY: &str = r#"echo '{"type":"result","result":"proxy='"$HTTPS_PROXY,$https_proxy"'"}'"#;

async fn paired_beyond_loopback(sandbox: Sandbox) -> (Scene, TestProxy) {
    let scene = Scene::within(sandbox).await;
    let proxy = TestProxy::to(&scene.platform.api_base()).await;
    let (code, api_base) = (scene.platform.issue_code(AGENT), proxy.origin_of_server());
    scene.run(&format!("pair {code} --api-base {api_base} --allow-http --token-store file")).await.ok();
    scene.use_stand_in(TELLS_ITS_PROXY, "").await;
    (scene, proxy)
}

async fn agents_proxy(scene: &Scene) -> String {
    let record = scene.ended(&scene.send("hi")).await;
    assert_eq!(record.state, TaskState::Completed);
    record.text().replace("proxy=", "")
}

async fn carries_the_runtime(proxy: &TestProxy) {
    eventually("a connection through the proxy", || proxy.connections() > 0).await;
}

#[tokio::test]
async fn the_setting_is_followed_over_http_and_socks_and_a_dead_proxy_is_named() {
    let (scene, first) = paired_beyond_loopback(Sandbox::new()).await;
    let _runtime = scene.start();
    assert_eq!(agents_proxy(&scene).await, ",");

    scene.run(&format!("config set proxy {}", first.address)).await.ok();
    carries_the_runtime(&first).await;
    assert_eq!(agents_proxy(&scene).await, format!("http://{0},http://{0}", first.address));

    let second = TestProxy::to(&scene.platform.api_base()).await;
    scene.run(&format!("config set proxy socks5://{}", second.address)).await.ok();
    carries_the_runtime(&second).await;
    scene.run("doctor").await.ok().says(&format!("through the proxy {}", second.address));

    let dead = format!("the proxy {} (from A2A Runtime's settings) does not answer", second.address);
    drop(second);
    scene.run("doctor").await.fails().says(&dead);
    scene.run(&format!("pair ANY-1234 --api-base {} --allow-http", first.origin_of_server())).await.fails().says(&dead);

    scene.run("config set proxy off").await.fails().says("system, none, or an address");
    scene.run("config set proxy none").await.ok();
    assert_eq!(agents_proxy(&scene).await, ",");
}

#[tokio::test]
async fn gnomes_proxy_is_followed_and_its_script_is_named_as_unsupported() {
    let (scene, first) = paired_beyond_loopback(Sandbox::new().env("XDG_CURRENT_DESKTOP", "GNOME")).await;
    let _bus = Keyring::start(&scene.sandbox).await;
    let _store = Running::start(&mut scene.sandbox.command("/usr/libexec/dconf-service"));
    let run = async |program, arguments: String| {
        Running::start(scene.sandbox.command(program).args(arguments.split(' '))).wait().await.ok();
    };
    let set = async |change: &str| run("/usr/bin/gsettings", format!("set org.gnome.system.proxy{change}")).await;
    let point_at = async |proxy: &TestProxy| {
        for scheme in ["http", "https"] {
            set(&format!(".{scheme} port {}", proxy.address.port())).await;
            set(&format!(".{scheme} host 127.0.0.1")).await;
        }
    };
    run("gdbus", "wait --session ca.desrt.dconf".into()).await;
    let _runtime = scene.start();
    assert_eq!(agents_proxy(&scene).await, ",");

    point_at(&first).await;
    set(" mode manual").await;
    carries_the_runtime(&first).await;
    assert_eq!(agents_proxy(&scene).await, format!("http://{0},http://{0}", first.address));

    let second = TestProxy::to(&scene.platform.api_base()).await;
    point_at(&second).await;
    carries_the_runtime(&second).await;
    let dead = format!("the proxy {} (from the system's settings) does not answer", second.address);
    drop(second);
    scene.run("status").await.says(&dead);

    set(" mode none").await;
    scene.more(Route::Heartbeat, 2).await;
    assert_eq!(agents_proxy(&scene).await, ",");

    set(&format!(" autoconfig-url http://{}/proxy.pac", first.address)).await;
    set(" mode auto").await;
    scene.run("doctor").await.ok().says("PAC file, which is not supported");
}

#[tokio::test]
async fn a_proxy_that_only_the_agent_needs_is_checked_by_doctor_and_yields_to_the_mapping() {
    let (scene, closed) = (Scene::paired().await, a2a_tests::ReservedPort::new());
    scene.use_stand_in(TELLS_ITS_PROXY, "--env HTTPS_PROXY=http://localhost:1").await;
    scene.run(&format!("config set proxy http://me:hunter22@127.0.0.1:{}", closed.port())).await.ok();
    let _runtime = scene.start();

    assert_eq!(agents_proxy(&scene).await, "http://localhost:1,");
    let doctor = scene.run("doctor").await.ok();
    assert!(!doctor.says(&format!("127.0.0.1:{} (from", closed.port())).stdout.contains("hunter22"));
}
