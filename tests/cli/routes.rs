//! Proxies and certificates. Every server here is the test's own, on loopback.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::mock::{Model, Reply, exchange, listen};
use crate::sandbox::{Run, Sandbox, run};

fn asked_with(repo: &Sandbox, variables: &[(&str, &str)]) -> Run {
    run(repo.command("git").args(["szz", "--algorithm=llm4szz"]).envs(variables.iter().copied()), "")
}

/// Each server answers by naming itself, which the warning repeats.
fn introduce(stream: impl Read + Write, name: &str) {
    exchange(stream, |_| Reply::error(400, "", name));
}

fn take(stream: &mut TcpStream, count: usize) -> Vec<u8> {
    let mut bytes = vec![0; count];
    stream.read_exact(&mut bytes).unwrap();
    bytes
}

#[test]
fn the_proxy_is_chosen_by_scheme_and_never_passed_by() {
    let repo = Sandbox::new();
    repo.simple_bug();
    let direct = Model::saying(&repo, "openai", vec![Reply::error(400, "", "the endpoint itself")]);
    let tunnel = listen(|mut stream| {
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            head.extend(take(&mut stream, 1));
        }
        assert!(head.starts_with(b"CONNECT 0.0.0.0:"));
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        introduce(stream, "the HTTP proxy");
    });
    let socks = listen(|mut stream| {
        let methods = take(&mut stream, 2)[1];
        take(&mut stream, methods.into());
        stream.write_all(&[5, 0]).unwrap();
        let start = take(&mut stream, 5);
        take(&mut stream, if start[3] == 3 { usize::from(start[4]) + 2 } else { 5 });
        stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
        introduce(stream, "the SOCKS proxy");
    });
    let (tunnel, socks) = (format!("http://127.0.0.1:{tunnel}"), format!("socks5h://127.0.0.1:{socks}"));
    asked_with(&repo, &[("all_proxy", &socks), ("http_proxy", &tunnel)]).fails(0, "the endpoint itself");

    // This names the same mock, by an address that is not loopback.
    repo.git(&["config", "szz.llm.url", &format!("http://0.0.0.0:{}/v1", direct.port)]);
    asked_with(&repo, &[("all_proxy", &socks), ("http_proxy", &tunnel)]).fails(0, "the HTTP proxy");
    asked_with(&repo, &[("ALL_PROXY", &socks), ("https_proxy", &tunnel)]).fails(0, "the SOCKS proxy");
    let unknown = asked_with(&repo, &[("all_proxy", &tunnel.replace("http://", "gopher://me:secret@"))]);
    unknown.fails(128, "all_proxy is not the URL of a proxy");
    assert!(!unknown.stderr.contains("secret"));
    assert_eq!(direct.requests().len(), 1);
    asked_with(&repo, &[("all_proxy", &socks), ("no_proxy", "a.example, 0.0.0.0")]).fails(0, "the endpoint itself");
}

#[test]
fn a_gateways_own_authority_is_trusted_once_it_is_named() {
    let repo = Sandbox::new();
    repo.simple_bug();
    let file = |name: &str| repo.home().join(name).to_str().unwrap().to_owned();
    std::fs::create_dir(file("roots")).unwrap();
    let new = "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256";
    for rest in [
        "-subj /CN=Authority -keyout authority.key -out roots/0a1b2c3d.0",
        "-subj /CN=Gateway -keyout gateway.key -out gateway.pem -CA roots/0a1b2c3d.0 -CAkey authority.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ] {
        run(repo.command("openssl").current_dir(repo.home()).args(new.split(' ')).args(rest.split(' ')), "").ok();
    }
    let chain = vec![CertificateDer::from_pem_file(file("gateway.pem")).unwrap()];
    let key = PrivateKeyDer::from_pem_file(file("gateway.key")).unwrap();
    #[expect(deprecated, reason = "the product is built with ring alone")]
    let config = Arc::new(rustls::ServerConfig::builder().with_no_client_auth().with_single_cert(chain, key).unwrap());
    let port = listen(move |stream| {
        introduce(
            rustls::StreamOwned::new(rustls::ServerConnection::new(config.clone()).unwrap(), stream),
            "the gateway",
        );
    });
    repo.git(&["config", "szz.llm.url", &format!("https://127.0.0.1:{port}/v1")]);
    repo.git(&["config", "szz.llm.model", "scripted"]);
    asked_with(&repo, &[]).fails(0, "name its file in SSL_CERT_FILE");
    asked_with(&repo, &[("SSL_CERT_FILE", &file("roots/0a1b2c3d.0"))]).fails(0, "400: the gateway");
    asked_with(&repo, &[("SSL_CERT_DIR", &file("roots"))]).fails(0, "400: the gateway");
    for useless in ["missing.pem", "gateway.key"] {
        asked_with(&repo, &[("SSL_CERT_FILE", &file(useless))]).fails(128, "cannot use SSL_CERT_FILE");
    }
}
