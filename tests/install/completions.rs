use a2a_tests::Sandbox;

#[tokio::test]
async fn every_shell_gets_a_script_and_an_unknown_one_gets_the_choices() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        sandbox.run(["completions", shell]).await.ok().says("token-store");
    }
    sandbox.run(["completions", "tcsh"]).await.fails().says("powershell");
    assert!(!sandbox.a2a_home().exists());
}

#[tokio::test]
async fn what_powershell_reads_from_a_pipe_is_ascii_and_so_the_same_in_every_code_page() {
    let sandbox = Sandbox::new().env("PSModulePath", "modules");
    sandbox.run(["config", "set", "language", "zh"]).await.ok();
    sandbox.run(["config", "set", "share_description", "翻译 🀄"]).await.ok();

    let settings = sandbox.run(["config", "list", "--json"]).await.ok();
    assert_eq!(settings.json()["share_description"], "翻译 🀄");
    let status = sandbox.run(["status", "--json"]).await;
    assert!(!status.json().to_string().is_ascii());
    let script = sandbox.run(["completions", "powershell"]).await.ok().says(r"[regex]::Unescape('\u");
    assert_eq!([settings, status, script].map(|output| output.stdout.is_ascii()), [true; 3]);
}

#[cfg(unix)]
#[tokio::test]
async fn bash_completes_commands_and_their_options() {
    let sandbox = Sandbox::new();
    let script = sandbox.run(["completions", "bash"]).await.ok().stdout;
    let ask = r#"
        ask() {
            COMP_WORDS=(a2a-runtime "$@"); COMP_CWORD=$#
            $(complete -p a2a-runtime | awk '{print $(NF-1)}') a2a-runtime "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"
            echo "${COMPREPLY[@]}"
        }
        ask doc; ask service ins; ask executor set claude_cli --instr"#;

    let mut bash = a2a_tests::Running::start_with_stdin(&mut sandbox.command("bash"), script + ask);

    assert_eq!(bash.wait().await.ok().stdout, "doctor\ninstall\n--instruction-file\n");
}
