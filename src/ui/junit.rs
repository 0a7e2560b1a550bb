//! The report of `test` as JUnit XML, for CI.

use std::io::Write;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::Ui;
use crate::{
    error::{Error, Result},
    lint::Finding,
    smoke::{Report, Status},
    text::count,
};

/// XML has no way to write these two characters.
fn for_xml(text: impl AsRef<str>) -> String {
    text.as_ref().replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

impl Ui {
    fn failure(&self, findings: &[Finding], strict: bool) -> Option<TestCaseStatus> {
        let first = findings.iter().find(|finding| finding.counts(strict))?;
        let explain = |finding: &Finding| {
            format!(
                "{}: {}\n{}",
                finding.rule.name,
                finding.sentence(),
                finding.help.as_deref().unwrap_or_default()
            )
        };
        let description = findings.iter().map(explain).collect::<Vec<_>>().join("\n");
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status
            .set_type(first.rule.name)
            .set_message(for_xml(self.text(&first.message)))
            .set_description(for_xml(self.text(&description)));
        Some(status)
    }

    pub fn junit(&self, report: &Report, strict: bool, out: impl Write) -> Result<()> {
        let mut suite = TestSuite::new("hooks");
        suite.test_cases.reserve_exact(report.trials.len() + report.findings.len() + 1);
        for trial in &report.trials {
            let summary = for_xml(self.trial_summary(trial));
            let mut passed = TestCaseStatus::success();
            if trial.status() == Status::Skip {
                passed = TestCaseStatus::skipped();
                passed.set_message(&*summary);
            }
            let name = format!("{} ({}) {}", trial.hook.name(), trial.hook.id, trial.sample);
            let mut case = TestCase::new(
                for_xml(self.inline(name.trim_end())),
                self.failure(&trial.findings, strict).unwrap_or(passed),
            );
            case.set_classname(for_xml(self.inline(&trial.hook.event_name)));
            if let Some(firing) = &trial.firing {
                case.set_time(firing.duration).set_system_out(summary);
                if !firing.stderr.is_empty() {
                    case.set_system_err(for_xml(self.text(&firing.stderr)));
                }
            }
            suite.add_test_case(case);
        }
        for finding in &report.findings {
            let name = for_xml(self.inline(&finding.excerpt.path.to_string_lossy()));
            suite.add_test_cases(
                self.failure(std::slice::from_ref(finding), strict).map(|status| TestCase::new(name, status)),
            );
        }
        if report.withheld > 0 {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_message(format!(
                "{} did not run for want of consent; add --trust",
                count(report.withheld, "hook")
            ));
            suite.add_test_case(TestCase::new("consent", status));
        }
        let mut whole = quick_junit::Report::new("hookman");
        whole
            .add_test_suite(suite)
            .serialize(out)
            .map_err(|error| Error::new(format!("cannot write the JUnit report: {error}")))
    }
}
