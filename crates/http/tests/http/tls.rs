//! HTTPS, against a certificate that the test makes.

use std::sync::Arc;

use linkproof_http::ExternalStatus;
use rcgen::{CertifiedKey, KeyPair};
use rustls::ServerConfig;
use url::Url;

use crate::server::{Server, page};
use crate::setup::{check_one, options};

fn serve(identity: &CertifiedKey<KeyPair>) -> Server {
    let key = identity.signing_key.serialize_der().try_into().unwrap();
    #[allow(deprecated, reason = "ring is the provider that the crate is built with")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![identity.cert.der().clone()], key)
        .unwrap();
    Server::start_with_tls(Some(Arc::new(config)), |_| page("top"))
}

fn https(server: &Server, host: &str) -> Url {
    format!("https://{host}:{}/#top", server.port).parse().unwrap()
}

#[test]
fn an_unknown_certificate_is_unverified_and_gets_no_request() {
    let server = serve(&rcgen::generate_simple_self_signed(["a.test".into()]).unwrap());
    let answer = check_one(https(&server, "a.test"), &options());
    assert!(
        matches!(&answer, ExternalStatus::Unverified(why) if why.contains("certificate")),
        "{answer:?}"
    );
    assert!(server.asked().is_empty());
}

/// The system's store is chosen by the environment, which only a child process can safely be given.
#[cfg(target_os = "linux")]
#[test]
fn the_systems_certificates_are_used_and_http_needs_none() {
    use std::{env, fs, process::Command};

    const URL: &str = "LINKPROOF_TEST_URL";
    if let Ok(url) = env::var(URL) {
        return println!("{:?}", check_one(url.parse().unwrap(), &options()));
    }
    let identity = rcgen::generate_simple_self_signed(["a.test".into()]).unwrap();
    let (secure, plain) = (serve(&identity), Server::start(|_| page("")));
    let store = tempfile::NamedTempFile::new().unwrap();
    for (roots, url, expected) in [
        (identity.cert.pem(), https(&secure, "a.test"), "Good { missing_fragments: [] }"),
        (identity.cert.pem(), https(&secure, "b.test"), "certificate is for another host"),
        (String::new(), https(&secure, "a.test"), "no root certificates"),
        (String::new(), plain.url("/"), "Good"),
    ] {
        fs::write(&store, roots).unwrap();
        let output = Command::new(env::current_exe().unwrap())
            .args(["--nocapture", "the_systems_certificates_are_used"])
            .env(URL, url.as_str())
            .env("SSL_CERT_FILE", store.path())
            .env_remove("SSL_CERT_DIR")
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(printed.contains(expected), "{url}: {printed}");
    }
}
