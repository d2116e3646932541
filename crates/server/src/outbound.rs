//! Requests to addresses that the operator has set.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use ureq::http::Uri;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

pub(crate) fn is_local(url: &Uri) -> bool {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|it: IpAddr| it.is_loopback())
}

/// Trusts the system's certificates, or `otherwise` where it has none, as in a bare container.
pub fn client_tls(otherwise: RootCerts) -> TlsConfig {
    let own = rustls_native_certs::load_native_certs().certs;
    let own: Vec<_> = own.iter().map(|it| Certificate::from_der(it).to_owned()).collect();
    let roots = if own.is_empty() { otherwise } else { own.into() };
    #[allow(deprecated, reason = "the other provider needs more than a C compiler to build")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    TlsConfig::builder().root_certs(roots).unversioned_rustls_crypto_provider(ring).build()
}

/// It follows no redirect, which would lead to an address that nobody has set.
pub(crate) fn agent_for(url: &Uri, timeout: Duration) -> ureq::Agent {
    let config = ureq::Agent::config_builder()
        .tls_config(client_tls(RootCerts::new_with_certs(&[])))
        .max_redirects(0)
        .proxy(ureq::Proxy::try_from_env().filter(|_| !is_local(url)))
        .timeout_global(Some(timeout));
    config.build().into()
}
