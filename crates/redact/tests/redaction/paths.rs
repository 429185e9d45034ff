use std::path::Path;

use a2a_redact::Redactor;

use crate::{assert_keeps, assert_redacts};

fn home(folder: &str) -> Redactor {
    Redactor::default().with_home(Path::new(folder))
}

#[test]
fn workspace_paths_become_relative_and_the_home_folder_a_tilde() {
    let cases = [
        ("/home/al/shop/src/main.rs:12", "src/main.rs:12"),
        ("cd /home/al/shop && ls /home/al/shop/", "cd . && ls ./"),
        ("/home/al/shop/.env", ".env"),
        ("/home/al/shopping/list", "~/shopping/list"),
        ("It is in /home/al.", "It is in ~."),
        ("PATH=/home/al/bin:/home/al/.cargo/bin", "PATH=~/bin:~/.cargo/bin"),
        ("cc -I/home/al/include", "cc -I~/include"),
        ("已保存到/home/al/shop/报告.md，在/home/al目录下", "已保存到报告.md，在~目录下"),
        ("[a](file:///home/al/shop/a.md) file:///home/al/b.md", "[a](a.md) ~/b.md"),
        ("sqlite:////home/al/shop.db vscode://file/home/al/a", "sqlite:///~/shop.db vscode://file~/a"),
        (r#""\/home\/al\/shop\/a\n/home/al/b""#, r#""a\n~/b""#),
        ("**/home/al/a** `/home/al/b` </home/al/c>", "**~/a** `~/b` <~/c>"),
        ("PWD=/home/al/shop/src\nPRIVATE_KEY=/home/al/shop/a.pem", "PWD=src\nPRIVATE_KEY=a.pem"),
    ];
    assert_redacts(&home("/home/al").with_workspace(Path::new("/home/al/shop/")), cases);
}

#[test]
fn the_deepest_folder_wins_in_any_order() {
    let [outer, inner] = ["/srv/shop", "/srv/shop/out"].map(Path::new);
    for (first, second) in [(outer, inner), (inner, outer)] {
        let redactor = Redactor::default().with_workspace(first).with_workspace(second);
        assert_redacts(&redactor, [("/srv/shop/out/a /srv/shop/b", "a b")]);
    }
}

#[test]
fn a_folder_matches_only_whole_names_from_the_root() {
    assert_keeps(&home("/home/al"), ["/home/alice", "/home/al.bak/a", "/home/al-2", "/mnt/home/al", "/HOME/AL"]);
    let others =
        ["https://x/root/y", "https://root/y", "/var/root", "./root", "<root></root>", "/数据/root/a", "${A}/root"];
    assert_keeps(&home("/root"), others);
    assert_redacts(&home("/root"), [("在/root/a和 /root 里", "在~/a和 ~ 里")]);
}

#[test]
fn a_root_or_relative_folder_changes_nothing() {
    for folder in ["/", "", ".", "shop", r"C:\"] {
        assert_keeps(&home(folder).with_workspace(Path::new(folder)), [r"/etc/hosts a/b ./shop C:\Windows"]);
    }
}

#[test]
fn windows_paths_match_in_every_spelling() {
    let cases = [
        (r"C:\Users\Al\shop\src\main.rs", r"src\main.rs"),
        ("c:/users/al/SHOP/src/main.rs", "src/main.rs"),
        (r#""C:\\Users\\Al\\shop\\a.txt""#, r#""a.txt""#),
        (r#""C:\\Users\\Al\\shop\nnext""#, r#"".\nnext""#),
        (r"在C:\Users\Al\Desktop里", r"在~\Desktop里"),
        (r"\\?\C:\Users\Al\a", r"~\a"),
        ("file:///C:/Users/Al/a", "~/a"),
        ("/c/Users/Al/a /mnt/c/Users/Al/b", "~/a ~/b"),
        (r"C:\Users\Alice D:\Users\Al", r"C:\Users\Alice D:\Users\Al"),
    ];
    assert_redacts(&home(r"C:\Users\Al").with_workspace(Path::new(r"\\?\C:\Users\Al\shop")), cases);
    assert_redacts(&home(r"\\files\homes\al"), [(r"\\files\homes\al\a", r"~\a")]);
}

#[test]
fn names_with_spaces_or_chinese_match_when_escaped() {
    let cases = [
        ("/Users/张三/My Shop/a", "a"),
        (r"/Users/张三/My\ Shop/a", "a"),
        ("file:///Users/%E5%BC%A0%E4%B8%89/My%20Shop/a", "a"),
        (r"/Users/\u5f20\u4e09/a", "~/a"),
        ("/Users/张三丰/a", "/Users/张三丰/a"),
    ];
    assert_redacts(&home("/Users/张三").with_workspace(Path::new("/Users/张三/My Shop")), cases);
}

#[test]
fn a_temporary_folder_of_macos_matches_under_both_its_names() {
    for folder in ["/var/folders/x", "/private/var/folders/x"] {
        let redactor = Redactor::default().with_workspace(Path::new(folder));
        assert_redacts(&redactor, [("/var/folders/x/a /private/var/folders/x/b", "a b")]);
    }
}

#[test]
fn a_new_redactor_knows_the_home_folder_and_the_default_one_does_not() {
    let folder = std::env::home_dir().unwrap();
    let text = format!("{}/notes", folder.display());
    assert_eq!(Redactor::new().redact(&text), Redactor::default().with_home(&folder).redact(&text));
    assert_keeps(&Redactor::default(), [text]);
}
