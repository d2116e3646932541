//! The server's certificate: read from its files, and again whenever they change.

use crate::settings::TlsFiles;
use anyhow::{Context, bail, ensure};
use parking_lot::RwLock;
use rustls::ServerConfig;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use tokio_rustls::TlsAcceptor;
use truetick_host::system::spawn_background;
use x509_cert::der::Decode;
use x509_cert::time::Validity;
use x509_cert::{Certificate, Version};

const LOOK_AGAIN: Duration = Duration::from_secs(2);
const DAMAGED: &str = "is damaged: it is cut short, or has lost its line ends";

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
    let (first, validity) = load(files, &ring)?;
    warn_if_expired(validity);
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
            Ok((renewed, validity)) if renewed.cert != current.0.read().cert => {
                warn_if_expired(validity);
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

/// The PEM reader's own errors are left out, since they may quote the key.
fn load(files: &TlsFiles, provider: &CryptoProvider) -> anyhow::Result<(CertifiedKey, Validity)> {
    let certificate = format!("--tls-cert {}", files.certificate.display());
    let key = format!("--tls-key {}", files.key.display());
    let chain = read_pem(&files.certificate, &certificate)?;
    let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(chain.as_bytes()).collect();
    let Ok(chain) = chain else { bail!("{certificate} {DAMAGED}") };
    let own = chain.first().with_context(|| {
        format!("{certificate} has no -----BEGIN CERTIFICATE-----. Is it the key?")
    })?;
    let validity = match Certificate::from_der(own).map(|it| it.tbs_certificate) {
        Ok(own) if own.version == Version::V3 => own.validity,
        Ok(_) => bail!("{certificate} is older than X.509 version 3: give it a subjectAltName"),
        Err(_) => bail!("{certificate} {DAMAGED}"),
    };

    let private = match PrivateKeyDer::from_pem_slice(read_pem(&files.key, &key)?.as_bytes()) {
        Ok(private) => private,
        Err(pem::Error::NoItemsFound) => {
            bail!("{key} must have a private key, without a passphrase")
        }
        Err(_) => bail!("{key} {DAMAGED}, or it has a passphrase"),
    };
    let signer = provider.key_provider.load_private_key(private).with_context(|| {
        format!("{key} must be RSA of 2,048 to 4,096 bits, P-256, P-384 or Ed25519")
    })?;
    let pair = CertifiedKey::new(chain, signer);
    match pair.keys_match() {
        Ok(()) => Ok((pair, validity)),
        Err(rustls::Error::InconsistentKeys(_)) => {
            bail!("{key} is not the key of the first certificate in {certificate}")
        }
        Err(error) => bail!("{certificate} cannot be used: {error}"),
    }
}

/// Pasting indents lines, and joining files leaves no line end, or a byte order mark, between two.
fn read_pem(path: &Path, name: &str) -> anyhow::Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {name}"))?;
    ensure!(!bytes.contains(&0), "{name} must be PEM in UTF-8, and not DER, PFX or UTF-16");
    let text = String::from_utf8_lossy(&bytes).replace('\u{feff}', "");
    let text = text.replace("-----BEGIN", "\n-----BEGIN");
    Ok(text.lines().flat_map(|line| [line.trim(), "\n"]).collect())
}

/// It is served all the same, so that the world is up when the renewal comes.
fn warn_if_expired(Validity { not_after, .. }: Validity) {
    if not_after.to_system_time() < SystemTime::now() {
        tracing::warn!("the certificate expired at {not_after}, so clients will refuse it");
    }
}
