use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use fastrand::Rng;

use crate::assert_removes;
use crate::fakes::{hex, keys, marker, mixed, pem, pem_lines, uuid};

#[test]
fn known_key_formats_go_whatever_stands_around_them() {
    let settings =
        [("", ""), ("Use ", "."), ("我的钥匙", "请保密"), ("(\"", "\")"), (r"line\n", r"\n"), ("q%3D", "%26")];
    for (before, after) in settings {
        assert_removes((0..200).flat_map(keys).map(|key| format!("{before}«{key}»{after}")));
    }
}

#[test]
fn every_key_in_a_list_goes() {
    assert_removes([keys(1).iter().map(|key| format!("«{key}»\n")).collect::<String>()]);
}

#[test]
fn webhooks_keep_their_address_and_lose_their_key() {
    let rng = &mut Rng::with_seed(1);
    assert_removes([
        format!("发到https://open.feishu.cn/open-apis/bot/v2/hook/«{}»即可", uuid(rng)),
        format!("https://oapi.dingtalk.com/robot/send?access_token=«{}»&timestamp=1", hex(rng, 64)),
        format!("https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=«{}»", uuid(rng)),
        format!("https://hooks.slack.com/services/«T{}/B{}/{}»", hex(rng, 8), hex(rng, 8), mixed(rng, 24)),
        format!("https://api.telegram.org/bot«123454321:AA{}»/getMe", mixed(rng, 33)),
    ]);
}

#[test]
fn values_in_environment_files_go() {
    assert_removes([
        "DB_HOST=localhost\nDB_PASSWORD=«letmein»\nPORT=5432",
        "DB_PASSWORD=«p@ss;w0rd&x=1'(<#»\r\nDEBUG=true",
        "export API_KEY=«my_secret_key» # for the shop",
        "APP_SECRET=\"«correct horse battery»\"",
        r#"APP_SECRET="«with \" inside»""#,
        "APP_SECRET='«$uper$ecret1»'",
        "GITHUB_TOKEN=«abcdef»",
        "OPENAI_API_KEY_2=«abcdef»",
        "SECRET_KEY_BASE=«abcdef»",
        "PGPASSWORD=«swordfish» psql shop",
        "SMTP_PASS=«abcd efgh ijkl mnop»\nSMTP_PORT=465",
        "REDIS_PASSWORD=«8642»",
        "ADMIN_PASSWORD=«芝麻开门88»",
        "AWS_SECRET_ACCESS_KEY=«/k3Jd8sLq0Zx+9fYt2Wm5Rb7Nc1Vh4Gp»",
        "AMAP_KEY=«3f9a1c7e5b2d48069e7f1a3c»",
        "spring.datasource.password=«letmein»",
        "  - MYSQL_ROOT_PASSWORD=«letmein»",
        "docker run -e DB_PASSWORD=«letmein» shop",
        r#"{"stdout":"A=1\nAPI_KEY=«abcdef»\nB=2"}"#,
        "//registry.example.com/:_authToken=«k3Jd8sLq0Zx9»",
    ]);
}

#[test]
fn labelled_values_in_code_and_data_go() {
    assert_removes([
        r#"{"user": "al", "password": "«letmein»"}"#,
        r#"{\"client_secret\":\"«opensesame»\"}"#,
        r#"{"runtime_token":"«rt_abcdef»","agent_id":"ag_1"}"#,
        "password: «hunter2»",
        "password: «password123»",
        "password: «P@ssword»",
        "POSTGRES_PASSWORD: «letmein»\n",
        "aws_secret_access_key = «k3Jd8sLq0Zx/9fYt2Wm5Rb7Nc1Vh4Gp»",
        "connect(user='al', password='«letmein»')",
        r#"const API_KEY: &str = "«k3Jd8sLq»";"#,
        r#"os.environ["API_KEY"] = "«k3Jd8sLq»""#,
        "'secret' => '«opensesame»',",
        r#"apiKey := "«k3Jd8sLq»""#,
        "<password>«letmein»</password>",
        "Server=db;Uid=al;Pwd=«letmein»;Database=shop",
        "password=«letmein»&user=al",
        "login --password «hunter2» --user al",
        "login --api-key=«abcdef» --verbose",
        "level=info token=«k3Jd8sLq0Zx9fYt2» status=200",
        "The password is «hunter2».",
        "**API Key:** `«k3Jd8sLq»`",
    ]);
}

#[test]
fn secrets_in_chinese_text_go() {
    assert_removes([
        "密码：«Abc12345»，请勿外传",
        "数据库密码是«Abc12345»请保密",
        "初始密码为：«864209»。",
        "密钥＝«k3Jd8sLq»",
        "令牌: «k3Jd8sLq0Zx9fYt2»",
        "密码：“«letmein»”",
        "**密码**：«Abc12345»",
        "请设置API_KEY=«abcdef»然后重启",
        "配置里的password：«hunter2»有误",
        "AppSecret：«3f9a1c7e5b2d48069e7f1a3c»",
        "请求头Authorization：Bearer «abcdef»已过期",
    ]);
}

#[test]
fn credentials_in_headers_go() {
    let basic = STANDARD.encode("al:letmein");
    assert_removes([
        "Authorization: Bearer «abcdef»",
        "curl -H 'authorization: bearer «abc.def-123»' https://example.com",
        "Authorization: «opaquevalue»\r\nAccept: */*",
        r#"{"Authorization": "Token «abcdef»", "Accept": "*/*"}"#,
        &format!("Proxy-Authorization: Basic «{basic}»"),
        &format!(r#"setHeader("Authorization", "Basic «{basic}»")"#),
        "Authorization: Digest «username=\"al\", response=\"3f9a1c7e5b2d48069e7f\"»\nHost: example.com",
        "Authorization: TC3-HMAC-SHA256 «Credential=a/b, Signature=3f9a1c7e5b2d48069e7f»",
        "X-Runtime-Token: «abcdef»",
        "sent X-Runtime-Token: «rt_abcdef» 401",
        r#"{"x-runtime-token": "«rt_abcdef»"}"#,
        "x-api-key: «k3Jd8sLq»",
        "sent Bearer «k3Jd8sLq0Zx9fYt2» twice",
        "curl -H 'Cookie: «theme=dark; sid=3f9a1c7e5b2d48069e7f»' example.com",
    ]);
}

#[test]
fn passwords_in_urls_go() {
    let cases = [
        ("postgres://al:", "letmein", "@db:5432/shop"),
        ("redis://:", "8642", "@cache"),
        ("连接mysql://root:", "p@ss#word", "@10.0.0.1/shop失败"),
        ("amqp://al:", "k3J/d8+sLq", "@queue/a@b"),
        ("smtp://al@example.com:", "letmein", "@mail.example.com"),
        (r"https:\/\/al:", "letmein", r"@example.com\/"),
        ("https://", "3f9a1c7e5b2d48069e7f1a3c", "@example.com/shop.git"),
        ("root:", "letmein", "@tcp(db:3306)/shop"),
        ("https://example.com/?a=1&access_token=", "abcdef", "&b=2"),
    ];
    assert_removes(cases.map(|(before, secret, after)| format!("{before}«{secret}»{after}")));
}

#[test]
fn private_keys_go_however_they_are_quoted() {
    let labels = ["PRIVATE KEY", "RSA PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"];
    assert_removes(labels.map(|label| format!("私钥如下«{}»请保管", pem(label))));
    let breaks = ["\r\n", r"\n", r"\\n", " ", "", "\n    ", "\n> ", "\n+", "\n-", "\\n\" +\n  \""];
    assert_removes(breaks.map(|line_break| format!("before «{}» after", pem_lines("PRIVATE KEY").join(line_break))));
    assert_removes([format!("«{}\nabc\n{}»", marker("BEGIN", "PRIVATE KEY"), marker("END", "PRIVATE KEY"))]);
}

#[test]
fn a_private_key_that_was_cut_short_goes_and_the_text_after_it_stays() {
    let lines = pem_lines("EC PRIVATE KEY");
    let headers = "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,3F9A1C7E5B2D48069E7F1A3C5B2D4806\n";
    assert_removes([
        format!("«{}»", lines[..5].join("\n")),
        format!("«{}»\n\nDone", lines[..3].join("\n")),
        format!("«{}»\nThat was the key.", lines[..3].join("\n")),
        format!("\"«{}»\", \"next\"", lines[..5].join(r"\n")),
        format!("«{}\n{}»…", lines[0], &lines[1][..30]),
        format!("«{}\n{headers}\n{}»", lines[0], lines[1..4].join("\n")),
        format!("«{}»\n«{}»", lines[..3].join("\n"), lines.join("\n")),
        format!("«Private-Lines: 2\n{}»\nPrivate-MAC: 00", lines[1..3].join("\n")),
    ]);
}

#[test]
fn a_secret_of_any_length_goes_whole() {
    let long = mixed(&mut Rng::with_seed(1), 100_000);
    assert_removes(["«sk-{}» x", "API_KEY=«{}» x", "\"password\": \"«{}»\" x"].map(|case| case.replace("{}", &long)));
}
