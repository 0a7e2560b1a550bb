//! In any container of any JSON object, an addition only inserts bytes, and a cut can be pasted back exactly.

#![no_main]

use hookman::json::{Document, Editor};
use serde_json::{Value, json};

/// The paths of the first few items of each container.
fn items(value: &Value, path: &[String], found: &mut Vec<Vec<String>>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect(),
        Value::Object(map) => map.iter().map(|(key, item)| (key.clone(), item)).collect(),
        _ => Vec::new(),
    };
    for (token, child) in children.into_iter().take(3).filter(|_| path.len() < 6) {
        let path = [path, &[token]].concat();
        items(child, &path, found);
        found.push(path);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let document = Document::parse(bytes);
    let Ok(editor) = Editor::new(&document) else { return };
    let mut paths = Vec::new();
    items(editor.value(), &[], &mut paths);
    for path in paths.iter().take(8) {
        let parent = &path[..path.len() - 1];
        let mut editor = Editor::new(&document).unwrap();
        if !editor.is_repeated(path) {
            let cut = editor.remove(path).unwrap();
            editor.paste(parent, &cut).unwrap();
        }
        let is_array = editor.get(parent).is_some_and(Value::is_array);
        let added = if is_array { path.clone() } else { [parent, &["a new key ~/é".into()]].concat() };
        editor.add(&added, json!({"a": [1, "é\n"]})).unwrap();
        let mut editor = Editor::new(&editor.finish().unwrap()).unwrap();
        editor.remove(&added).unwrap();
        assert_eq!(editor.finish().unwrap().text(), document.text());
    }
});
