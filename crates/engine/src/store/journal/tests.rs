use serde_json::json;
use tempfile::TempDir;

use super::writer::LARGEST_LOGGED;
use super::*;

fn entry(id: &str) -> Entry {
    Entry::new(Task { id: id.into(), input: "你好".into(), ..Task::default() })
}

fn journal_in(root: &TempDir) -> Journal {
    Journal::at(root.path().join("journal"), root.path().join("completed.log"))
}

fn holds(root: &TempDir, words: &str) -> bool {
    let mut files = disk::entries(&root.path().join("journal"));
    files.any(|file| String::from_utf8_lossy(&fs::read(file.path()).unwrap()).contains(words))
}

/// Enough tasks to fill the log twice.
async fn pass_tasks_through(journal: &Journal) {
    for number in 0..2 * log::SIZE as usize / 12_000 {
        let mut passing = entry(&format!("passing-{number}"));
        passing.task.input = "x".repeat(12_000).into();
        journal.save(&passing).await.unwrap();
        journal.remove(&passing.task.id).unwrap();
    }
}

#[tokio::test]
async fn entries_with_odd_ids_stay_apart_and_come_back_in_order() {
    let root = tempfile::tempdir().unwrap();
    let journal = journal_in(&root);
    let mut entries = ["b", "B", "../b", "NUL", "任务", "a\tb\n\0"].map(entry);
    for (second, entry) in entries.iter_mut().enumerate() {
        entry.received_at = Timestamp::from_second(second as i64).unwrap();
        journal.add(entry).await.unwrap();
    }
    entries[1].task.input = "the platform's retry".into();
    journal.add(&entries[1]).await.unwrap();
    journal.remove("b").unwrap();

    assert_eq!(journal_in(&root).count(), 5);
    assert_eq!(journal_in(&root).recover().0, entries[1..]);
}

#[tokio::test]
async fn a_damaged_entry_is_kept_and_still_names_its_task() {
    let root = tempfile::tempdir().unwrap();
    let journal = journal_in(&root);
    journal.save(&entry("任务 1")).await.unwrap();
    journal.close().await;
    let path = journal.folder.file(&names::file_name("任务 1"));
    let whole = fs::read(&path).unwrap();
    fs::write(&path, &whole[..whole.len() - 9]).unwrap();

    let (entries, damaged) = journal_in(&root).recover();

    assert_eq!((entries.len(), damaged[0].task_id.as_deref()), (0, Some("任务 1")));
    assert!(damaged[0].kept_at.exists());
}

#[tokio::test]
async fn a_wrong_byte_in_a_started_tasks_line_never_makes_it_run_again_and_spares_the_others() {
    let root = tempfile::tempdir().unwrap();
    let (journal, mut begun, other) = (journal_in(&root), entry("begun"), entry("other"));
    journal.add(&begun).await.unwrap();
    begun.stage = Stage::Started(Checkpoint::default());
    journal.save(&begun).await.unwrap();
    journal.save(&other).await.unwrap();
    let log = fs::read(journal.folder.log()).unwrap();
    let end = memchr::memrchr(b'\n', &log).unwrap();

    for at in (end - 40..end).step_by(7) {
        let (copy, mut log) = (tempfile::tempdir().unwrap(), log.clone());
        log[at] ^= 1;
        disk::write_new(&journal_in(&copy).folder.log(), &log).unwrap();
        let (entries, damaged) = journal_in(&copy).recover();
        assert_eq!((&entries[..], damaged[0].task_id.as_deref()), (std::slice::from_ref(&other), Some("begun")));
    }
    assert_eq!(journal.count(), 2);
}

#[tokio::test]
async fn the_input_is_erased_when_its_task_finishes_and_the_rest_soon_after_its_removal() {
    for (padding, waits) in [(0, false), (0, true), (LARGEST_LOGGED, false)] {
        let root = tempfile::tempdir().unwrap();
        let (journal, mut entry) = (journal_in(&root), entry("t1"));
        pass_tasks_through(&journal).await;
        entry.task.context = " ".repeat(padding).into();
        journal.add(&entry).await.unwrap();
        journal.save(&entry).await.unwrap();
        if waits {
            pass_tasks_through(&journal).await;
        }
        assert!(holds(&root, "你好"));

        entry.task.forget_contents();
        entry.task.task_type = Some("the rest".into());
        journal.save(&entry).await.unwrap();
        assert!(!holds(&root, "你好") && holds(&root, "the rest"));

        journal.remove("t1").unwrap();
        let erased = async {
            while holds(&root, "the rest") {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        };
        tokio::time::timeout(Duration::from_secs(60), erased).await.unwrap();
    }
}

#[tokio::test]
async fn a_waiting_entry_is_not_written_again_however_many_tasks_pass() {
    let root = tempfile::tempdir().unwrap();
    let (journal, small, mut large) = (journal_in(&root), entry("small"), entry("large"));
    large.task.input = "x".repeat(1 << 20).into();
    let flushed = Arc::new(Mutex::new(Vec::new()));
    let noted = flushed.clone();
    sync::LISTENERS.lock().push((root.path().into(), Arc::new(move |path| noted.lock().push(path.to_owned()))));
    journal.save(&small).await.unwrap();
    journal.save(&large).await.unwrap();

    pass_tasks_through(&journal).await;
    pass_tasks_through(&journal).await;

    let writes_of = |name| flushed.lock().iter().filter(|path| **path == journal.folder.file(name)).count();
    assert_eq!((writes_of("small"), writes_of("large")), (1, 1));
    assert_eq!(fs::metadata(journal.folder.log()).unwrap().len() / log::SIZE, 1);
    assert_eq!(journal_in(&root).recover().0, [small, large]);
}

#[tokio::test]
async fn a_closed_journal_is_a_file_for_each_task_and_takes_no_more() {
    let root = tempfile::tempdir().unwrap();
    let (journal, waiting) = (journal_in(&root), entry("waiting"));
    for entry in [&waiting, &entry("done")] {
        journal.save(entry).await.unwrap();
    }
    journal.note_completed("done");
    journal.remove("done").unwrap();

    journal.close().await;

    assert!(journal.save(&entry("late")).await.is_err());
    let files: Vec<_> = disk::entries(&journal.folder.0).map(|file| file.path()).collect();
    assert_eq!(files, [journal.folder.file("waiting")]);
    assert_eq!(serde_json::from_slice::<Entry>(&fs::read(&files[0]).unwrap()).unwrap(), waiting);
    assert!(fs::read_to_string(root.path().join("completed.log")).unwrap().contains(&names::digest("done")));
}

#[tokio::test]
async fn what_a_later_release_has_left_stays_as_it_is() {
    let mut same_shape = json!(entry("t1"));
    same_shape["version"] = 2.into();
    let cases = [
        ("t1.json", same_shape.to_string()),
        ("t1.json", format!("{:#}", json!({"job": {"id": "t1"}, "stage": "new", "version": 10}))),
        ("format-3.log", "\n?? {\"task_run_id\":\"t1\"} ??".into()),
    ];
    for (name, content) in cases {
        let root = tempfile::tempdir().unwrap();
        let (journal, path) = (journal_in(&root), root.path().join("journal").join(name));
        disk::write_new(&path, content.as_bytes()).unwrap();

        let (entries, damaged) = journal.recover();
        journal.save(&entry("t2")).await.unwrap();
        journal.close().await;

        assert!(entries.is_empty() && damaged.is_empty());
        assert!(journal.is_of_a_later_release("t1") && !journal.is_of_a_later_release("t2"));
        assert!(journal.holds_file_of("t1".as_ref()) && journal.warning().unwrap().cause.to_string().contains(name));
        assert_eq!(fs::read_to_string(path).unwrap(), content);
    }
}
