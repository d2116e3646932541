//! The server's certificate: read from its files, and again whenever they change.

use crate::settings::TlsFiles;
use crate::system::spawn_background;
use anyhow::{Context, bail, ensure};
use parking_lot::RwLock;
use rustls::ServerConfig;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use tokio_rustls::TlsAcceptor;
use x509_cert::der::Decode;

const LOOK_AGAIN: Duration = Duration::from_secs(2);

#[derive(Debug)]
struct Current(RwLock<Arc<CertifiedKey>>);

impl ResolvesServerCert for Current {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(self.0.read().clone())
    }
}

pub(crate) fn acceptor(files: &TlsFiles) -> anyhow::Result<TlsAcceptor> {
    #[allow(deprecated, reason = "the other provider needs more than a C compiler to build")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let first = load(files, &ring)?;
    warn_if_expired(&first);
    let current = Arc::new(Current(RwLock::new(Arc::new(first))));
    let config = ServerConfig::builder_with_provider(ring.clone())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_cert_resolver(current.clone());
    let files = files.clone();
    spawn_background("certificate", move || follow(&files, &ring, &current))?;
    Ok(Arc::new(config).into())
}

/// It reads the files whole, since a renewal may swap a link and leave every date as it was.
fn follow(files: &TlsFiles, provider: &CryptoProvider, current: &Current) {
    let mut last_complaint = None;
    loop {
        std::thread::sleep(LOOK_AGAIN);
        let loaded = load(files, provider).map_err(|error| format!("{error:#}"));
        let complaint = loaded.as_ref().err().cloned();
        match loaded {
            Ok(renewed) if renewed.cert != current.0.read().cert => {
                warn_if_expired(&renewed);
                *current.0.write() = Arc::new(renewed);
                tracing::info!("took up the new certificate in {}", files.certificate.display());
            }
            Err(cause) if complaint != last_complaint => {
                tracing::warn!("the old certificate stays in use: {cause}");
            }
            _ => {}
        }
        last_complaint = complaint;
    }
}

fn load(files: &TlsFiles, provider: &CryptoProvider) -> anyhow::Result<CertifiedKey> {
    let (certificate, key) = (files.certificate.display(), files.key.display());
    let chain: Vec<_> = CertificateDer::pem_slice_iter(&read(&files.certificate, "--tls-cert")?)
        .collect::<Result<_, _>>()
        .with_context(|| format!("--tls-cert {certificate} is damaged"))?;
    ensure!(
        !chain.is_empty(),
        "--tls-cert {certificate} has no certificate in PEM, which begins -----BEGIN CERTIFICATE-----"
    );
    let private =
        PrivateKeyDer::from_pem_slice(&read(&files.key, "--tls-key")?).with_context(|| {
            format!("--tls-key {key} must have a private key in PEM, without a passphrase")
        })?;
    let signer = provider.key_provider.load_private_key(private).with_context(|| {
        format!("--tls-key {key} must be RSA of 2,048 to 4,096 bits, P-256, P-384 or Ed25519")
    })?;
    let pair = CertifiedKey::new(chain, signer);
    match pair.keys_match() {
        Ok(()) => Ok(pair),
        Err(rustls::Error::InconsistentKeys(_)) => {
            bail!("--tls-key {key} is not the key of the first certificate in {certificate}")
        }
        Err(error) => bail!("--tls-cert {certificate} cannot be used: {error}"),
    }
}

/// Editors on Windows put a byte order mark before the first line.
fn read(path: &Path, flag: &str) -> anyhow::Result<Vec<u8>> {
    let bytes =
        std::fs::read(path).with_context(|| format!("cannot read {flag} {}", path.display()))?;
    Ok(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).to_vec())
}

/// It is served all the same, so that the world is up when the renewal comes.
fn warn_if_expired(pair: &CertifiedKey) {
    let Ok(own) = x509_cert::Certificate::from_der(&pair.cert[0]) else { return };
    let end = own.tbs_certificate.validity.not_after;
    if end.to_system_time() < SystemTime::now() {
        tracing::warn!("the certificate expired at {end}, so clients will refuse it");
    }
}
