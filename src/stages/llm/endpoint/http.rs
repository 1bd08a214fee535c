//! Builds the HTTP client, with the proxy to go through and the certificates to trust.

use std::sync::Arc;
use std::time::Duration;

use ureq::http::Uri;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::proxy::{choose_proxy, is_https};
use crate::base::error::{Error, Result};

/// Returns a client for this URL. It treats an error's status as an ordinary response, so that the body can be read.
#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but the alternative adds minutes to every install"
)]
pub fn build_agent(url: &Uri, timeout: Duration) -> Result<ureq::Agent> {
    let proxy = choose_proxy(url, |name| std::env::var_os(name).map(|value| value.to_string_lossy().into_owned()))?;
    let uses_tls = is_https(url) || proxy.as_ref().is_some_and(|proxy| is_https(proxy.uri()));
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(if uses_tls { trusted_certificates()? } else { RootCerts::new_with_certs(&[]) })
        .build();
    let config = ureq::Agent::config_builder()
        .tls_config(tls)
        .proxy(proxy)
        // A redirect would take the key and the code to a host that the user never named.
        .max_redirects(0)
        .timeout_global(Some(timeout))
        .http_status_as_error(false)
        .build();
    Ok(config.into())
}

/// Returns the system's root certificates, or those that `SSL_CERT_FILE` and `SSL_CERT_DIR` name. Mozilla's are added,
/// for systems that have none.
fn trusted_certificates() -> Result<RootCerts> {
    let system = rustls_native_certs::load_native_certs();
    if system.certs.is_empty()
        && let Some(file) = std::env::var_os("SSL_CERT_FILE")
        && !file.is_empty()
    {
        let cause = system.errors.first().map_or("it holds no PEM certificate".into(), ToString::to_string);
        return Err(Error::new(format!("cannot use SSL_CERT_FILE '{}': {cause}", file.display())));
    }
    let certificates = system.certs.iter().chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    Ok(certificates.map(|certificate| Certificate::from_der(certificate).to_owned()).into())
}
