//! TLS with the system's certificates, loaded once for all hosts.

use std::io;
use std::sync::Arc;

use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;

use crate::Error;

pub(super) struct Tls {
    pub(super) config: ClientConfig,
    /// A slim container may have none, and can still check a site served over plain HTTP.
    pub(super) has_roots: bool,
}

impl Tls {
    pub(super) fn from_system() -> Result<Self, Error> {
        // It needs only a C compiler: rustls turns on its prebuilt NASM objects for Windows.
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let builder = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(|error| Error::Setup(io::Error::other(error)))?;
        let with_roots = builder.clone().with_platform_verifier();
        let has_roots = with_roots.is_ok();
        let config = with_roots
            .unwrap_or_else(|_| builder.with_root_certificates(RootCertStore::empty()))
            .with_no_client_auth();
        Ok(Self { config, has_roots })
    }
}
