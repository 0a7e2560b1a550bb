use std::borrow::Cow;

/// One shell word that means exactly `text`.
pub fn quote(text: &str) -> Cow<'_, str> {
    if !text.is_empty()
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./,:+@".contains(&byte))
    {
        return text.into();
    }
    quote_always(text).into()
}

pub fn quote_always(text: &str) -> String {
    // The client refuses a command that holds a plugin placeholder, even inside quotes.
    format!("'{}'", text.replace('\'', r"'\''").replace("${CLAUDE_PLUGIN_", "$''{CLAUDE_PLUGIN_"))
}
