//! The proxies that the user asked for.

use std::{env, fmt};

/// Which proxies to use; the default is none. `localhost` and loopback addresses never go through
/// one, as in a browser. Its `Debug` output hides the addresses, which may hold passwords.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Proxies {
    /// The proxy for `http:` URLs.
    pub http: Option<String>,
    /// The proxy for `https:` URLs.
    pub https: Option<String>,
    /// Domains, addresses and ranges to reach directly, separated by commas; `*` means all.
    pub no_proxy: String,
}

impl Proxies {
    /// Reads `http_proxy`, `https_proxy`, `all_proxy` and `no_proxy`, in lower case first and then
    /// in upper case.
    pub fn from_env() -> Self {
        Self::from_variables(|name| env::var(name).ok())
    }

    fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Self {
        let get = |name: &str| variable(name).filter(|value| !value.is_empty());
        let in_either_case = |name: &str| get(name).or_else(|| get(&name.to_uppercase()));
        Self {
            http: in_either_case("http_proxy").or_else(|| in_either_case("all_proxy")),
            https: in_either_case("https_proxy").or_else(|| in_either_case("all_proxy")),
            no_proxy: in_either_case("no_proxy").unwrap_or_default(),
        }
    }
}

impl fmt::Debug for Proxies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Proxies")
            .field("http", &self.http.is_some())
            .field("https", &self.https.is_some())
            .field("no_proxy", &self.no_proxy)
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn the_specific_and_lower_case_variable_wins_unless_empty() {
        let variables = HashMap::from([
            ("http_proxy", "lower"),
            ("HTTP_PROXY", "upper"),
            ("https_proxy", ""),
            ("ALL_PROXY", "all"),
            ("NO_PROXY", "example.org"),
        ]);
        let proxies = Proxies::from_variables(|name| variables.get(name).map(|&v| v.to_owned()));
        assert_eq!(proxies.http.as_deref(), Some("lower"));
        assert_eq!(proxies.https.as_deref(), Some("all"));
        assert_eq!(proxies.no_proxy, "example.org");
    }
}
