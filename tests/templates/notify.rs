//! notify reaches the desktop if it can, and otherwise the terminal.

use serde_json::json;

use crate::machine::machines;

#[test]
fn the_desktop_comes_first() {
    for machine in machines() {
        machine.fake(&machine.bin.join("osascript"));
        machine.hook("notify").send(json!({"message": "Say \"$(hi)\""})).assert_silent();
        assert!(machine.calls().ends_with(&["Claude Code: my projéct".into(), "Say \"$(hi)\"".into()]));

        machine.fake(&machine.bin.join("notify-send"));
        machine.hook("notify").send(json!({"hook_event_name": "Stop"})).assert_silent();
        assert_eq!(machine.calls(), ["notify-send", "--", "Claude Code: my projéct", "Claude is done"]);
    }
}

#[test]
fn without_a_desktop_the_terminal_is_told() {
    for machine in machines() {
        let output = machine.hook("notify").send(json!({"message": "Look\u{7}here"})).json();
        assert_eq!(
            output,
            json!({"terminalSequence": "\u{1b}]9;Claude Code: my projéct: Look here\u{7}\u{7}"})
        );
    }
}
