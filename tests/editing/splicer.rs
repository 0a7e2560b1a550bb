//! Properties of the splicer, on generated JSON with odd spacing, spelling and repeated keys.

use hookman::json::{Document, Editor};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::common::{only_inserts, seeded};

fn gap() -> impl Strategy<Value = &'static str> {
    select(&["", "", " ", "\n", "\n  ", "\r\n\t", " \n\n "][..])
}

fn spaced(item: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (gap(), item, gap()).prop_map(|(before, item, after)| format!("{before}{item}{after}"))
}

fn container(brackets: [char; 2], item: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (prop::collection::vec(spaced(item), 0..4), gap())
        .prop_map(move |(items, gap)| format!("{}{}{gap}{}", brackets[0], items.join(","), brackets[1]))
}

fn object(value: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let key = select(&["a", "b", r"\u0061", "", "~/", "0", "-", "é"][..]);
    container(
        ['{', '}'],
        (key, gap(), spaced(value)).prop_map(|(key, gap, value)| format!("\"{key}\"{gap}:{value}")),
    )
}

fn document() -> impl Strategy<Value = String> {
    let scalars = [
        "null",
        "true",
        "-0",
        "1.50",
        "1e999",
        "123456789012345678901234567890",
        r#""\ud800\/""#,
        r#""}],\"""#,
    ];
    let scalar = select(scalars.to_vec()).prop_map(str::to_owned);
    let nested =
        |inner: BoxedStrategy<String>| prop_oneof![container(['[', ']'], inner.clone()), object(inner)];
    spaced(object(scalar.prop_recursive(3, 20, 3, nested)))
}

/// The path of every value, the root first.
fn paths(value: &Value) -> Vec<Vec<String>> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect(),
        Value::Object(map) => map.iter().map(|(key, item)| (key.clone(), item)).collect(),
        _ => Vec::new(),
    };
    let below = |(token, child): (String, &Value)| {
        paths(child).into_iter().map(move |path| [vec![token.clone()], path].concat())
    };
    [Vec::new()].into_iter().chain(children.into_iter().flat_map(below)).collect()
}

fn editor(text: &str) -> Editor {
    Editor::new(&Document::parse(text.as_bytes())).unwrap()
}

fn text_of(editor: Editor) -> String {
    editor.finish().unwrap().text().to_owned()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn add_only_inserts_and_remove_undoes_it(text in document(), place: Index, position: Index) {
        let mut adding = editor(&text);
        let mut containers = paths(adding.value());
        containers.retain(|path| matches!(adding.get(path), Some(Value::Array(_) | Value::Object(_))));
        let parent = place.get(&containers);
        let (token, was_empty) = match adding.get(parent).unwrap() {
            Value::Array(items) => (position.index(items.len() + 1).to_string(), items.is_empty()),
            other => ("new".to_owned(), *other == json!({})),
        };
        let (path, value) = ([parent.clone(), vec![token]].concat(), json!({"x": [1, "é\n"]}));
        adding.add(&path, value.clone()).unwrap();
        let added = text_of(adding);
        prop_assert!(only_inserts(text.as_bytes(), added.as_bytes()), "{added}");
        let mut removing = editor(&added);
        prop_assert_eq!(removing.get(&path), Some(&value));
        removing.remove(&path).unwrap();
        // The white space inside an empty container is history's to remember.
        if !was_empty {
            prop_assert_eq!(text_of(removing), text);
        }
    }

    #[test]
    fn cuts_pasted_back_in_reverse_give_the_same_bytes(text in document(), choices: [Index; 3]) {
        let (mut now, mut cuts) = (text.clone(), Vec::new());
        for choice in choices {
            let mut cutting = editor(&now);
            let path = choice.get(&paths(cutting.value())).clone();
            if !path.is_empty() && !cutting.is_repeated(&path) {
                cuts.push((cutting.remove(&path).unwrap(), path));
                now = text_of(cutting);
            }
        }
        let mut pasting = editor(&now);
        for (cut, path) in cuts.iter().rev() {
            pasting.paste(&path[..path.len() - 1], cut).unwrap();
        }
        prop_assert_eq!(text_of(pasting), text);
    }

    #[test]
    fn set_reaches_any_value(text in document(), other in document()) {
        let (mut setting, wanted) = (editor(&text), editor(&other).value().clone());
        setting.set(&[], Some(&wanted)).unwrap();
        prop_assert_eq!(editor(&text_of(setting)).value().clone(), wanted);
    }
}

/// Found by fuzzing: the brackets that close a salvaged value are not in the file, so no span may cover them.
#[test]
fn spans_of_a_broken_file_lie_within_its_text() {
    for tail in ["", "é", "\u{fffd}\0", " x"] {
        let good = r#"{"hooks": {"Stop": [{"hxoks": [{"type": "command"}"#;
        let document = Document::parse(format!("{good}{tail}").as_bytes());
        let group = &document.get("hooks").unwrap().get("Stop").unwrap().items()[0];
        assert_eq!((group.span.end, document.root.as_ref().unwrap().span.end), (good.len(), good.len()));
    }
}
