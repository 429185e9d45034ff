use crate::api::*;

fn pins() {
    variants!(a2a_local_platform::CompletionForm { Any, PartsOnly, OutputOnly, None });
    implements!(a2a_local_platform::CompletionForm: Clone + Copy + Default + Eq + PartialEq + Send + Sync + std::fmt::Debug);

    {
        async fn pin() -> std::io::Result<a2a_local_platform::EchoAdapter> {
            sendable(a2a_local_platform::EchoAdapter::start()).await
        }
    }
    let _: fn(&a2a_local_platform::EchoAdapter) -> String = a2a_local_platform::EchoAdapter::url;
    implements!(a2a_local_platform::EchoAdapter: Clone + Send + Sync + std::fmt::Debug);

    variants!(a2a_local_platform::Fault {
        Status(u16),
        Json(u16, serde_json::Value),
        RateLimited { retry_after_secs: u64 },
        Portal(u16),
        Redirect(String),
        DropBefore,
        DropAfter,
        Stall,
    });
    implements!(a2a_local_platform::Fault: Clone + PartialEq + Send + Sync + std::fmt::Debug);

    {
        async fn pin() -> std::io::Result<a2a_local_platform::LocalPlatform> {
            sendable(a2a_local_platform::LocalPlatform::start()).await
        }
    }
    let _: fn(&a2a_local_platform::LocalPlatform) -> String = a2a_local_platform::LocalPlatform::api_base;
    let _: fn(&a2a_local_platform::LocalPlatform, &str) -> String = a2a_local_platform::LocalPlatform::issue_code;
    let _: fn(&a2a_local_platform::LocalPlatform, &str) = a2a_local_platform::LocalPlatform::revoke;
    let _: fn(&a2a_local_platform::LocalPlatform, usize) = a2a_local_platform::LocalPlatform::set_token_length;
    let _: fn(&a2a_local_platform::LocalPlatform, &str) -> Option<String> = a2a_local_platform::LocalPlatform::token;
    let _: fn(&a2a_local_platform::LocalPlatform, &str) -> Option<String> =
        a2a_local_platform::LocalPlatform::runtime_id;
    let _: fn(&a2a_local_platform::LocalPlatform, &str) -> usize = a2a_local_platform::LocalPlatform::heartbeats;
    let _: fn(&a2a_local_platform::LocalPlatform, &str, a2a_local_platform::NewTask) -> String =
        a2a_local_platform::LocalPlatform::enqueue;
    let _: fn(&a2a_local_platform::LocalPlatform, &str) = a2a_local_platform::LocalPlatform::hand_out_again;
    let _: fn(&a2a_local_platform::LocalPlatform, &str) = a2a_local_platform::LocalPlatform::close_task;
    let _: fn(&a2a_local_platform::LocalPlatform, &str) -> Option<a2a_local_platform::TaskRecord> =
        a2a_local_platform::LocalPlatform::task;
    let _: fn(&a2a_local_platform::LocalPlatform) -> Vec<a2a_local_platform::TaskRecord> =
        a2a_local_platform::LocalPlatform::tasks;
    {
        async fn pin(a: &a2a_local_platform::LocalPlatform, b: &str) -> a2a_local_platform::TaskRecord {
            sendable(a2a_local_platform::LocalPlatform::ended(a, b)).await
        }
    }
    {
        async fn pin(a: &a2a_local_platform::LocalPlatform, b: impl FnMut(&a2a_local_platform::LocalPlatform) -> bool) {
            a2a_local_platform::LocalPlatform::wait_until(a, b).await
        }
    }
    let _: fn(&a2a_local_platform::LocalPlatform) -> Vec<a2a_local_platform::RecordedRequest> =
        a2a_local_platform::LocalPlatform::requests;
    let _: fn(&a2a_local_platform::LocalPlatform, a2a_local_platform::Route) -> usize =
        a2a_local_platform::LocalPlatform::count;
    let _: fn(&a2a_local_platform::LocalPlatform, bool) = a2a_local_platform::LocalPlatform::keep_requests;
    let _: fn(&a2a_local_platform::LocalPlatform, a2a_local_platform::CompletionForm) =
        a2a_local_platform::LocalPlatform::accept_completions;
    let _: fn(&a2a_local_platform::LocalPlatform, a2a_local_platform::Route, a2a_local_platform::Fault, usize) =
        a2a_local_platform::LocalPlatform::inject;
    let _: fn(&a2a_local_platform::LocalPlatform, u64, f64) = a2a_local_platform::LocalPlatform::random_faults;
    let _: fn(&a2a_local_platform::LocalPlatform) = a2a_local_platform::LocalPlatform::clear_faults;
    implements!(a2a_local_platform::LocalPlatform: Clone + Send + Sync + std::fmt::Debug);

    {
        async fn pin(a: u16, b: axum::Router) -> std::io::Result<a2a_local_platform::LoopbackServer> {
            sendable(a2a_local_platform::LoopbackServer::start(a, b)).await
        }
    }
    let _: fn(&a2a_local_platform::LoopbackServer) -> String = a2a_local_platform::LoopbackServer::origin;
    implements!(a2a_local_platform::LoopbackServer: Send + Sync + std::fmt::Debug);

    {
        fn pin(a: impl Into<serde_json::Value>) -> a2a_local_platform::NewTask {
            a2a_local_platform::NewTask::new(a)
        }
    }
    {
        fn pin(a: a2a_local_platform::NewTask, b: impl Into<String>) -> a2a_local_platform::NewTask {
            a2a_local_platform::NewTask::id(a, b)
        }
    }
    {
        fn pin(a: a2a_local_platform::NewTask, b: impl Into<String>) -> a2a_local_platform::NewTask {
            a2a_local_platform::NewTask::conversation(a, b)
        }
    }
    let _: fn(a2a_local_platform::NewTask, serde_json::Value) -> a2a_local_platform::NewTask =
        a2a_local_platform::NewTask::context;
    {
        fn pin(a: a2a_local_platform::NewTask, b: impl Into<String>) -> a2a_local_platform::NewTask {
            a2a_local_platform::NewTask::task_type(a, b)
        }
    }
    {
        fn pin(
            a: a2a_local_platform::NewTask,
            b: &str,
            c: impl Into<serde_json::Value>,
        ) -> a2a_local_platform::NewTask {
            a2a_local_platform::NewTask::field(a, b, c)
        }
    }
    implements!(a2a_local_platform::NewTask: Clone + Send + Sync + std::fmt::Debug);

    fields!(a2a_local_platform::RecordedRequest {
        route: a2a_local_platform::Route,
        path: String,
        headers: std::collections::BTreeMap<String, String>,
        body: serde_json::Value,
    });
    updatable!(a2a_local_platform::RecordedRequest);
    implements!(a2a_local_platform::RecordedRequest: Clone + Send + Sync + std::fmt::Debug);

    variants!(a2a_local_platform::Route { Attach, Heartbeat, Status, Pull, Progress, Artifact, Complete, Fail });
    implements!(a2a_local_platform::Route: Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug + std::hash::Hash);

    fields!(a2a_local_platform::StoredArtifact { id: String, request: serde_json::Value });
    updatable!(a2a_local_platform::StoredArtifact);
    implements!(a2a_local_platform::StoredArtifact: Clone + PartialEq + Send + Sync + std::fmt::Debug);

    fields!(a2a_local_platform::TaskRecord {
        id: String,
        state: a2a_local_platform::TaskState,
        times_pulled: usize,
        pull_reply_lost: bool,
        progress: Vec<String>,
        artifacts: Vec<a2a_local_platform::StoredArtifact>,
        completion: Option<serde_json::Value>,
        reason: Option<String>,
    });
    updatable!(a2a_local_platform::TaskRecord);
    let _: fn(&a2a_local_platform::TaskRecord) -> String = a2a_local_platform::TaskRecord::summary;
    let _: fn(&a2a_local_platform::TaskRecord) -> String = a2a_local_platform::TaskRecord::text;
    implements!(a2a_local_platform::TaskRecord: Clone + Default + PartialEq + Send + Sync + std::fmt::Debug);

    variants!(a2a_local_platform::TaskState { Queued, Running, Completed, Failed, Closed });
    let _: fn(a2a_local_platform::TaskState) -> bool = a2a_local_platform::TaskState::has_ended;
    implements!(a2a_local_platform::TaskState: Clone + Copy + Default + Eq + PartialEq + Send + Sync + std::fmt::Debug);
}
