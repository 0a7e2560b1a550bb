//! Any bytes as a settings file: no panic, and every span that would be shown lies in the text.

#![no_main]

use hookman::{
    json::Document,
    protocol::wiring::{Dialect, Wiring},
    settings::{Wired, name_of},
    text::secrets,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let document = Document::parse(bytes);
    let wiring = Wiring::read(&document, Dialect::Settings);
    let errors = document.errors.iter().map(|error| error.span.clone());
    let faults = wiring.faults.iter().map(|fault| fault.span.clone());
    for span in errors.chain(faults).chain(secrets::spans(document.text())) {
        assert!(document.text().get(span.clone()).is_some(), "{span:?} is not in the text");
    }
    for entry in &wiring.entries {
        name_of(&Wired::of(entry).handler());
    }
});
