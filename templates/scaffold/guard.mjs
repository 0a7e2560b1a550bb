#!/usr/bin/env node
// __NAME__: refuse some shell commands
//
// Runs on __EVENT__. Exit 2 refuses the command, and Claude reads stderr.
// Exit 1 does not refuse: the client reports an error and runs the command.

import process from "node:process";
import { text } from "node:stream/consumers";

/** @type {{ tool_input?: { command?: string } }} */
const payload = JSON.parse(await text(process.stdin));

if (payload.tool_input?.command?.includes("rm -rf")) {
  const reason = "__NAME__ refuses rm -rf. Delete the files by name instead.";
  process.stderr.write(`${reason}\n`);
  process.exitCode = 2;
}
