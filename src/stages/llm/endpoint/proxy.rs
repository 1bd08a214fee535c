//! Chooses the proxy for a URL from the environment, by the rules that curl follows.

use std::net::IpAddr;

use ureq::Proxy;
use ureq::http::Uri;

use crate::base::error::{Error, Result};

const HTTP_PORT: u16 = 80;
const HTTPS_PORT: u16 = 443;

/// An environment variable such as `https_proxy` that is set, with the name under which it was found.
struct ProxyVariable {
    name: String,
    value: String,
}

impl ProxyVariable {
    /// Returns `<prefix>_proxy` in lower case or else in upper case, or `None` when both are unset or blank.
    fn read(prefix: &str, environment: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let lower_case = format!("{prefix}_proxy");
        let upper_case = lower_case.to_uppercase();
        for name in [lower_case, upper_case] {
            let value = environment(&name).unwrap_or_default().trim().to_owned();
            if !value.is_empty() {
                return Some(Self { name, value });
            }
        }
        None
    }
}

pub fn is_https(url: &Uri) -> bool {
    url.scheme_str() == Some("https")
}

/// Returns the proxy to go through, or `None` to connect directly. The variable of the URL's scheme comes before
/// `all_proxy`, and neither applies to this machine or to a host in `no_proxy`.
pub fn choose_proxy(url: &Uri, environment: impl Fn(&str) -> Option<String>) -> Result<Option<Proxy>> {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']).trim_end_matches('.').to_lowercase();
    let port = url.port_u16().unwrap_or(if is_https(url) { HTTPS_PORT } else { HTTP_PORT });
    let is_exempt = ProxyVariable::read("no", &environment)
        .is_some_and(|no_proxy| no_proxy.value.split([',', ' ']).any(|entry| exempts(entry, &host, port)));
    if is_loopback(&host) || is_exempt {
        return Ok(None);
    }
    let of_scheme = ProxyVariable::read(url.scheme_str().unwrap_or_default(), &environment);
    let Some(variable) = of_scheme.or_else(|| ProxyVariable::read("all", &environment)) else { return Ok(None) };
    // Going past a proxy that the user asked for would be worse than stopping. The error leaves the value out, since it
    // may hold a password.
    Proxy::new(&variable.value).map(Some).map_err(|_| {
        Error::new(format!("{} is not the URL of a proxy", variable.name))
            .hint("its scheme can be http, https, socks4, socks4a, socks5 or socks5h")
    })
}

fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host.ends_with(".localhost")
        || host.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback())
}

/// Tells whether one entry of `no_proxy` covers a host. The entry is `*`, a domain with all below it, an address, a
/// network or a prefix, perhaps with a port.
fn exempts(entry: &str, host: &str, port: u16) -> bool {
    let entry = entry.to_lowercase();
    let entry = entry.strip_suffix(&format!(":{port}")).unwrap_or(&entry).trim_matches(['[', ']']);
    if let Some(prefix) = entry.strip_suffix('*') {
        return host.starts_with(prefix);
    }
    match host.parse() {
        Ok(address) => is_in_network(address, entry) || (entry.ends_with('.') && host.starts_with(entry)),
        Err(_) => is_in_domain(host, entry.trim_start_matches('*').trim_matches('.')),
    }
}

fn is_in_domain(host: &str, domain: &str) -> bool {
    !domain.is_empty() && (host == domain || host.ends_with(&format!(".{domain}")))
}

/// Tells whether an address lies in a network such as `192.0.2.0/24`, or equals a single address such as `192.0.2.9`.
fn is_in_network(address: IpAddr, network: &str) -> bool {
    let Some((base, prefix_length)) = network.split_once('/') else { return network.parse() == Ok(address) };
    let Ok(prefix_length) = prefix_length.parse::<u32>() else { return false };
    let differing_bits = match (address, base.parse()) {
        // The shift puts the first bit of an IPv4 address where that of an IPv6 address is.
        (IpAddr::V4(address), Ok(IpAddr::V4(base))) => {
            u128::from(address.to_bits() ^ base.to_bits()) << (u128::BITS - u32::BITS)
        }
        (IpAddr::V6(address), Ok(IpAddr::V6(base))) => address.to_bits() ^ base.to_bits(),
        _ => return false,
    };
    differing_bits.leading_zeros() >= prefix_length
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the port of the proxy that is chosen. Nothing is connected to.
    fn chosen(url: &str, variables: &[(&str, &str)]) -> Option<u16> {
        let variable =
            |name: &str| variables.iter().find(|(known, _)| *known == name).map(|(_, value)| (*value).into());
        choose_proxy(&url.parse().unwrap(), variable).unwrap().map(|proxy| proxy.port())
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
