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
