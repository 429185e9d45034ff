use a2a_local_platform::{Fault, NewTask, Route};
use a2a_tests::{eventually_async, within};

use crate::harness::{AGENT, Desktop, Window};

#[tokio::test]
async fn the_form_takes_the_owners_limits_and_the_card_says_when_work_resumes() {
    let desktop = Desktop::paired().await;
    let window = Window::open(&desktop).await;
    window.click("Executor").await;
    window.unfold("Hours and caps").await;
    window.fill("#task_cost_cap", "0.5").await;
    window.sees("cannot be enforced").await;
    window.fill("#hours", "9-18").await;
    window.sees("Write them like").await;
    window.screenshot("limits").await;

    let hour = jiff::Zoned::now().hour();
    let hours = format!("{}:00-{}:00", (hour + 2) % 24, (hour + 23) % 24);
    window.fill("#hours", &hours).await;
    window.click("Save").await;
    window.sees("Outside working hours").await;
    window.screenshot("outside-hours").await;
    let stored = &desktop.profile()["local_executor"];
    assert_eq!((stored["hours"].as_str(), stored["task_cost_cap"].as_f64()), (Some(&*hours), Some(0.5)));
}

#[tokio::test]
async fn a_result_in_doubt_is_shown_and_a_delivery_that_cannot_pass_is_given_up() {
    let desktop = Desktop::paired().await;
    let window = Window::open(&desktop).await;
    [503, 409].into_iter().for_each(|status| desktop.platform.inject(Route::Complete, Fault::Status(status), 1));
    desktop.platform.enqueue(AGENT, NewTask::new("in doubt"));
    window.sees("may not have reached the platform").await;

    desktop.platform.inject(Route::Complete, Fault::Status(503), 3);
    desktop.platform.inject(Route::Complete, Fault::RateLimited { retry_after_secs: 3000 }, 1);
    let stuck = desktop.platform.enqueue(AGENT, NewTask::new("stuck"));
    window.sees("Give up").await;
    let is_warned_of = async || desktop.cli(["status", "--json"]).await.stdout.contains("delivery_delayed");
    eventually_async("the warning", is_warned_of).await;
    window.sees("429").await;
    assert_eq!(window.text().await.matches(&stuck).count(), 1);
    window.screenshot("stuck-delivery").await;
    window.click("Give up…").await;
    window.click_on("dialog button[value=yes]").await;

    assert!(within("the task's end", desktop.platform.ended(&stuck)).await.reason.unwrap().contains("cancelled"));
    window.sees("The platform did not take a result").await;
}
