use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH, LAST_MODIFIED, VARY};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use sha2::{Digest, Sha256};
use url::Url;

use super::access::Denial;
use super::headers::{header, named_host, named_version};
use super::host::Identity;
use super::shared::Shared;
use crate::model::{Card, Dialect, Interface, Skill};

pub fn respond(shared: &Shared, tenant: Option<&str>, head: &Parts) -> Result<Response, Denial> {
    let headers = &head.headers;
    let Identity { name, description, version, mut skills } = shared.host.identity(tenant).ok_or(Denial::NotFound)?;
    if skills.is_empty() {
        let (id, tags) = ("general".to_owned(), vec!["general".to_owned()]);
        skills.push(Skill { id, name: name.clone(), description: description.clone(), tags });
    }
    let url = endpoint(shared, tenant, headers).ok_or(Denial::ForeignHost)?;
    let interface = |dialect| Interface { url: url.to_string(), dialect, tenant: tenant.map(str::to_owned) };
    let interfaces = vec![interface(Dialect::V1_0), interface(Dialect::V0_3)];
    let wants_token = shared.access.wants_token();
    let card =
        Card { name, description, version, interfaces, streaming: true, push_notifications: true, wants_token, skills };

    let body = card.write(named_version(head).as_deref().and_then(Dialect::parse).unwrap_or(Dialect::V0_3)).to_string();
    let tag = format!("\"{}\"", hex::encode(&Sha256::digest(&body)[..16]));
    let is_cached = header(headers, IF_NONE_MATCH).is_some_and(|tags| tags == "*" || tags.contains(&tag));
    let caching = [
        (CACHE_CONTROL, "max-age=60".to_owned()),
        (ETAG, tag),
        (LAST_MODIFIED, httpdate::fmt_http_date(shared.started)),
        (VARY, "A2A-Version".to_owned()),
    ];
    if is_cached {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    Ok((caching, [(CONTENT_TYPE, "application/json")], body).into_response())
}

fn endpoint(shared: &Shared, tenant: Option<&str>, headers: &HeaderMap) -> Option<Url> {
    let host = named_host(headers).map_or_else(|| shared.address.to_string(), |host| host.to_string());
    let mut url = shared.public_url.clone().or_else(|| format!("http://{host}/").parse().ok())?;
    if let Some(tenant) = tenant {
        url.path_segments_mut().ok()?.pop_if_empty().extend([tenant, ""]);
    }
    Some(url)
}
