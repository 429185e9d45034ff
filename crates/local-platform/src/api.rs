//! Between HTTP and the platform's state.

use axum::body::Bytes;
use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, on};
use axum::{Json, Router};
use serde_json::Value;

use crate::refusal::Refusal;
use crate::state::{SharedState, Verdict};
use crate::{RecordedRequest, Route};

pub(crate) fn router(state: &SharedState) -> Router {
    let mut router = Router::new().fallback(async || Refusal::new(StatusCode::NOT_FOUND, "No such route"));
    for (route, path) in Route::PATHS {
        let method = if route == Route::Status { MethodFilter::GET } else { MethodFilter::POST };
        let state = state.clone();
        let handler = move |id: Option<Path<String>>, uri: Uri, headers: HeaderMap, body: Bytes| {
            answer(state, record(route, &uri, &headers, &body), id.map(|Path(id)| id).unwrap_or_default())
        };
        router = router.route(path, on(method, handler));
    }
    router
}

async fn answer(state: SharedState, request: RecordedRequest, id: String) -> Response {
    match state.change(|state| state.receive(request, &id)) {
        Verdict::Answer(answer) => answer.map(Json).into_response(),
        Verdict::Misbehave(fault) => fault.reply().await,
    }
}

fn record(route: Route, uri: &Uri, headers: &HeaderMap, body: &[u8]) -> RecordedRequest {
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    RecordedRequest {
        route,
        path: uri.path().to_owned(),
        headers: headers.iter().map(|(name, value)| (name.to_string(), text(value.as_bytes()))).collect(),
        body: match body {
            [] => Value::Null,
            _ => serde_json::from_slice(body).unwrap_or_else(|_| text(body).into()),
        },
    }
}
