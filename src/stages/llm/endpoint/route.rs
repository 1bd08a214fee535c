//! The way to the endpoint: through which proxy, and trusting which certificates.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use ureq::Proxy;
use ureq::http::Uri;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use crate::base::error::{Error, Result};

#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but the alternative adds minutes to every install"
)]
pub fn agent(url: &Uri, timeout: Duration) -> Result<ureq::Agent> {
    let proxy = proxy(url, |name| std::env::var_os(name).map(|value| value.to_string_lossy().into_owned()))?;
    let is_secure = |url: &Uri| url.scheme_str() == Some("https");
    let needs_roots = is_secure(url) || proxy.as_ref().is_some_and(|proxy| is_secure(proxy.uri()));
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(if needs_roots { roots()? } else { RootCerts::new_with_certs(&[]) })
        .build();
    // A redirect would take the key and the code to a host that the user never named.
    let config = ureq::Agent::config_builder().tls_config(tls).proxy(proxy).max_redirects(0);
    Ok(config.timeout_global(Some(timeout)).http_status_as_error(false).build().into())
}

/// The system's store or what `SSL_CERT_FILE` and `SSL_CERT_DIR` name, and Mozilla's for systems that have none.
fn roots() -> Result<RootCerts> {
    let system = rustls_native_certs::load_native_certs();
    if let Some(file) = std::env::var_os("SSL_CERT_FILE").filter(|file| !file.is_empty() && system.certs.is_empty()) {
        let cause = system.errors.first().map_or("it holds no PEM certificate".into(), ToString::to_string);
        return Err(Error::new(format!("cannot use SSL_CERT_FILE '{}': {cause}", file.display())));
    }
    let all = system.certs.iter().chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    Ok(all.map(|certificate| Certificate::from_der(certificate).to_owned()).into())
}

/// As curl chooses: the variable of the URL's scheme before `all_proxy`, and lower case before upper.
fn proxy(url: &Uri, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Proxy>> {
    let set = |prefix: &str| {
        let name = format!("{prefix}_proxy");
        [name.clone(), name.to_uppercase()].into_iter().find_map(|name| {
            let value = variable(&name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())?;
            Some((name, value))
        })
    };
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']).trim_end_matches('.').to_lowercase();
    let port = url.port_u16().unwrap_or(if url.scheme_str() == Some("https") { 443 } else { 80 });
    let is_exempt = |(_, list): (String, String)| list.split([',', ' ']).any(|entry| exempts(entry, &host, port));
    if is_loopback(&host) || set("no").is_some_and(is_exempt) {
        return Ok(None);
    }
    // Going past a proxy that the user asked for would be worse than stopping. Its value may hold a password.
    let parse = |(name, value): (String, String)| {
        Proxy::new(&value).map_err(|_| {
            Error::new(format!("{name} is not the URL of a proxy"))
                .hint("its scheme can be http, https, socks4, socks4a, socks5 or socks5h")
        })
    };
    set(url.scheme_str().unwrap_or_default()).or_else(|| set("all")).map(parse).transpose()
}

fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host.ends_with(".localhost")
        || host.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback())
}

/// One entry of `no_proxy`: `*`, a domain with all below it, an address, a network or a prefix, perhaps with a port.
fn exempts(entry: &str, host: &str, port: u16) -> bool {
    let entry = entry.to_lowercase();
    let entry = entry.strip_suffix(&format!(":{port}")).unwrap_or(&entry).trim_matches(['[', ']']);
    if let Some(prefix) = entry.strip_suffix('*') {
        return host.starts_with(prefix);
    }
    let (network, length) = entry.split_once('/').map_or((entry, None), |(network, length)| (network, Some(length)));
    let differing_bits = match (host.parse(), network.parse()) {
        (Ok(IpAddr::V4(host)), Ok(IpAddr::V4(network))) => u128::from(host.to_bits() ^ network.to_bits()) << 96,
        (Ok(IpAddr::V6(host)), Ok(IpAddr::V6(network))) => host.to_bits() ^ network.to_bits(),
        (Ok(_), _) => return entry.ends_with('.') && host.starts_with(entry),
        (Err(_), _) => {
            let domain = entry.trim_start_matches('*').trim_matches('.');
            return !domain.is_empty() && (host == domain || host.ends_with(&format!(".{domain}")));
        }
    };
    length.map_or(Ok(128), str::parse).is_ok_and(|length: u32| differing_bits.leading_zeros() >= length)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The port of the proxy that is chosen. Nothing is connected to.
    fn chosen(url: &str, variables: &[(&str, &str)]) -> Option<u16> {
        let variable =
            |name: &str| variables.iter().find(|(known, _)| *known == name).map(|(_, value)| (*value).into());
        proxy(&url.parse().unwrap(), variable).unwrap().map(|proxy| proxy.port())
    }

    #[test]
    fn the_scheme_chooses_the_proxy() {
        let all = [("ALL_PROXY", "socks5://p:1"), ("http_proxy", "p:2"), ("HTTPS_PROXY", "p:3"), ("https_proxy", "")];
        assert_eq!((chosen("http://a.example", &all), chosen("https://a.example", &all)), (Some(2), Some(3)));
        assert_eq!((chosen("https://a.example", &all[..2]), chosen("https://a.example", &all[1..2])), (Some(1), None));
    }

    #[test]
    fn loopback_is_a_matter_of_the_host() {
        let through = |url: &str| chosen(url, &[("all_proxy", "p:1")]).is_some();
        for host in ["127.0.0.1:80", "127.8.9.1", "LocalHost", "localhost.", "[::1]:80", "[::ffff:127.0.0.1]"] {
            assert!(!through(&format!("http://{host}/v1")), "{host}");
        }
        for rest in
            ["127.a.example", "127.0.0.1.example", "localhost.example", "localhostess", "a.example/://localhost"]
        {
            assert!(through(&format!("http://{rest}/v1")), "{rest}");
        }
    }

    #[test]
    fn no_proxy_in_its_usual_spellings() {
        let is_direct = |host: &str, list| {
            chosen(&format!("https://{host}"), &[("all_proxy", "p:1"), ("NO_PROXY", list)]).is_none()
        };
        for list in ["*", "a.example", "x, .A.example", "*.a.example", "api.a.example:443"] {
            assert!(is_direct("api.a.example", list), "{list}");
        }
        for list in ["", ",", "pi.a.example", "a.example:8443", "192.0.2.0/24"] {
            assert!(!is_direct("api.a.example", list), "{list}");
        }
        assert!(["192.0.2.9", "192.0.2.0/24", "192.0.*", "192.0."].iter().all(|list| is_direct("192.0.2.9", list)));
        assert!(["192.0.2.8", "192.0.2.128/25", "2.9"].iter().all(|list| !is_direct("192.0.2.9", list)));
        assert!(is_direct("[2001:db8::9]", "2001:db8::/32"));
    }
}
