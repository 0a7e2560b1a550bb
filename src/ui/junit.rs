//! The report of `test` as JUnit XML, for CI.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::Ui;
use crate::{
    error::{Error, Result},
    lint::Finding,
    smoke::{Report, Status},
    text::count,
};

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
            .set_message(&*self.text(&first.message))
            .set_description(&*self.text(&description));
        Some(status)
    }

    pub fn junit(&self, report: &Report, strict: bool) -> Result<String> {
        let mut suite = TestSuite::new("hooks");
        suite.test_cases.reserve_exact(report.trials.len() + report.findings.len() + 1);
        for trial in &report.trials {
            let mut passed = if trial.status() == Status::Skip {
                TestCaseStatus::skipped()
            } else {
                TestCaseStatus::success()
            };
            passed.set_message(self.trial_summary(trial));
            let name = format!("{} ({}) {}", trial.hook.name(), trial.hook.id, trial.sample);
            let mut case = TestCase::new(
                self.inline(name.trim_end()).into_owned(),
                self.failure(&trial.findings, strict).unwrap_or(passed),
            );
            case.set_classname(&*self.inline(&trial.hook.event_name));
            if let Some(firing) = &trial.firing {
                case.set_time(firing.duration).set_system_out(self.trial_summary(trial));
                if !firing.stderr.is_empty() {
                    case.set_system_err(&*self.text(&firing.stderr));
                }
            }
            suite.add_test_case(case);
        }
        for finding in &report.findings {
            let name = self.inline(&finding.excerpt.path.to_string_lossy()).into_owned();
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
            .to_string()
            // XML has no way to write these two.
            .map(|xml| xml.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
            .map_err(|error| Error::new(format!("cannot write the JUnit report: {error}")))
    }
}
