//! Every route but those of the Life stream.

use super::app::App;
use super::documents::{ASYNCAPI, OPENAPI};
use super::failure::Failure;
use super::public_content::PublicContent;
use super::routes::{self, Access, Answer, HTML, Route, get};
use super::{accounts, admin, files, login, world};
use axum::Router;
use serde_json::Value;
use std::sync::Arc;
use truetick_content::MapJson;

const ANY_FILE: Answer = Answer::Other("*/*");

pub(super) fn table() -> Vec<Route> {
    let public = [
        get("/ws", login::connect, "The game's socket, which /asyncapi.json describes")
            .access(Access::AnyoneOrPlayer)
            .query::<login::ConnectQuery>()
            .answer(Answer::WebSocket),
        get("/health", world::health, "Whether players can join").json::<world::Health>(),
        get("/client-config.json", world::client_config, "What the server offers")
            .json::<world::ClientConfig>(),
        get("/api/manifest/current", world::current_manifest, "The newest committed tick")
            .query::<world::ZoneQuery>()
            .json::<world::Manifest>(),
        get("/api/manifest/history", world::manifest_history, "The hash chain, oldest first")
            .query::<world::HistoryQuery>()
            .json::<Vec<world::Manifest>>(),
        get("/api/chronicle", world::chronicle, "A zone's deeds of note")
            .query::<world::ZoneQuery>()
            .json::<Vec<world::ChronicleEntry>>(),
        get("/api/content", files::content, "What a client needs to name, draw and predict")
            .json::<PublicContent>(),
        get("/api/maps/{zone}", files::map, "A zone's map").json::<MapJson>(),
        get("/assets/{*path}", files::asset, "A tileset's image, or a file under art/")
            .answer(ANY_FILE),
        get("/", async || files::page("index.html"), "The game").answer(HTML),
        get("/town", async || files::page("town.html"), "The town, live").answer(HTML),
        get("/app/{name}", files::page_file, "A file of the pages").answer(ANY_FILE),
        get("/openapi.json", async || files::typed("json", OPENAPI), "This document")
            .json::<Value>(),
        get("/asyncapi.json", async || files::typed("json", ASYNCAPI), "The sockets' messages")
            .json::<Value>(),
    ];
    public.into_iter().chain(accounts::routes()).chain(admin::table()).collect()
}

pub(crate) fn router(app: App) -> Router {
    let app = Arc::new(app);
    routes::router(table(), &app).fallback(async || Failure::not_found()).with_state(app)
}
