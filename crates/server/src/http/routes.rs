//! A route and what the contract says of it, so that the router and the OpenAPI come from one table.

use super::app::{App, Shared};
use super::failure::Failure;
use super::query;
use super::shape::{HasShape, Shape, shape_of};
use super::tokens::{bearer_token, is_token};
use axum::Router;
use axum::extract::{Request, State};
use axum::handler::Handler;
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn_with_state, map_request};
use axum::response::Response;
use axum::routing::{self, MethodRouter};
use std::collections::BTreeMap;
use std::future::ready;
use std::sync::Arc;

/// Whose Bearer token a route takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Anyone,
    /// None, or a player's.
    AnyoneOrPlayer,
    Player,
    Admin,
}

#[cfg_attr(not(test), expect(dead_code, reason = "only the contract says it"))]
pub(super) enum Answer {
    Nothing,
    Json(Shape),
    /// With its media type.
    Other(&'static str),
    WebSocket,
}

pub(super) const HTML: Answer = Answer::Other("text/html");

#[cfg_attr(not(test), expect(dead_code, reason = "only the contract says some of it"))]
pub(super) struct Route {
    pub method: &'static str,
    pub path: &'static str,
    pub summary: &'static str,
    pub access: Access,
    pub query: Option<Shape>,
    pub body: Option<Shape>,
    pub answer: Answer,
    handler: MethodRouter<Arc<App>>,
}

pub(super) fn get<T: 'static>(
    path: &'static str,
    handler: impl Handler<T, Arc<App>>,
    summary: &'static str,
) -> Route {
    Route::new("GET", path, routing::get(handler), summary)
}

pub(super) fn post<T: 'static>(
    path: &'static str,
    handler: impl Handler<T, Arc<App>>,
    summary: &'static str,
) -> Route {
    Route::new("POST", path, routing::post(handler), summary)
}

impl Route {
    fn new(
        method: &'static str,
        path: &'static str,
        handler: MethodRouter<Arc<App>>,
        summary: &'static str,
    ) -> Self {
        let (access, answer) = (Access::Anyone, Answer::Nothing);
        Self { method, path, summary, access, query: None, body: None, answer, handler }
    }

    pub(super) fn access(self, access: Access) -> Self {
        Self { access, ..self }
    }

    pub(super) fn query<T: HasShape>(self) -> Self {
        Self { query: Some(shape_of::<T>()), ..self }
    }

    pub(super) fn body<T: HasShape>(self) -> Self {
        Self { body: Some(shape_of::<T>()), ..self }
    }

    pub(super) fn json<T: HasShape>(self) -> Self {
        self.answer(Answer::Json(shape_of::<T>()))
    }

    pub(super) fn answer(self, answer: Answer) -> Self {
        Self { answer, ..self }
    }
}

pub(super) fn router(routes: Vec<Route>, app: &Arc<App>) -> Router<Arc<App>> {
    let mut paths = BTreeMap::<_, (Vec<_>, MethodRouter<_>)>::new();
    for Route { method, path, access, query, mut handler, .. } in routes {
        if query.is_some() {
            let tidy = move |request: Request| ready(query::tidy(request, path));
            handler = handler.route_layer(map_request(tidy));
        }
        if access == Access::Admin {
            handler = handler.route_layer(from_fn_with_state(app.clone(), admit_admin));
        }
        let (methods, handlers) = paths.entry(path).or_default();
        methods.push(method);
        *handlers = std::mem::take(handlers).merge(handler);
    }
    paths.into_iter().fold(Router::new(), |router, (path, (methods, handlers))| {
        let methods = methods.join(" or ");
        let refuse = move || ready(Failure::use_method(&methods));
        router.route(path, handlers.fallback(refuse))
    })
}

async fn admit_admin(
    State(app): Shared,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let Some(expected) = &app.admin_token else {
        let message = "set TRUETICK_ADMIN_TOKEN to open this route";
        return Err(Failure(StatusCode::FORBIDDEN, "closed", message.into()));
    };
    if !is_token(bearer_token(request.headers()).as_deref(), expected) {
        let message = "give the admin token as a Bearer token";
        return Err(Failure(StatusCode::UNAUTHORIZED, "unauthorized", message.into()));
    }
    Ok(next.run(request).await)
}
