//! `docs/rules.md`, from the rules.

use hookman::{lint, smoke};

use crate::page::{NOTICE, keep_current, table};

const INTRODUCTION: &str = "\
An **error** cannot work as written, a **warning** will fail in an ordinary situation, and a **note** is advice.
The tables give each rule's usual severity; a finding may be milder or graver where its case calls for that.

Switch a rule off with `--allow RULE`, or for everyone with `\"allow\": [\"RULE\"]` in `.claude/hookman.json`.
";

fn row(rule: &lint::Rule) -> Vec<String> {
    vec![format!("`{}`", rule.name), rule.severity.name().into(), rule.summary.into()]
}

#[test]
fn the_page_of_rules_is_current() {
    let with_fix = |rule: &&lint::Rule| [row(rule), vec![rule.fix.unwrap_or_default().into()]].concat();
    let check = table(&["Rule", "Severity", "Finds", "`--fix`"], lint::rules::ALL.iter().map(with_fix));
    let test = table(&["Rule", "Severity", "Finds"], smoke::rules::ALL.iter().map(|rule| row(rule)));
    let page = format!(
        "{NOTICE}\n# Rules\n\n{INTRODUCTION}\n## Found by `check`\n\n{check}\n## Found by `test`\n\n{test}"
    );
    keep_current("docs/rules.md", &page, str::to_owned);
}
