//! `docs/demo.svg`: real output, on a project with one good hook and two that fail silently.

use anstyle_svg::{Palette, Term, WIN10_CONSOLE};
use serde_json::json;

use crate::{
    page::{keep_current, without_times},
    support::{Outcome, Sandbox},
};

/// It means to deny, but leaves out `hookEventName`.
const NO_RM: &str = r#"# Refuse rm -rf
grep -q 'rm -rf' && echo '{"hookSpecificOutput": {"permissionDecision": "deny"}}'
exit 0"#;

fn project() -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("CLICOLOR_FORCE", "1");
    let group = |matcher: &str, name: &str| {
        let command = format!("\"$CLAUDE_PROJECT_DIR\"/hooks/{name}.sh");
        json!([{"matcher": matcher, "hooks": [{"type": "command", "command": command}]}])
    };
    sandbox.write_script("hooks/no-rm.sh", NO_RM);
    sandbox.write_script("hooks/format.sh", "# Format the edited file");
    let hooks = json!({"PreToolUse": group("Bash", "no-rm"), "PostToolUse": group("edit", "format")});
    sandbox.write_json(".claude/settings.json", &json!({ "hooks": hooks }));
    sandbox.ok(&["add", "UserPromptSubmit", "reminder"]);
    sandbox
}

/// The usual red is too dark on black.
fn readable_palette() -> Palette {
    let mut palette = WIN10_CONSOLE;
    palette.0[1] = anstyle::RgbColor(255, 123, 114);
    palette
}

#[test]
fn the_picture_is_current() {
    let sandbox = project();
    let mut screen = String::new();
    for arguments in [&["list"][..], &["test", "no-rm", "--trust"]] {
        let output = Outcome::of(&mut sandbox.hookman(arguments)).stdout;
        // That line holds the path of a scratch folder.
        let lines: Vec<&str> = output.lines().filter(|line| !line.contains("by hand:")).collect();
        screen += &format!("\x1b[1m$ hookman {}\x1b[0m\n{}\n\n", arguments.join(" "), lines.join("\n"));
    }
    assert!(screen.contains("hookEventName") && screen.contains("case-sensitive"), "{screen}");
    let picture = Term::new().palette(readable_palette()).render_svg(screen.trim_end());
    keep_current("docs/demo.svg", &picture, without_times);
}
