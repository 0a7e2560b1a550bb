//! What `test` can find beyond the rules of `check`.

crate::rules! {
    NEVER_FIRES = "never-fires", Error, "The client does not load the hook, or a setting turns it off.";
    CANNOT_START = "cannot-start", Error, "The hook exits with 126 or 127, or cannot be started or reached.";
    HOOK_ERROR = "hook-error", Error, "The hook fails, as with exit 1 where exit 2 was meant. It is a warning if the hook goes on after a step that failed.";
    ACCIDENTAL_BLOCK = "accidental-block", Error, "A syntax error, a missing script or a like accident makes the hook exit with 2.";
    TIMED_OUT = "timed-out", Error, "The hook outlasts its timeout. It is a warning if only hookman's cap cut it off.";
    INVALID_OUTPUT = "invalid-output", Error, "The client rejects the hook's JSON, and drops all that it says.";
    TEXT_AROUND_JSON = "text-around-json", Error, "A banner or trailing text makes the client read the hook's JSON as plain text.";
    IGNORED_OUTPUT_FIELD = "ignored-output-field", Error, "A field of the output is misspelt, misplaced, or meant for another event.";
    DROPPED_OUTPUT = "dropped-output", Warning, "The hook prints text that reaches neither Claude nor the user.";
    INEFFECTIVE_REFUSAL = "ineffective-refusal", Error, "The hook tries to refuse in a way that does not work on this event, such as `continue: false`.";
    BAD_REPLACEMENT = "bad-replacement", Error, "`updatedInput`, `updatedToolOutput` or a worktree's path is not what the client needs.";
    REFUSES_ORDINARY = "refuses-ordinary", Warning, "The hook refuses `echo hello`, an ordinary prompt or a task notification.";
    STOP_LOOP = "stop-loop", Error, "A Stop hook blocks again although `stop_hook_active` is true.";
    LONG_OUTPUT = "long-output", Warning, "The context is over 10,000 characters, or the output over 16 MiB.";
    LINGERING_CHILD = "lingering-child", Note, "A background process keeps the hook's output open, and the client waits for it.";
    SLOW_HOOK = "slow-hook", Note, "The hook adds over half a second to each prompt or tool call.";
    CASE_FAILED = "case-failed", Error, "A case in `NAME.cases.toml` does not hold, or that file is invalid.";
    ENV_WITHHELD = "env-withheld", Warning, "Hooks ran without the project's `env`, for want of consent.";
}
