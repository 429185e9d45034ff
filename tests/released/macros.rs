use std::time::Duration;

use a2a_engine::{Area, Language, Problem, Text, problem, text};

#[test]
fn the_macros_read_the_calling_crates_catalog() {
    let text: Text = text!("greeting", name = "desk");
    assert_eq!([Language::En, Language::Zh].map(|language| text.get(language)), ["Hello, desk", "你好，desk"]);

    let problem: Problem = problem!(Input, "greeting", name = "desk", time = Duration::from_secs(2),);
    assert_eq!((&*problem.code, problem.area, &problem.cause), ("greeting", Area::Input, &text));
    assert_eq!(problem.next.get(Language::En), "Wait 2 s.");
}
