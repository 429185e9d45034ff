use serde_json::json;

use super::platform::Fault;
use super::rig::Rig;
use crate::platform::Call;

#[tokio::test(start_paused = true)]
async fn a_panic_of_our_own_fails_that_task_and_no_other() {
    let rig = Rig::plain();
    rig.platform.inject(Call::Artifact, Fault::Panic, 1);
    ["unlucky", "next"].into_iter().for_each(|id| rig.send(id, json!({"file": true, "seconds": 1})));
    rig.until(10).await;

    assert_eq!(rig.platform.failed(), [("unlucky".into(), a2a_executor::supervisor::panicked().to_string())]);
    assert_eq!(rig.platform.completed(), ["next"]);
}
