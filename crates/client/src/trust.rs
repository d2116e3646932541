//! Which servers' certificates are believed.

use crate::error::Error;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::{ClientConfig, ClientConnection, RootCertStore};
use std::sync::{Arc, LazyLock};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

static OF_THE_SYSTEM: LazyLock<Trust> =
    LazyLock::new(|| Trust::new(rustls_native_certs::load_native_certs().certs));

/// The same roots, for the socket and for HTTP.
#[derive(Clone)]
pub(crate) struct Trust {
    socket: Arc<ClientConfig>,
    pub http: TlsConfig,
}

impl Trust {
    pub(crate) fn of_the_system() -> Self {
        OF_THE_SYSTEM.clone()
    }

    pub(crate) fn from_pem(pem: &[u8]) -> Result<Self, Error> {
        let roots: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(pem).collect();
        let roots = roots.ok().filter(|it| !it.is_empty());
        roots.map(Self::new).ok_or(Error::Invalid("that is no certificate in PEM".into()))
    }

    fn new(roots: Vec<CertificateDer<'static>>) -> Self {
        #[allow(deprecated, reason = "the other provider needs more than a C compiler to build")]
        let ring = Arc::new(rustls::crypto::ring::default_provider());
        let for_http = roots.iter().map(|it| Certificate::from_der(it).to_owned());
        let http = TlsConfig::builder()
            .root_certs(RootCerts::from(for_http))
            .unversioned_rustls_crypto_provider(ring.clone());
        let mut store = RootCertStore::empty();
        store.add_parsable_certificates(roots);
        let socket = ClientConfig::builder_with_provider(ring)
            .with_safe_default_protocol_versions()
            .expect("ring has them")
            .with_root_certificates(store)
            .with_no_client_auth();
        Self { socket: Arc::new(socket), http: http.build() }
    }

    pub(crate) fn connection_to(&self, host: &str) -> Result<ClientConnection, Error> {
        let invalid = |error: &dyn std::error::Error| Error::Invalid(format!("{host}: {error}"));
        let name =
            ServerName::try_from(host.trim_matches(['[', ']'])).map_err(|it| invalid(&it))?;
        ClientConnection::new(self.socket.clone(), name.to_owned()).map_err(|it| invalid(&it))
    }
}
