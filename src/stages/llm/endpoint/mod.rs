//! Sends requests to the one HTTP endpoint that the user configured. No other code of ours sends anything anywhere.
//!
//! [`Endpoint::complete`] first looks for the reply in the `cache`. Otherwise it waits for a free place in the `slots`,
//! and posts the request through the client that `http` built, by way of the `proxy` that the environment names. When
//! the server answers with an error, `provider_error` reads it, and `client` decides whether to send the request again
//! in another form, to wait and retry, or to give up.

mod cache;
mod client;
mod http;
mod provider_error;
mod proxy;
mod settings;
mod slots;

pub use client::Endpoint;
pub use settings::EndpointSettings;
