//! How far a database server's certificate is checked.

use crate::error::{Error, Result};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
};
use std::sync::Arc;
use tokio_postgres_rustls::MakeRustlsConnect;

type Roots = Vec<CertificateDer<'static>>;
type Checked<T> = std::result::Result<T, rustls::Error>;

#[derive(Debug)]
pub(super) enum Trust {
    /// The traffic is encrypted, to whoever answers.
    Anyone,
    /// One of these roots vouches for the certificate.
    Issuer(Roots),
    /// And it names the host.
    Host(Roots),
}

pub(super) fn system_roots() -> Roots {
    rustls_native_certs::load_native_certs().certs
}

pub(super) fn roots_in(file: &str) -> Result<Roots> {
    match CertificateDer::pem_file_iter(file)
        .and_then(Iterator::collect::<std::result::Result<Roots, _>>)
    {
        Ok(roots) if !roots.is_empty() => Ok(roots),
        Ok(_) => Err(Error::Refused(format!("sslrootcert {file} holds no PEM certificate"))),
        Err(error) => Err(Error::Refused(format!("sslrootcert {file}: {error}"))),
    }
}

pub(super) fn connector(trust: Trust) -> Result<MakeRustlsConnect> {
    #[allow(deprecated, reason = "the other provider needs more than a C compiler to build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let mut anchors = RootCertStore::empty();
    if let Trust::Issuer(roots) | Trust::Host(roots) = &trust {
        anchors.add_parsable_certificates(roots.iter().cloned());
    }
    let algorithms = provider.signature_verification_algorithms;
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|error| Error::Refused(format!("TLS cannot be set up: {error}")))?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(Verifier { trust, anchors, algorithms }))
        .with_no_client_auth();
    Ok(MakeRustlsConnect::new(config))
}

#[derive(Debug)]
struct Verifier {
    trust: Trust,
    anchors: RootCertStore,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Checked<ServerCertVerified> {
        if let Trust::Issuer(roots) | Trust::Host(roots) = &self.trust {
            let (parsed, all) = (ParsedCertificate::try_from(certificate)?, self.algorithms.all);
            match verify_server_cert_signed_by_trust_anchor(
                &parsed,
                &self.anchors,
                intermediates,
                now,
                all,
            ) {
                // A self-signed server is its own root, as in PostgreSQL's manual. rustls objects
                // that it is an authority, once its dates have passed the check.
                Err(rustls::Error::InvalidCertificate(CertificateError::Other(_)))
                    if roots.contains(certificate) => {}
                verdict => verdict?,
            }
            if let Trust::Host(_) = self.trust {
                verify_server_name(&parsed, host)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
