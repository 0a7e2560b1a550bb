#!/usr/bin/env node
// __NAME__: answer some permission prompts
//
// Runs on __EVENT__, where only a JSON decision counts, not the exit status.
// Print nothing to leave the question to the user. { behavior: "allow" } approves.

import process from "node:process";
import { text } from "node:stream/consumers";

/** @type {{ tool_input?: { command?: string } }} */
const payload = JSON.parse(await text(process.stdin));

if (payload.tool_input?.command?.includes("rm -rf")) {
  const message = "__NAME__ refuses rm -rf. Delete the files by name instead.";
  const hookSpecificOutput = {
    hookEventName: "PermissionRequest",
    decision: { behavior: "deny", message },
  };
  process.stdout.write(JSON.stringify({ hookSpecificOutput }));
}
