use a2a_redact::Redactor;
use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use fastrand::Rng;

use crate::assert_keeps;
use crate::fakes::{bytes, hex, marker, mixed, pem, uuid};

#[track_caller]
fn assert_lines_stay(lines: &str) {
    assert_keeps(&Redactor::default(), lines.lines().map(str::trim).chain([lines]));
}

#[test]
fn prose_stays() {
    assert_lines_stay(
        "Reset your password: open Settings and follow the link.
        The secret: nobody reads the manual. The token is invalid. Password: required
        The password is SHA256-hashed, and the secret is 256-bit.
        Authorization: required for all endpoints
        Authorization: Bearer tokens are sent with each request.
        Authorization is unaffected: it ran before.
        Basic authentication and Bearer authentication differ.
        Use sk-learn for the task-scheduling-and-risk-assessment-2024 job.
        ASIAPACIFIC and LTAI are only letters.
        密码：至少8位，包含大小写字母。令牌是一种凭证，密钥为256位。
        密码是SHA256加密的。密钥：AES-256。忘记密码：请联系管理员。
        本次消耗token：123456，最大token为4096。
        --- PASS: TestParse2024 (0.01s)
        👩‍👩‍👧 café\ttabs",
    );
}

#[test]
fn code_stays() {
    assert_lines_stay(
        r#"token = get_token()
        token=get_token()
        password: String,
        password: Option<Vec<u8>>,
        secret: [u8; 32],
        private_key: Ed25519PrivateKey
        token: Token::Semicolon
        let password = args.password2;
        password = input("Password: ")
        password = os.environ["DB_PASSWORD"]
        API_KEY=os.getenv("API_KEY")
        API_KEY=process.env.API_KEY
        connect(password=password, token=self.token, API_KEY=api_key)
        if password == "" || token != other_token {
        url = base + "?password=" + password + "&user=" + user
        println!("token={token} password={} secret: {:?}", a, b);
        printf("PASSWORD=%s\n", password);
        const PASSWORD = "password";
        const HEADER_API_KEY = "x-api-key";
        api_key: "OPENAI_API_KEY"
        {"password": "Enter a password", "secret": "密钥", "token": "identifier"}
        fetch(url, { credentials: "same-origin", headers: { Authorization: `Bearer ${token}` } })
        headers = {"Authorization": "Bearer " + token, "X-Runtime-Token": token}
        <input type="password" name="password">
        sk-ecdsa-sha2-nistp256-cert-v01@openssh.com
        .sk-fading-circle-animation-delay { color: red }
        hf_hub_download(npm_config_registry)
        Authorization: Authorization::<Identity, OFFSET>,
        pub const OID_USER_PASSWORD: &str = "2.5.4.35";
        pub const SUBSINFO_NEEDPASSWORD: SUBSCRIPTIONINFOFLAGS = 16384;
        re.compile(r"Authorization:\s*(.+)|private_token=\w{20}")
        user_pass = '%s:%s' % (user, password)
        credentials(api_base=None, api_key=api_key)[1]
        token = _regexp$exec2[0];
        google_authorization = "x-goog-api-key"
        al ALL=(ALL) NOPASSWD: ALL"#,
    );
}

#[test]
fn settings_that_hold_no_secret_stay() {
    assert_lines_stay(
        r#"API_KEY=$API_KEY
        API_KEY="${API_KEY:-}"
        API_KEY=$(cat key)
        API_KEY=%API_KEY%
        API_KEY=
        API_KEY=<your key>
        API_KEY=your-api-key-here
        API_KEY=你的密钥
        API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx
        API_KEY=sk-...
        echo "MASTER_KEY=sk-$(openssl rand -hex 32)"
        api_key="pat/<token>"
        api_key: os.environ/E2B_API_KEY
        PASSWORD=********
        token: ${{ secrets.GITHUB_TOKEN }}
        MAX_TOKENS=4096
        MAX_TOKEN=4096
        EOS_TOKEN=endoftext
        USE_TOKEN=true
        PASSWORD_MIN_LENGTH=12
        PASSWORD_FILE=/run/secrets/db
        PRIVATE_KEY=./keys/server.pem
        TOKEN_URL=https://example.com/token
        PWD=/srv/shop
        CACHE_KEY=3f9a1c7e5b2d48069e7f1a3c
        next_page_token: "3f9a1c7e5b2d48069e7f1a3c"
        Authorization: Bearer <token>
        Authorization: Bearer $TOKEN
        Authorization: ApiKey <key>
        Authorization: Bearer ACCESS_TOKEN
        Authorization: Bearer YOUR_API_KEY
        X-Runtime-Token: <runtime_token>
        Cookie: theme=dark
        "runtime_token_ref": "keychain:a2a-runtime/ag_1/rt_1""#,
    );
}

#[test]
fn urls_stay() {
    assert_lines_stay(
        "https://example.com:8443/users/@al?mail=al@example.com#top
        http://localhost:3000/@vite/client
        http://localhost:${PORT}/@vite/client
        http://[::1]:8080/a@b
        ssh://git@example.com:22/shop.git and git@example.com:al/shop.git
        postgres://user:password@localhost/shop
        postgres://al:${DB_PASSWORD}@localhost/shop
        https://example.com/reset-password?token_type=bearer&page=2
        https://example.com/graph/badge.svg?token=Z92NHFQ70G
        https://pan.baidu.com/s/1k3Jd8sLq0Zx9fYt2?pwd=ab12",
    );
}

#[test]
fn signed_download_links_stay() {
    let rng = &mut Rng::with_seed(1);
    let (id, token) = (mixed(rng, 16).to_uppercase(), mixed(rng, 80));
    let links = [
        format!("https://example.com/a.png?Expires=1&OSSAccessKeyId=LTAI{id}&Signature={token}"),
        format!("https://example.com/a.png?X-Amz-Credential=AKIA{id}%2F2025&X-Amz-Security-Token={token}"),
    ];
    assert_keeps(&Redactor::default(), links);
}

#[test]
fn hashes_and_ids_stay() {
    let rng = &mut Rng::with_seed(1);
    let line = |_| {
        let (commit, digest, id) = (hex(rng, 40), hex(rng, 64), uuid(rng));
        format!("commit {commit} sha256:{digest} task-{id} key: {id} {}.{}", hex(rng, 32), hex(rng, 16))
    };
    assert_keeps(&Redactor::default(), (0..2000).map(line));
}

#[test]
fn base64_stays_even_where_it_spells_a_prefix() {
    let data = bytes(1, 3_000_000);
    let (standard, url_safe) = (STANDARD.encode(&data), URL_SAFE.encode(&data));
    let wrapped: Vec<_> = data.chunks(57).map(|line| STANDARD.encode(line)).collect();
    let texts = [
        format!("![chart](data:image/png;base64,{standard})"),
        format!("{}/LTAI{}+{}", &standard[..100], mixed(&mut Rng::with_seed(1), 20), &standard[..100]),
        format!("{}_sk-{}", &url_safe[..100], url_safe),
        wrapped.join("\r\n"),
        STANDARD.encode(r#"{"version":3,"sources":["shop.ts"]}"#),
    ];
    for (index, text) in texts.iter().enumerate() {
        assert!(Redactor::default().redact(text).as_str() == text, "text {index} was altered");
    }
}

#[test]
fn public_keys_and_talk_of_private_ones_stay() {
    let (begin, end) = (marker("BEGIN", "PRIVATE KEY"), marker("END", "PRIVATE KEY"));
    let texts = [
        pem("CERTIFICATE"),
        pem("PUBLIC KEY"),
        format!("The file starts with {begin} and ends with {end}."),
        format!("{begin}\n...\n{end}"),
        format!("if text.starts_with(\"{begin}\") {{ return parsePkcs8PrivateKeyFromPem(text); }}"),
    ];
    assert_keeps(&Redactor::default(), texts);
}
