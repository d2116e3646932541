//! How far a database server's certificate is checked, and the one that the client shows.

use super::certificates::{self, Checked};
use crate::error::{Error, Result};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{
    CryptoProvider, WebPkiSupportedAlgorithms, verify_tls13_signature_with_raw_key,
};
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tokio_postgres_rustls::MakeRustlsConnect;

type Certificates = Vec<CertificateDer<'static>>;

#[derive(Clone, Debug)]
pub(super) struct Roots {
    pub file: Option<PathBuf>,
    pub has_system: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Trust {
    /// The traffic is encrypted, to whoever answers.
    Anyone,
    /// One of these roots vouches for the certificate.
    Issuer(Roots),
    /// And it names the host.
    Host(Roots),
}

#[derive(Clone)]
pub(super) struct Tls {
    pub trust: Trust,
    /// The files of a certificate and of its key.
    pub client: Option<(PathBuf, PathBuf)>,
}

#[allow(deprecated, reason = "the other provider needs more than a C compiler to build")]
fn ring() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

fn unusable(setting: &str, file: &Path, why: impl Display) -> Error {
    Error::Refused(format!("{setting} {}: {why}", file.display()))
}

fn certificates_in(setting: &str, file: &Path) -> Result<Certificates> {
    let read = CertificateDer::pem_file_iter(file);
    match read.and_then(Iterator::collect::<std::result::Result<Certificates, _>>) {
        Ok(all) if all.is_empty() => Err(unusable(setting, file, "it holds no PEM certificate")),
        Ok(all) => Ok(all),
        Err(pem::Error::Io(error)) => Err(unusable(setting, file, error)),
        // The reader's own words may quote a key that is in the same file.
        Err(_) => Err(unusable(setting, file, "its PEM is damaged")),
    }
}

/// rustls's own way to pair them takes no certificate of version 1.
fn certified_key(
    certificate: &Path,
    key: &Path,
    provider: &CryptoProvider,
) -> Result<CertifiedKey> {
    let chain = certificates_in("sslcert", certificate)?;
    let bytes = std::fs::read(key).map_err(|error| unusable("sslkey", key, error))?;
    let secret = PrivateKeyDer::from_pem_slice(&bytes).or_else(|_| PrivateKeyDer::try_from(bytes));
    let secret = secret.ok().and_then(|it| provider.key_provider.load_private_key(it).ok());
    let unfit = || unusable("sslkey", key, "it holds no private key without a passphrase");
    let secret = secret.ok_or_else(unfit)?;
    let public =
        certificates::public_key(&chain[0]).map_err(|it| unusable("sslcert", certificate, it))?;
    if secret.public_key().is_some_and(|it| it != public) {
        return Err(unusable("sslkey", key, "it is not the key of sslcert"));
    }
    Ok(CertifiedKey::new(chain, secret))
}

impl Tls {
    /// It reads the files each time, so that they can be renewed under a running server.
    pub(super) fn connector(&self) -> Result<MakeRustlsConnect> {
        let provider = Arc::new(ring());
        let (mut anchors, mut own_roots) = (RootCertStore::empty(), Vec::new());
        if let Trust::Issuer(roots) | Trust::Host(roots) = &self.trust {
            if let Some(file) = &roots.file {
                own_roots = certificates_in("sslrootcert", file)?;
                anchors.add_parsable_certificates(own_roots.iter().cloned());
            }
            if roots.has_system {
                anchors.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
            }
        }
        let (trust, algorithms) = (self.trust.clone(), provider.signature_verification_algorithms);
        let config = ClientConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()
            .map_err(|error| Error::Refused(format!("TLS cannot be set up: {error}")))?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(Verifier {
                trust,
                anchors,
                own_roots,
                algorithms,
            }));
        Ok(MakeRustlsConnect::new(match &self.client {
            Some((certificate, key)) => {
                let client = SingleCertAndKey::from(certified_key(certificate, key, &provider)?);
                config.with_client_cert_resolver(Arc::new(client))
            }
            None => config.with_no_client_auth(),
        }))
    }
}

#[derive(Debug)]
struct Verifier {
    trust: Trust,
    anchors: RootCertStore,
    /// Those of `sslrootcert`.
    own_roots: Certificates,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Verifier {
    fn verify_issuer(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        now: UnixTime,
    ) -> Checked<()> {
        let all = self.algorithms.all;
        if certificates::is_version_1(certificate) {
            return certificates::verify_chain(
                certificate,
                intermediates,
                &self.own_roots,
                now,
                all,
            );
        }
        let parsed = ParsedCertificate::try_from(certificate)?;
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
                if self.own_roots.contains(certificate) =>
            {
                Ok(())
            }
            verdict => verdict,
        }
    }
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
        if let Trust::Issuer(_) | Trust::Host(_) = self.trust {
            self.verify_issuer(certificate, intermediates, now)?;
        }
        let authorities = [intermediates, &self.own_roots].concat();
        if let Trust::Host(_) = self.trust
            && !certificates::has_common_name(certificate, host, &authorities)
        {
            let parsed = ParsedCertificate::try_from(certificate);
            verify_server_name(&parsed.map_err(|_| CertificateError::NotValidForName)?, host)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        let schemes = self.algorithms.mapping.iter().filter(|(scheme, _)| *scheme == signed.scheme);
        let algorithms = schemes.flat_map(|(_, algorithms)| algorithms.iter().copied());
        let key = certificates::public_key(certificate)?;
        if certificates::is_signed(&key, algorithms, message, signed.signature()) {
            Ok(HandshakeSignatureValid::assertion())
        } else {
            Err(CertificateError::BadSignature.into())
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        let key = certificates::public_key(certificate)?;
        verify_tls13_signature_with_raw_key(message, &key, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

/// Checks a server's certificate, its intermediates and, last, a root. Whether they prove
/// `db.example` in the year 2033.
#[cfg(feature = "fuzzing")]
pub fn read_certificates<'a>(all: impl Iterator<Item = &'a [u8]>) -> bool {
    let all: Certificates = all.map(|it| it.to_vec().into()).collect();
    let [certificate, intermediates @ .., root] = &all[..] else { return false };
    let mut anchors = RootCertStore::empty();
    anchors.add_parsable_certificates([root.clone()]);
    let verifier = Verifier {
        trust: Trust::Host(Roots { file: None, has_system: false }),
        anchors,
        own_roots: vec![root.clone()],
        algorithms: ring().signature_verification_algorithms,
    };
    let host = ServerName::try_from("db.example").expect("it is a name");
    let now = UnixTime::since_unix_epoch(std::time::Duration::from_secs(2_000_000_000));
    certificates::public_key(certificate).is_ok()
        & verifier.verify_server_cert(certificate, intermediates, &host, &[], now).is_ok()
}
