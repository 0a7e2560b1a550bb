//! The helper's JSON reader and escaper, against serde_json.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};

use crate::machine::{Call, Machine, machine_per_awk, repository};

fn helper(machine: &Machine, function: &str, argument: &str) -> Call {
    let library = repository().join("templates/hook-lib.sh");
    machine.shell().arg("-c").arg(format!(". \"$0\"; {function} \"$1\"")).arg(library).arg(argument)
}

fn check<S: Strategy>(strategy: S, test: impl Fn(&Machine, &S::Value)) {
    let machines = machine_per_awk("project");
    let config = Config { cases: 64, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let result = runner.run(&strategy, |value| {
        machines.iter().for_each(|machine| test(machine, &value));
        Ok(())
    });
    result.unwrap();
}

/// Any text that a shell can hold, rich in what JSON, sh and awk treat specially.
fn text() -> impl Strategy<Value = String> {
    let special =
        prop::sample::select("\"\"\\\\\\/{}[]:,u0nt'%&$` \n\r\t\u{1}\u{7f}é😀".chars().collect::<Vec<_>>());
    let character = prop_oneof![3 => special, 1 => prop::char::range('\u{1}', char::MAX)];
    let size = prop_oneof![4 => 0..12usize, 1 => 200..900usize];
    size.prop_flat_map(move |size| prop::collection::vec(character.clone(), size)).prop_map(String::from_iter)
}

fn scalar() -> impl Strategy<Value = Value> {
    prop_oneof![
        5 => text().prop_map(Value::from),
        1 => any::<i64>().prop_map(Value::from),
        1 => prop::sample::select(vec![json!(null), json!(true), json!(false), json!(-1.5e300)]),
    ]
}

fn decoy() -> impl Strategy<Value = Value> {
    scalar().prop_recursive(3, 12, 3, |inner| {
        let key = prop_oneof![text(), Just("input".to_owned()), Just("wanted".to_owned())];
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec((key, inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}

fn escape_non_ascii(json: &str) -> String {
    let escape =
        |unit: u16| if unit < 128 { char::from(unit as u8).to_string() } else { format!("\\u{unit:04X}") };
    json.encode_utf16().map(escape).collect::<String>().replace('/', "\\/")
}

#[test]
fn the_reader_agrees_with_serde_json() {
    check((scalar(), decoy(), decoy(), any::<[bool; 3]>()), |machine, (wanted, before, after, style)| {
        let [pretty, ascii, in_array] = *style;
        let object = json!({"a": before, "wanted": wanted, "z": after});
        let (input, path) =
            if in_array { (json!([after, object]), "input.1.wanted") } else { (object, "input.wanted") };
        let document = json!({"a": before, "input": input, "z": after});
        let payload = if pretty { format!("{document:#}") } else { document.to_string() };
        let payload = if ascii { escape_non_ascii(&payload) } else { payload };
        let expected = match wanted {
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            other => other.to_string(),
        };
        assert_eq!(helper(machine, "json_get", path).send(payload).text(), expected, "{}", machine.label);
    });
}

#[test]
fn the_escaper_agrees_with_serde_json() {
    check(text(), |machine, text| assert_eq!(helper(machine, "json_string", text).send("").json(), *text));
}

#[test]
fn what_utf8_or_awk_cannot_hold_is_replaced() {
    for machine in machine_per_awk("project") {
        let outcome = helper(&machine, "json_get", "a").send(r#"{"a":"\u0000 \ud800 \udc00\ud83d\n"}"#);
        assert_eq!(outcome.text(), "� � ��\n");
    }
}
