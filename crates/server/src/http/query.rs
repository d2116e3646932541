//! Queries as programs write them: a variable that is empty is none, and `5.0` is a whole number.

use super::documents::OPENAPI;
use axum::extract::Request;
use axum::http::{Method, Uri};
use serde_json::Value;
use std::sync::LazyLock;

/// By the contract, in which `route` is a path.
fn takes_integer(route: &str, method: &Method, name: &str) -> bool {
    static CONTRACT: LazyLock<Value> =
        LazyLock::new(|| serde_json::from_slice(OPENAPI).expect("the contract is JSON"));
    let method = if method == Method::POST { "post" } else { "get" };
    let mut parameters =
        CONTRACT["paths"][route][method]["parameters"].as_array().into_iter().flatten();
    parameters.find(|it| it["name"] == name).is_some_and(|it| match &it["schema"]["type"] {
        Value::Array(kinds) => kinds.iter().any(|it| it == "integer"),
        kind => kind == "integer",
    })
}

pub(super) fn tidy(mut request: Request, route: &str) -> Request {
    let Some(query) = request.uri().query() else { return request };
    let pairs = query.split('&').filter_map(|pair| {
        let (name, value) = pair.split_once('=').filter(|(_, value)| !value.is_empty())?;
        let whole =
            value.split_once('.').filter(|(_, fraction)| fraction.bytes().all(|it| it == b'0'));
        let whole = whole.filter(|_| takes_integer(route, request.method(), name));
        Some(format!("{name}={}", whole.map_or(value, |(digits, _)| digits)))
    });
    let tidied = format!("{}?{}", request.uri().path(), pairs.collect::<Vec<_>>().join("&"));
    if let Ok(uri) = Uri::try_from(tidied) {
        *request.uri_mut() = uri;
    }
    request
}
