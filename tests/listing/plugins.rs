//! Why a plugin's hooks do not run.

use serde_json::{Value, json};

use crate::fixtures::*;
use crate::support::{LOCAL, Sandbox, USER};

const HOOKS: &str = "../market/kit/hooks/hooks.json";
const MANIFEST: &str = "../market/kit/.claude-plugin/plugin.json";

fn write_catalog(sandbox: &Sandbox, entries: Value) {
    let catalog = json!({"name": "market", "owner": {"name": "Test"}, "plugins": entries});
    sandbox.write_json("../market/.claude-plugin/marketplace.json", &catalog);
}

/// `kit@market`, installed and enabled, with the hook `live` in its folder and `cached` in its installed copy.
fn with_plugin() -> Sandbox {
    let sandbox = Sandbox::new();
    let (market, cache) = (sandbox.path("../market"), sandbox.path("../cache"));
    let known =
        json!({"market": {"source": {"source": "directory", "path": market}, "installLocation": market}});
    let installed =
        json!({"version": 2, "plugins": {"kit@market": [{"scope": "user", "installPath": cache}]}});
    sandbox.write_json("~/.claude/plugins/known_marketplaces.json", &known);
    sandbox.write_json("~/.claude/plugins/installed_plugins.json", &installed);
    sandbox.write_json(USER, &json!({"enabledPlugins": {"kit@market": true}}));
    sandbox.write_json(HOOKS, &stop_hook("live"));
    sandbox.write_json("../cache/hooks/hooks.json", &stop_hook("cached"));
    write_catalog(&sandbox, json!([{"name": "kit", "source": "./kit"}]));
    assert_active(&sandbox, "live");
    sandbox
}

#[test]
fn a_disabled_one_names_the_setting_and_the_command() {
    let sandbox = with_plugin();
    sandbox.write_json(LOCAL, &json!({"enabledPlugins": {"kit@market": false}}));
    assert_ignored(
        &sandbox,
        "live",
        "settings.local.json:3; `claude plugin enable kit@market --scope local`",
    );
    sandbox.write(LOCAL, "{}");
    sandbox.write(USER, "{}");
    assert_ignored(&sandbox, "live", "no settings file enables");
}

#[test]
fn editing_one_names_the_clients_command() {
    with_plugin().refused(&["disable", "live"]).says("claude plugin").says("kit@market");
}

#[test]
fn one_that_left_its_marketplace_shows_its_installed_hooks() {
    let sandbox = with_plugin();
    std::fs::remove_dir_all(sandbox.path("../market/kit")).unwrap();
    assert_ignored(&sandbox, "cached", "market/kit is gone");
    write_catalog(&sandbox, json!([]));
    assert_ignored(&sandbox, "cached", "marketplace.json does not list it");
    sandbox.write("~/.claude/plugins/known_marketplaces.json", "{}");
    assert_ignored(&sandbox, "cached", "its marketplace is not in");
    std::fs::remove_file(sandbox.path("~/.claude/plugins/known_marketplaces.json")).unwrap();
    assert_ignored(&sandbox, "cached", "its marketplace is not in");
}

#[test]
fn a_bad_manifest_fails_it() {
    let sandbox = with_plugin();
    let bad_guard = json!({"PreToolUse": [{"hooks": [{"type": "command"}]}]});
    for (manifest, reason) in [
        (json!({}), "plugin.json:1: `name` is missing"),
        (json!({"name": "kit", "hooks": "more.json"}), "plugin.json:3: `hooks` is not a path from ./"),
        (json!({"name": "kit", "agents": "./agents"}), "`agents` is not a path from ./ to a .md file"),
        (json!({"name": "kit", "dependencies": ["base"]}), "needs base@market, which does not load"),
        (json!({"name": "kit", "hooks": bad_guard}), "plugin.json:7: `command` is missing"),
    ] {
        sandbox.write_json(MANIFEST, &manifest);
        assert_ignored(&sandbox, "live", reason);
    }
}

#[test]
fn hooks_with_a_wrapper_too_many_or_too_few_are_shown() {
    let sandbox = with_plugin();
    sandbox.write_json(MANIFEST, &json!({"name": "kit", "hooks": stop_hook("wrapped")}));
    sandbox.write_json(HOOKS, &stop_hook("unwrapped")["hooks"]);
    assert_ignored(&sandbox, "wrapped", "one level too many");
    assert_ignored(&sandbox, "unwrapped", "outside the `hooks` object");
}

#[test]
fn a_marketplace_entry_replaces_the_events_that_it_names() {
    let sandbox = with_plugin();
    write_catalog(
        &sandbox,
        json!([{"name": "kit", "source": "./kit", "hooks": stop_hook("entry")["hooks"]}]),
    );
    assert_active(&sandbox, "entry");
    assert_ignored(&sandbox, "live", "the marketplace entry replaces");
}

#[test]
fn its_agents_cannot_have_hooks() {
    let sandbox = with_plugin();
    sandbox.write("../market/kit/agents/helper.md", front_matter("of-agent"));
    assert_ignored(&sandbox, "of-agent", "agents cannot have hooks");
}

#[test]
fn a_projects_own_needs_trust() {
    let sandbox = Sandbox::new();
    sandbox.write_json(".claude/skills/kit/.claude-plugin/plugin.json", &json!({"name": "kit"}));
    sandbox.write_json(".claude/skills/kit/hooks/hooks.json", &stop_hook("own"));
    assert_ignored(&sandbox, "own", "not trusted");
    trust_project(&sandbox);
    assert_active(&sandbox, "own");
}
