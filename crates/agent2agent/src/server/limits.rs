//! The server's fixed limits. What the user can set is in [`Settings`](super::Settings).

use std::time::Duration;

/// Calls of one peer in a sliding minute; more get HTTP 429.
pub const CALLS_PER_MINUTE: usize = 120;
/// A request's body; more gets HTTP 413.
pub const REQUEST_BYTES: usize = 8 << 20;
/// A message, context, tenant or push config id.
pub const ID_BYTES: usize = 256;
/// Open connections; more wait to be accepted.
pub const CONNECTIONS: usize = 128;
/// Streams and blocking calls that one peer has open; more get HTTP 429.
pub const WAITS_PER_PEER: usize = 32;
/// Queued and running tasks of one peer; more are rejected.
pub const UNFINISHED_PER_PEER: usize = 32;
/// Progress, and the reason for a failure, are cut to this.
pub const STATUS_CHARS: usize = 2_000;
/// A page of `ListTasks` ends early once its artifacts reach this.
pub const PAGE_BYTES: u64 = 16 << 20;

/// To send a request's head; also how long an idle connection is kept.
pub const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// To send a request's body.
pub const BODY_TIMEOUT: Duration = Duration::from_secs(60);
/// For a caller that has stopped reading.
pub const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
/// Between signs of life. The official Python client gives up after 5 s of silence.
pub const KEEPALIVE: Duration = Duration::from_secs(3);
/// For the host to return after a cancel; then its future is dropped.
pub const CANCEL_GRACE: Duration = Duration::from_secs(20);
/// A context with no message for this long starts its turn count again.
pub const TURN_RESET: Duration = Duration::from_secs(60 * 60);

/// A finished task or an unanswered question, and with it the memory of its message id, may be swept after this.
pub const KEEP_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// Finished tasks kept for one peer.
pub const KEPT_PER_PEER: usize = 1_000;
/// Stored answers of one peer.
pub const KEPT_BYTES_PER_PEER: u64 = 512 << 20;

/// Push configs of one task.
pub const CALLBACKS_PER_TASK: usize = 4;
/// A push config's address, token and credentials together.
pub const CALLBACK_BYTES: usize = 4_096;
/// The answer inside a push is cut to this; `GetTask` has the whole.
pub const PUSH_CHARS: usize = 16_000;
/// For one attempt at a push.
pub const PUSH_TIMEOUT: Duration = Duration::from_secs(10);
/// Seconds before each attempt at a push.
pub const PUSH_DELAYS: [u64; 8] = [0, 1, 4, 15, 60, 300, 900, 1_800];
