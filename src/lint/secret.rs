//! Tokens in files that the team shares.

use super::{Finding, rules::SHARED_SECRET, site::Site};
use crate::{
    json::{Member, Node},
    protocol::Handler,
    settings::Source,
    text::secrets::tokens,
};

const EFFECT: &str = "everyone who can read the repository gets it";

fn has_token(text: &str) -> bool {
    tokens(text).iter().any(|token| token.certain)
}

/// The string in the handler that holds a token.
fn find(handler: &Handler) -> Option<&Node> {
    let fields = ["command", "url", "prompt"].into_iter().filter_map(|name| handler.0.get(name));
    let in_arguments = handler.0.get("args").filter(|_| has_token(&handler.summary()));
    let mut headers = handler.0.get("headers").into_iter().flat_map(Node::members);
    let in_header = headers
        .find(|header| has_token(&format!("{}: {}", header.key, header.value.as_str().unwrap_or_default())));
    fields
        .into_iter()
        .find(|node| node.as_str().is_some_and(has_token))
        .or(in_arguments)
        .or(in_header.map(|header| &header.value))
}

pub fn is_in(handler: &Handler) -> bool {
    find(handler).is_some()
}

pub fn check(site: &mut Site) {
    if let Some(node) = site.is_shared().then(|| find(&site.hook.handler)).flatten() {
        let help = "read it from an environment variable (for a header, list that in `allowedEnvVars`), or use `--scope local`";
        site.report(
            SHARED_SECRET
                .at(site.span(&node.span), "a secret stands in a shared file")
                .effect(EFFECT)
                .help(help),
        );
    }
}

pub fn in_env(source: &Source) -> Vec<Finding> {
    let entries = source.document.get("env").into_iter().flat_map(Node::members);
    let secrets = entries
        .filter(|entry| has_token(&format!("{}={}", entry.key, entry.value.as_str().unwrap_or_default())));
    let finding = |entry: &Member| {
        let message = format!("`env.{}` is a secret in a shared file", entry.key);
        SHARED_SECRET
            .at(source.excerpt(&entry.value.span), message)
            .effect(EFFECT)
            .help("move it to .claude/settings.local.json")
    };
    secrets.map(finding).collect()
}
