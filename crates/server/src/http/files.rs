//! The pages, and the world's content, maps and images. All are in memory: no request reaches the disk.

use super::app::Shared;
use super::failure::Failure;
use super::file_cache::{Kind, ServedFile};
use axum::body::Bytes;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};

const PAGES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/pages.rs"));

type Name = Result<Path<String>, PathRejection>;

pub(super) fn typed(name: &str, body: impl Into<Bytes>) -> Response {
    let kind = match name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "json" => "application/json",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        _ => "application/octet-stream",
    };
    ([(header::CONTENT_TYPE, kind)], body.into()).into_response()
}

pub(super) fn page(name: &str) -> Result<Response, Failure> {
    let (_, bytes) = PAGES.iter().find(|(file, _)| *file == name).ok_or_else(Failure::not_found)?;
    Ok(typed(name, *bytes))
}

pub(super) async fn page_file(name: Name) -> Result<Response, Failure> {
    page(&name.map_err(|_| Failure::not_found())?)
}

pub(super) async fn asset(
    State(app): Shared,
    path: Name,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let Path(path) = path.map_err(|_| Failure::not_found())?;
    let file =
        app.files.get(&app.node.pack(), Kind::Asset, &path).ok_or_else(Failure::not_found)?;
    Ok(unless_known(&path, file, &headers))
}

pub(super) async fn content(State(app): Shared, headers: HeaderMap) -> Result<Response, Failure> {
    let file = app.files.get(&app.node.pack(), Kind::Content, "").ok_or_else(Failure::not_found)?;
    Ok(unless_known("json", file, &headers))
}

pub(super) async fn map(
    State(app): Shared,
    zone: Name,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let Path(zone) = zone.map_err(|_| Failure::not_found())?;
    let takes_gzip = listed(&headers, header::ACCEPT_ENCODING).any(|encoding| encoding == "gzip");
    let kind = if takes_gzip { Kind::GzippedMap } else { Kind::Map };
    let pack = app.node.pack();
    let map = pack.content.map_of(&zone.as_str().into()).ok_or_else(Failure::not_found)?;
    let file = app.files.get(&pack, kind, map.as_str()).ok_or_else(Failure::not_found)?;
    let response = unless_known("json", file, &headers);
    let is_gzipped = takes_gzip && response.status() == StatusCode::OK;
    let encoding = is_gzipped.then_some([(header::CONTENT_ENCODING, "gzip")]);
    Ok(([(header::VARY, "accept-encoding")], encoding, response).into_response())
}

/// The file, or 304 if the client has it. A proxy that compresses marks the tag as weak.
fn unless_known(name: &str, ServedFile { bytes, etag }: ServedFile, asked: &HeaderMap) -> Response {
    let is_known = listed(asked, header::IF_NONE_MATCH)
        .any(|known| known == "*" || known.trim_start_matches("W/") == etag);
    let body = if is_known { StatusCode::NOT_MODIFIED.into_response() } else { typed(name, bytes) };
    ([(header::ETAG, etag)], body).into_response()
}

fn listed(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    lines.flat_map(|line| line.split(',')).map(str::trim)
}
