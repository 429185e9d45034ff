use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::json;

use super::*;

const SECRET: &str = "rt_report_test_secret";

struct Workspace {
    folder: tempfile::TempDir,
}

impl Workspace {
    fn new() -> Self {
        a2a_redact::remember_secret(SECRET);
        let workspace = Self { folder: tempfile::tempdir().unwrap() };
        fs::create_dir_all(workspace.output()).unwrap();
        workspace
    }

    fn root(&self) -> PathBuf {
        self.folder.path().join("work")
    }

    fn output(&self) -> PathBuf {
        self.root().join(".a2a-out").join("t")
    }

    fn kept(&self) -> PathBuf {
        self.folder.path().join("kept")
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.output().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn report(&self, answer: Answer) -> Report {
        let checkpoint =
            Checkpoint { workspace: Some(self.root()), output_dir: Some(self.output()), ..Checkpoint::default() };
        let origin = Origin {
            told: None,
            context_cut: false,
            wants_whole_text: false,
            checkpoint,
            duration: None,
            kept: self.kept(),
        };
        let mut report = Report::new(Outcome::Answered(answer), origin);
        report.sort_output(&self.kept());
        report.clear_output();
        report
    }
}

fn saying(text: &str) -> Answer {
    Answer { text: text.into(), ..Answer::default() }
}

fn uploads(report: &Report) -> Vec<(String, String)> {
    let upload = |file: &ReportFile| {
        let bytes = file.read().unwrap();
        let content = match file_kind::is_text(&bytes) {
            true => String::from_utf8(bytes).unwrap(),
            false => format!("base64 {}", BASE64_STANDARD.encode(bytes)),
        };
        (file.info.filename.to_string(), content)
    };
    report.files.iter().map(upload).collect()
}

fn pairs<const N: usize>(expected: [(&str, &str); N]) -> Vec<(String, String)> {
    expected.map(|(name, content)| (name.to_owned(), content.to_owned())).to_vec()
}

#[test]
fn files_leave_the_workspace_unchanged_for_the_kept_folder() {
    let workspace = Workspace::new();
    let gbk = encoding_rs::GBK.encode("名称,数量").0;
    workspace.write("a.png", b"\x89\0\x01");
    workspace.write("数据/表.csv", &gbk);
    workspace.write("wide.txt", "\u{feff}你好".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());

    let report = workspace.report(saying("done"));

    assert_eq!(
        uploads(&report),
        pairs([("a.png", "base64 iQAB"), ("wide.txt", "base64 //5gT31Z"), ("数据/表.csv", "base64 w/uzxizK/cG/")])
    );
    assert_eq!(report.waiting_bytes(), 3 + 6 + 9 + "done".len() as u64);
    assert_eq!(report.summary().unwrap().as_str(), "done");
    assert_eq!(fs::read(workspace.kept().join("数据/表.csv")).unwrap(), &*gbk);
    assert!(!workspace.output().exists());
}

#[test]
fn secrets_neither_leave_nor_are_copied_and_the_summary_says_so() {
    let workspace = Workspace::new();
    workspace.write(".env", "A=1");
    workspace.write("dump.bin", format!("\0\x01{SECRET}"));
    workspace.write("notes.md", format!("令牌{SECRET}在此"));
    let path = format!("see {}", workspace.root().join("a.rs").display());
    workspace.write("paths.md", &path);

    let report = workspace.report(saying("done"));

    assert_eq!(uploads(&report), pairs([("notes.md", "令牌[REDACTED]在此"), ("paths.md", &path)]));
    let summary = report.summary().unwrap();
    assert!(summary.contains(".env, dump.bin") && summary.ends_with(": notes.md."), "{summary}");
    assert!(!fs::read_to_string(workspace.kept().join("notes.md")).unwrap().contains(SECRET));
    let mut staying: Vec<_> = a2a_base::disk::entries(&workspace.output()).map(|entry| entry.file_name()).collect();
    staying.sort();
    assert_eq!(staying, [".env", "dump.bin", "notes.md"]);
}

#[test]
fn text_in_an_unknown_encoding_is_redacted_if_need_be_and_else_untouched() {
    let workspace = Workspace::new();
    workspace.write("cut.log", b"DB_PASSWORD=Xk29fLq0zP7w\ncaf\xe9");
    workspace.write("latin.txt", b"caf\xe9");

    let cut = format!("base64 {}", BASE64_STANDARD.encode(b"DB_PASSWORD=[REDACTED]\ncaf\xe9"));
    let expected = [("cut.log", &*cut), ("latin.txt", "base64 Y2Fm6Q==")];
    assert_eq!(uploads(&workspace.report(saying("done"))), pairs(expected));
}

#[cfg(unix)]
#[test]
fn links_out_of_the_folder_are_skipped_and_named_and_their_targets_untouched() {
    use std::os::unix::fs::symlink;
    let workspace = Workspace::new();
    let private = workspace.root().join("private.txt");
    fs::write(&private, "private").unwrap();
    workspace.write("a.md", "a");
    symlink("a.md", workspace.output().join("inside.md")).unwrap();
    symlink(&private, workspace.output().join("outside.md")).unwrap();
    symlink(workspace.root(), workspace.output().join("up")).unwrap();

    let report = workspace.report(saying("done"));

    assert_eq!(uploads(&report), pairs([("a.md", "a"), ("inside.md", "a")]));
    assert!(report.summary().unwrap().contains("outside.md, up"));
    assert!(private.exists() && !workspace.output().exists());
}

#[cfg(unix)]
#[test]
fn an_output_folder_swapped_for_a_link_is_neither_read_nor_emptied() {
    let workspace = Workspace::new();
    let elsewhere = workspace.folder.path().join("documents");
    fs::create_dir(&elsewhere).unwrap();
    fs::write(elsewhere.join("diary.txt"), "private").unwrap();
    fs::remove_dir(workspace.output()).unwrap();
    std::os::unix::fs::symlink(&elsewhere, workspace.output()).unwrap();

    assert_eq!(workspace.report(saying("done")).files, []);
    assert!(elsewhere.join("diary.txt").exists());
}

#[test]
fn too_many_or_too_large_files_fail_the_task_and_stay() {
    let many = Workspace::new();
    (0..101).for_each(|number| many.write(&format!("{number}.txt"), "x"));
    assert!(many.report(saying("done")).failure.unwrap().contains("100"));
    assert_eq!(a2a_base::disk::entries(&many.output()).count(), 101);

    let large = Workspace::new();
    fs::File::create(large.output().join("big.bin")).unwrap().set_len((25 << 20) + 1).unwrap();
    let reason = large.report(saying("done")).failure.unwrap();
    assert!(reason.contains("big.bin") && reason.contains("25 MiB") && reason.contains(".a2a-out"), "{reason}");
    assert!(large.output().join("big.bin").exists());
}

#[test]
fn an_executors_file_names_stay_inside_the_kept_folder_and_apart() {
    let workspace = Workspace::new();
    let long = format!("{}.md", "长".repeat(200));
    let file = |name: &str| OutputFile {
        filename: name.into(),
        content: FileContent::Text(name.len().to_string()),
        ..OutputFile::default()
    };
    let files = ["../../a.md", "A.md", "C:\\x\\nul.txt", "..", &long].map(file).into();

    let report = workspace.report(Answer { files, ..saying("done") });

    let expected = [("a.md", "10"), ("A (2).md", "4"), ("C:/x/nul.txt", "12"), ("file", "2"), (&long, "603")];
    assert_eq!(uploads(&report), pairs(expected));
    assert_eq!(
        walkdir::WalkDir::new(workspace.kept()).into_iter().flatten().filter(|entry| entry.path().is_file()).count(),
        5
    );
}

#[test]
fn files_travel_from_memory_when_the_disk_takes_nothing() {
    let workspace = Workspace::new();
    fs::write(workspace.kept(), "a file where the folder should be").unwrap();
    workspace.write("a.md", "内容");

    assert_eq!(uploads(&workspace.report(saying("done"))), pairs([("a.md", "内容")]));
    assert!(workspace.output().join("a.md").exists());
}

#[test]
fn a_long_answer_becomes_a_report_with_a_short_summary() {
    let just_fits = "字".repeat(8000);
    assert_eq!(Workspace::new().report(saying(&just_fits)).files, []);

    let (workspace, long) = (Workspace::new(), "字".repeat(8001));
    let report = workspace.report(Answer { parts: vec![json!({"type": "data"})], ..saying(&long) });

    assert_eq!(uploads(&report), pairs([("answer.md", &long)]));
    assert_eq!(report.files[0].info.artifact_type, "report");
    let completion = report.completion().unwrap();
    assert_eq!(
        (completion.summary.chars().count(), completion.text.chars().count(), completion.parts.len()),
        (500, 500, 1)
    );
}

#[test]
fn a_secret_at_the_cut_is_redacted_whole() {
    let report = Workspace::new().report(saying(&format!("{}{SECRET} and more", "x ".repeat(245))));
    assert!(!report.summary().unwrap().contains("rt_"));
}

#[test]
fn a_refusal_fails_the_task_with_its_reason_but_a_mention_of_the_mark_does_not() {
    for answer in ["A2A_REFUSE: 缺少数据", "\n**A2A_REFUSE：** 缺少数据\n", "`A2A_REFUSE`: 缺少数据"] {
        assert_eq!(Workspace::new().report(saying(answer)).failure.unwrap().as_str(), "缺少数据");
    }
    assert_eq!(Workspace::new().report(saying("I did not need A2A_REFUSE: here")).failure, None);
}

#[test]
fn an_answer_with_nothing_to_deliver_is_a_failure() {
    assert!(Workspace::new().report(saying(" \n")).failure.is_some());

    let only_withheld = Workspace::new();
    only_withheld.write(".env", "A=1");
    assert!(only_withheld.report(saying("")).failure.unwrap().contains(".env"));

    let only_a_file = Workspace::new();
    only_a_file.write("a.md", "a");
    assert_eq!(only_a_file.report(saying("")).failure, None);
}

#[test]
fn marked_dependency_folders_are_left_out_and_cleared_and_history_stays() {
    let workspace = Workspace::new();
    for name in ["a.py", "env/pyvenv.cfg", "env/bin/python", "target/CACHEDIR.TAG", ".git/HEAD", "lib/.git"] {
        workspace.write(name, "x");
    }

    let report = workspace.report(saying("done"));

    assert_eq!(uploads(&report), pairs([("a.py", "x")]));
    assert!(report.summary().unwrap().ends_with(": .git/, env/, lib/.git, target/."));
    assert!(workspace.output().join(".git/HEAD").exists() && !workspace.output().join("env").exists());
}

#[test]
fn large_parts_from_any_executor_become_a_file_and_the_note_names_it() {
    let (workspace, part) = (Workspace::new(), json!({"type": "data", "data": "x".repeat(MOST_BYTES_IN_PARTS)}));
    let own = OutputFile { filename: "answer.json".into(), ..OutputFile::default() };

    let report = workspace.report(Answer { parts: vec![part.clone()], files: vec![own], ..saying("") });

    assert!(uploads(&report) == pairs([("answer.json", ""), ("answer (2).json", &json!([part]).to_string())]));
    assert!(report.completion().unwrap().parts.is_empty() && report.summary().unwrap().contains("answer (2).json"));
}
