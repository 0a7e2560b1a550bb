//! Whether JavaScript's `new URL` takes a text, as far as its scheme, host and port decide.

use std::net::Ipv6Addr;

/// Those that must have a host, with or without slashes before it.
const WEB_SCHEMES: [&str; 5] = ["http", "https", "ws", "wss", "ftp"];

pub fn is_url(text: &str) -> bool {
    let text = text.trim().replace(['\t', '\r', '\n'], "");
    let Some((scheme, rest)) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)) else {
        return false;
    };
    let is_web = WEB_SCHEMES.iter().any(|web| scheme.eq_ignore_ascii_case(web));
    let rest = if is_web { Some(rest.trim_start_matches(['/', '\\'])) } else { rest.strip_prefix("//") };
    let Some(rest) = rest else { return true };
    let authority = rest.split(['/', '\\', '?', '#']).next().unwrap_or_default();
    let address = authority.rsplit('@').next().unwrap_or_default();
    let (host, port) = address.rsplit_once(':').filter(|_| !address.ends_with(']')).unwrap_or((address, ""));
    (is_host(host) || host.is_empty() && !is_web)
        && (port.is_empty() || is_digits(port) && port.parse::<u16>().is_ok())
}

fn is_scheme(scheme: &str) -> bool {
    scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+.-".contains(c))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_host(host: &str) -> bool {
    if let Some(address) = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        return address.parse::<Ipv6Addr>().is_ok();
    }
    match host.rsplit_once('.') {
        // A name that ends in a number must be an IPv4 address.
        Some((first, last)) if is_digits(last) => {
            let count = first.split('.').count();
            first.split('.').all(|number| number.parse::<u8>().is_ok())
                && (count < 3 || count == 3 && last.parse::<u8>().is_ok())
        }
        _ => !host.is_empty() && !host.contains([' ', '<', '>', '^', '|', '%', ':', '[', ']']),
    }
}
