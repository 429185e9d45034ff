use std::cell::RefCell;
use std::fs;

use a2a_base::{Language, disk};
use roxmltree::{Document, Node, ParsingOptions};

use super::launchd::Launchd;
use super::logon_task::LogonTask;
use super::manager::write;
use super::tools::Tools;
use super::*;

const SID: &str = "S-1-5-21-1-2-3-1001";

/// Notes each command, and fails those for which `fails` says so, given all the commands so far.
struct Scripted {
    commands: RefCell<Vec<String>>,
    fails: fn(&str, &[String]) -> bool,
}

impl Scripted {
    fn failing(fails: fn(&str, &[String]) -> bool) -> Self {
        Self { commands: RefCell::default(), fails }
    }

    fn verbs(&self) -> String {
        self.commands.borrow().iter().map(|command| command.split(' ').nth(1).unwrap()).collect::<Vec<_>>().join(" ")
    }
}

impl Tools for Scripted {
    fn attempt(&self, command: &[&str]) -> Result<String, String> {
        let line = command.join(" ");
        let fails = (self.fails)(&line, &self.commands.borrow());
        self.commands.borrow_mut().push(line);
        if fails { Err("拒绝访问".into()) } else { Ok(String::new()) }
    }
}

fn job(program: &str, home: &str) -> Job {
    Job { program: program.into(), home: home.into(), variables: vec![("HTTPS_PROXY", "http://localhost:7890".into())] }
}

fn parse(xml: &str) -> Document<'_> {
    Document::parse_with_options(xml, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() }).unwrap()
}

fn element<'a>(document: &'a Document, name: &str) -> &'a str {
    document.descendants().find(|node| node.has_tag_name(name)).and_then(|node| node.text()).unwrap()
}

fn plist_value<'a>(document: &'a Document, key: &str) -> Node<'a, 'a> {
    let key = document.descendants().find(|node| node.has_tag_name("key") && node.text() == Some(key));
    key.unwrap().next_sibling_element().unwrap()
}

#[test]
fn the_unit_quotes_what_systemd_would_interpret() {
    let unit = systemd::unit(&job("/opt/R&D 100%/运行时", r#"/data/%h "a" \ $HOME"#)).unwrap();

    assert!(unit.contains("\nExecStart=\"/opt/R&D 100%%/运行时\" start --all\n"), "{unit}");
    assert!(unit.contains(r#"Environment="A2A_HOME=/data/%%h \"a\" \\ $HOME""#), "{unit}");
    assert!(systemd::unit(&job("/home/o'brien/a2a-runtime", "/data")).unwrap_err().is("service_path_unusable"));
}

#[test]
fn the_plist_gives_paths_back_as_they_were() {
    let job = job("/Applications/R&D <100%>/运行时", "/Users/李 雷/]]>&amp;");
    let plist = launchd::plist(&job);
    let document = parse(&plist);

    let words = plist_value(&document, "ProgramArguments").children().map(|word| word.text().unwrap());
    assert_eq!(words.collect::<Vec<_>>(), [&job.program, "start", "--all"]);
    for (name, value) in job.environment() {
        assert_eq!(plist_value(&document, name).text(), Some(value));
    }
    assert!(plist_value(&document, "ExitTimeOut").text().unwrap().parse::<u32>().unwrap() > 30);
}

#[test]
fn an_earlier_plist_learns_to_leave_runs_alone_and_keeps_all_else() {
    let folder = tempfile::tempdir().unwrap();
    let (launchd, tools) = (Launchd::new(folder.path(), "501"), Scripted::failing(|_, _| true));
    let current = launchd::plist(&job("/bin/a2a-runtime", "/R&D"));
    assert!(plist_value(&parse(&current), "AbandonProcessGroup").has_tag_name("true"));
    let earlier = current.replace("<key>AbandonProcessGroup</key><true/>", "<key>Nice</key><integer>5</integer>");
    write(launchd.definition(), earlier.as_bytes()).unwrap();

    let changed = ["/other", "/R&D", "/R&D"].map(|home| launchd.bring_up_to_date(home, &tools).unwrap());

    assert_eq!((changed, tools.verbs()), ([false, true, false], String::new()));
    let updated = fs::read_to_string(launchd.definition()).unwrap();
    assert!(plist_value(&parse(&updated), "AbandonProcessGroup").has_tag_name("true"));
    assert_eq!(updated.replace("<key>AbandonProcessGroup</key><true/>\n  ", ""), earlier);
}

#[test]
fn a_loaded_agent_is_gone_before_the_new_one_is_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let launchd = Launchd::new(folder.path(), "501");
    // The old one is still there when `bootout` has complained, and gone at the next look.
    let tools = Scripted::failing(|line, before| line.contains("bootout") || before.len() == 4);

    launchd.install(&job("/bin/a2a-runtime", "/data"), &tools).unwrap();

    assert_eq!(tools.verbs(), "print print bootout print print enable bootstrap");
    let last = format!("launchctl bootstrap gui/501 {}", launchd.definition().display());
    assert_eq!(tools.commands.borrow().last(), Some(&last));
}

#[test]
fn without_a_desktop_session_no_agent_is_written_but_one_can_be_removed() {
    let folder = tempfile::tempdir().unwrap();
    let (launchd, tools) = (Launchd::new(folder.path(), "501"), Scripted::failing(|_, _| true));

    assert!(launchd.install(&job("/bin/a2a-runtime", "/data"), &tools).unwrap_err().is("service_no_desktop"));
    assert_eq!(launchd.remove(&tools), Ok(false));

    write(launchd.definition(), b"").unwrap();
    assert_eq!(launchd.remove(&tools), Ok(true));
    assert!(!launchd.definition().exists());
}

#[test]
fn the_logon_task_is_registered_from_utf16_with_no_window_and_no_time_limit() {
    let folder = tempfile::tempdir().unwrap();
    let task = LogonTask::new(&Home::at(folder.path()), SID.into());
    let tools = Scripted::failing(|line, _| line.contains("/Query"));

    task.install(&job(r"C:\R&D 100%\运行时 50%\a2a-runtime.exe", r"D:\"), &tools).unwrap();

    assert_eq!(tools.verbs(), "/Query /Create /Run");
    let bytes = fs::read(task.definition()).unwrap();
    assert_eq!(bytes[..2], [0xff, 0xfe]);
    let xml = disk::encoding::decode(&bytes).unwrap();
    let document = parse(&xml);
    let arguments = r#"--headless "C:\R&D 100%\运行时 50%\a2a-runtime.exe" service run "D:\\""#;
    assert_eq!(element(&document, "Arguments"), arguments);
    assert_eq!([element(&document, "UserId"), element(&document, "ExecutionTimeLimit")], [SID, "PT0S"]);
}

#[test]
fn a_path_that_windows_would_rewrite_is_refused() {
    let xml = |home| logon_task::xml(&job(r"C:\a2a-runtime.exe", home), SID);
    assert!(xml(r"C:\5%\%PATH%\a2a").unwrap_err().is("service_path_unusable"));
    assert!(xml(r"C:\5%%\%PATH").is_ok());
}

#[test]
fn a_tool_that_fails_is_quoted() {
    let folder = tempfile::tempdir().unwrap();
    let task = LogonTask::new(&Home::at(folder.path()), SID.into());

    let problem = task.install(&job(r"C:\a.exe", r"C:\a"), &Scripted::failing(|_, _| true)).unwrap_err();

    let cause = problem.cause.get(Language::En);
    assert!(cause.contains("schtasks /Create") && cause.contains("拒绝访问"), "{cause}");
}

#[tokio::test]
async fn removing_the_logon_task_asks_its_process_to_stop_and_waits_for_it() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    let (listener, task) = (stop::Listener::new(&home).unwrap(), LogonTask::new(&home, SID.into()));

    let removing = tokio::task::spawn_blocking(move || task.remove(&Scripted::failing(|_, _| false)));
    listener.requested().await;
    assert!(!removing.is_finished());
    drop(listener);

    assert_eq!(removing.await.unwrap(), Ok(true));
    assert_eq!(disk::entries(&home.control_dir()).count(), 0);
}

#[test]
fn the_user_is_named_as_the_system_names_it() {
    let id = job::user_id().unwrap();
    assert!(if cfg!(windows) { id.starts_with("S-1-") } else { id.parse::<u32>().is_ok() }, "{id}");
}
