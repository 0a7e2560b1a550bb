//! The top-level settings whose wrong type makes the client ignore the whole file.
//! Nested values are checked only where that was measured, and any other setting may hold anything.

use super::shape::{ANY_OBJECT, Field, Shape, Shape::*, TEXTS, optional, required};

/// JavaScript's largest safe integer.
const LARGEST_COUNT: f64 = 9_007_199_254_740_991.0;
const COUNT: Shape = Number("a whole number, 1 or more", |count| count >= 1.0 && is_whole(count));
const ANY_NUMBER: Shape = Number("a number", f64::is_finite);

fn is_whole(number: f64) -> bool {
    number.fract() == 0.0 && (0.0..=LARGEST_COUNT).contains(&number)
}

const PERMISSIONS: Shape = Object(&[
    optional("allow", ArrayOf(&Anything)),
    optional("deny", ArrayOf(&Anything)),
    optional("ask", ArrayOf(&Anything)),
    optional("additionalDirectories", TEXTS),
    optional(
        "defaultMode",
        OneOf(&["default", "acceptEdits", "auto", "bypassPermissions", "dontAsk", "plan", "manual"]),
    ),
    optional("blockReadsOutsideWorkingDirectories", Bool),
    optional("blockWritesOutsideWorkingDirectories", Bool),
    optional("denyInsteadOfPrompting", Bool),
    optional("webFetchAllowRulesSkipAsk", Bool),
    optional("disableAutoMode", OneOf(&["disable"])),
    optional("disableBypassPermissionsMode", OneOf(&["disable"])),
]);

const STATUS_LINE: Shape = Object(&[
    required("type", OneOf(&["command"])),
    required("command", Text),
    optional("padding", ANY_NUMBER),
    optional("hideVimModeIndicator", Bool),
]);

const SANDBOX: Shape = Object(&[
    optional("enabled", Bool),
    optional("failIfUnavailable", Bool),
    optional("autoAllowBashIfSandboxed", Bool),
    optional("allowUnsandboxedCommands", Bool),
    optional("enableWeakerNestedSandbox", Bool),
    optional("enableWeakerNetworkIsolation", Bool),
    optional("allowNestedUserNamespaces", Bool),
    optional("allowNewRepositories", Bool),
    optional("allowAppleEvents", Bool),
    optional("allowManagedExcludedCommandsOnly", Bool),
    optional("excludedCommands", TEXTS),
    optional("ignoreViolations", MapOf(&TEXTS)),
    optional("ripgrep", Object(&[required("command", Text)])),
    optional("network", SANDBOX_NETWORK),
    optional("filesystem", SANDBOX_FILESYSTEM),
    optional("credentials", SANDBOX_CREDENTIALS),
]);

const SANDBOX_NETWORK: Shape = Object(&[
    optional("allowedDomains", TEXTS),
    optional("deniedDomains", TEXTS),
    optional("trustGitOverSsh", TEXTS),
    optional("allowUnixSockets", TEXTS),
    optional("allowMachLookup", TEXTS),
    optional("strictAllowlist", Bool),
    optional("allowManagedDomainsOnly", Bool),
    optional("allowAllUnixSockets", Bool),
    optional("allowLocalBinding", Bool),
    optional("allowLocalPorts", ArrayOf(&Anything)),
    optional("httpProxyPort", ANY_NUMBER),
    optional("socksProxyPort", ANY_NUMBER),
    optional("tlsTerminate", ANY_OBJECT),
]);

const SANDBOX_FILESYSTEM: Shape = Object(&[
    optional("allowRead", TEXTS),
    optional("allowWrite", TEXTS),
    optional("denyRead", TEXTS),
    optional("denyWrite", TEXTS),
    optional("deny", ArrayOf(&Anything)),
    optional("allowManagedReadPathsOnly", Bool),
    optional("disabled", Bool),
]);

const SANDBOX_CREDENTIALS: Shape = Object(&[
    optional("preset", Text),
    optional("files", ArrayOf(&Anything)),
    optional("envVars", ArrayOf(&Anything)),
]);

const ATTRIBUTION: Shape =
    Object(&[optional("commit", Text), optional("pr", Text), optional("sessionUrl", Bool)]);

const AUTO_MODE: Shape = Object(&[
    optional("allow", TEXTS),
    optional("soft_deny", TEXTS),
    optional("hard_deny", TEXTS),
    optional("environment", TEXTS),
    optional("classifyAllShell", Bool),
]);

const WORKTREE: Shape = Object(&[
    optional("symlinkDirectories", TEXTS),
    optional("sparsePaths", TEXTS),
    optional("baseRef", OneOf(&["fresh", "head"])),
]);

const VOICE: Shape = Object(&[
    optional("enabled", Bool),
    optional("autoSubmit", Bool),
    optional("mode", OneOf(&["hold", "tap"])),
]);

const SSH_CONFIG: Shape = Object(&[required("id", Text), required("name", Text), required("sshHost", Text)]);

const CHANNEL_PLUGIN: Shape = Object(&[required("marketplace", Text), required("plugin", Text)]);

const MARKETPLACES: Shape = ArrayOf(&Object(&[required("source", Text)]));

pub const SETTINGS: &[Field] = &[
    optional("$schema", Text),
    optional("advisorModel", Text),
    optional("agent", Text),
    optional("agentPushNotifEnabled", Bool),
    optional("allowAllClaudeAiMcps", Bool),
    optional("allowClaudeInChromeWithManagedMcp", Bool),
    optional("allowManagedHooksOnly", Bool),
    optional("allowManagedMcpServersOnly", Bool),
    optional("allowManagedPermissionRulesOnly", Bool),
    optional("allowNestedModelAccessUnderForceLogin", Bool),
    optional("allowedChannelPlugins", ArrayOf(&CHANNEL_PLUGIN)),
    optional("allowedHttpHookUrls", TEXTS),
    optional("allowedMarketplaces", MARKETPLACES),
    optional("alwaysThinkingEnabled", Bool),
    optional("apiKeyHelper", Text),
    optional("attribution", Either(&ATTRIBUTION, &Bool)),
    optional("attributionProject", Text),
    optional("autoCompactEnabled", Bool),
    optional("autoContinueAtUsageLimit", Bool),
    optional("autoDreamEnabled", Bool),
    optional("autoMemoryDirectory", Text),
    optional("autoMemoryEnabled", Bool),
    optional("autoMode", AUTO_MODE),
    optional("autoScrollEnabled", Bool),
    optional("autoUpdatesChannel", OneOf(&["latest", "stable", "rc"])),
    optional("autoUploadSessions", Bool),
    optional("availableModels", TEXTS),
    optional("awsAuthRefresh", Text),
    optional("awsCredentialExport", Text),
    optional("bashEditDiffEnabled", Bool),
    optional("blockedMarketplaces", MARKETPLACES),
    optional("channelsEnabled", Bool),
    optional("claudeMd", Text),
    optional("claudeMdExcludes", TEXTS),
    optional("cleanupPeriodDays", COUNT),
    optional("companyAnnouncements", TEXTS),
    optional("customHeadersHelper", Text),
    optional("daemonColdStart", OneOf(&["transient", "ask"])),
    optional("defaultShell", OneOf(&["bash", "powershell"])),
    optional("defaultView", OneOf(&["chat", "transcript"])),
    optional("desktopSessionCleanupPeriodDays", Number("a whole number, 0 or more", is_whole)),
    optional("disableAgentView", Bool),
    optional("disableAllHooks", Bool),
    optional("disableArtifact", Bool),
    optional("disableAutoMode", OneOf(&["disable"])),
    optional("disableBundledSkills", Bool),
    optional("disableClaudeAiConnectors", Bool),
    optional("disableCommandPluginSources", Bool),
    optional("disableDeepLinkRegistration", OneOf(&["disable"])),
    optional("disableRemoteControl", Bool),
    optional("disableReplyCheck", Bool),
    optional("disableSideloadFlags", Bool),
    optional("disableSkillShellExecution", Bool),
    optional("disableWindowsBashCommandSplit", Bool),
    optional("disableWorkflows", Bool),
    optional("disabledMcpjsonServers", TEXTS),
    optional("downloadsMirrorUrl", Text),
    optional("emojiCompletionEnabled", Bool),
    optional("enableAllProjectMcpServers", Bool),
    optional("enableArtifact", Bool),
    optional("enableWorkflows", Bool),
    optional("enabledMcpjsonServers", TEXTS),
    optional("enabledPlugins", MapOf(&Either(&Bool, &TEXTS))),
    optional("enforceAvailableModels", Bool),
    optional("env", ANY_OBJECT),
    optional("fallbackModel", TEXTS),
    optional("fastMode", Bool),
    optional("fastModePerSessionOptIn", Bool),
    optional("feedbackDrafts", OneOf(&["notify", "quiet", "off"])),
    optional("feedbackSurveyRate", Number("a number from 0 to 1", |rate| (0.0..=1.0).contains(&rate))),
    optional("fileCheckpointingEnabled", Bool),
    optional("fileSuggestion", Object(&[required("type", OneOf(&["command"])), required("command", Text)])),
    optional("forceLoginOrgUUID", Either(&Text, &TEXTS)),
    optional("forceRemoteSettingsRefresh", Bool),
    optional("gcpAuthRefresh", Text),
    optional("httpHookAllowedEnvVars", TEXTS),
    optional("idleCompaction", Bool),
    optional("includeCoAuthoredBy", Bool),
    optional("includeGitInstructions", Bool),
    optional("inputNeededNotifEnabled", Bool),
    optional("isolatePeerMachines", Bool),
    optional("language", Text),
    optional("managedSourcesBehavior", OneOf(&["first-wins", "merge"])),
    optional("minimumVersion", Text),
    optional("model", Text),
    optional("modelOverrides", MapOf(&Text)),
    optional("otelHeadersHelper", Text),
    optional("outputStyle", Text),
    optional("parentSettingsBehavior", OneOf(&["first-wins", "merge"])),
    optional("permissions", PERMISSIONS),
    optional("plansDirectory", Text),
    optional(
        "pluginConfigs",
        MapOf(&Object(&[optional("options", ANY_OBJECT), optional("mcpServers", ANY_OBJECT)])),
    ),
    optional("pluginSuggestionMarketplaces", TEXTS),
    optional("pluginTrustMessage", Text),
    optional("prUrlTemplate", Text),
    optional("precomputeCompactionEnabled", Bool),
    optional("prefersReducedMotion", Bool),
    optional("processWrapper", Text),
    optional("promptSuggestionEnabled", Bool),
    optional("proxyAuthHelper", Text),
    optional("remote", Object(&[optional("defaultEnvironmentId", Text)])),
    optional("remoteControlAtStartup", Bool),
    optional("requiredMaximumVersion", Text),
    optional("requiredMinimumVersion", Text),
    optional("respectGitignore", Bool),
    optional("respondToBashCommands", Bool),
    optional("sandbox", SANDBOX),
    optional("showClearContextOnPlanAccept", Bool),
    optional("showMessageTimestamps", Bool),
    optional("showThinkingSummaries", Bool),
    optional("showTurnDuration", Bool),
    optional(
        "skillListingBudgetFraction",
        Number("a number above 0, up to 1", |share| share > 0.0 && share <= 1.0),
    ),
    optional("skillListingMaxDescChars", COUNT),
    optional("skillOverrides", MapOf(&OneOf(&["on", "name-only", "user-invocable-only", "off"]))),
    optional("skipAutoPermissionPrompt", Bool),
    optional("skipDangerousModePermissionPrompt", Bool),
    optional("skipWebFetchPreflight", Bool),
    optional("spinnerTipsEnabled", Bool),
    optional(
        "spinnerVerbs",
        Object(&[required("mode", OneOf(&["append", "replace"])), required("verbs", TEXTS)]),
    ),
    optional("sshConfigs", ArrayOf(&SSH_CONFIG)),
    optional("statusLine", STATUS_LINE),
    optional("strictKnownMarketplaces", MARKETPLACES),
    optional("switchModelsOnFlag", Bool),
    optional("syncClaudeAiPlugins", Bool),
    optional("syncClaudeAiSkills", Bool),
    optional("syntaxHighlightingDisabled", Bool),
    optional("terminalProgressBarEnabled", Bool),
    optional("terminalTitleFromRename", Bool),
    optional("timeFormat", Text),
    optional("timeZone", Text),
    optional("todoFeatureEnabled", Bool),
    optional("tui", OneOf(&["default", "fullscreen"])),
    optional("useAutoModeDuringPlan", Bool),
    optional("verbose", Bool),
    optional("voice", VOICE),
    optional("voiceEnabled", Bool),
    optional("wheelScrollAccelerationEnabled", Bool),
    optional("workflowKeywordTriggerEnabled", Bool),
    optional("workflowSizeGuideline", OneOf(&["unrestricted", "small", "medium", "large"])),
    optional("worktree", WORKTREE),
    optional("wslInheritsWindowsSettings", Bool),
];
